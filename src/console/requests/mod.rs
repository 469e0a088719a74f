//! Staff's decision on a request, and their yes to a draft in the customer's place.

mod card;

use actix_web::web::{self, Form, Path, ServiceConfig};
use serde::Deserialize;

use super::{Flash, PageResult, Problem, Staff, Viewer, frame::within_console, paths};
use crate::{
    domain::{
        ConversationNo, Request,
        audit::{Event, Seq},
    },
    ordering::{Decision, Moved},
    shop::Shop,
    store::Conversation,
    web::CurrentShop,
};

pub use self::card::{Card, cards, item_warnings};

/// The longest reason that staff can give for declining.
pub const MAX_REASON_CHARS: usize = 300;

pub fn routes(config: &mut ServiceConfig) {
    config
        .route("/conversations/{no}/requests/{seq}/{choice}", web::post().to(decide))
        .route("/conversations/{no}/drafts/{seq}/confirm", web::post().to(confirm_draft));
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    Approve,
    Decline,
}

/// The form of Approve, Decline and Confirm for the customer.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct DecisionForm {
    reason: String,
    /// The revision of the order that the card showed. Empty if it showed none.
    revision: String,
    /// The page that the card was on.
    pub next: String,
}

impl DecisionForm {
    pub fn revision(&self) -> Option<u32> {
        self.revision.parse().ok()
    }

    /// The decision, and the word for having made it.
    pub fn decision(
        &self,
        choice: Choice,
        page: &Viewer,
    ) -> Result<(Decision, &'static str), Problem> {
        let reason = self.reason.trim();
        if reason.chars().count() > MAX_REASON_CHARS {
            return Err(Problem::BadInput(page.t(
                format!("Lý do dài tối đa {MAX_REASON_CHARS} ký tự."),
                format!("A reason has at most {MAX_REASON_CHARS} characters."),
            )));
        }
        let reason = (!reason.is_empty()).then(|| reason.to_owned());
        Ok(match choice {
            Choice::Approve => (Decision::Approve, page.t("Đã duyệt", "Approved")),
            Choice::Decline => (Decision::Decline { reason }, page.t("Đã từ chối", "Declined")),
        })
    }
}

async fn decide(
    shop: CurrentShop,
    staff: Staff,
    path: Path<(ConversationNo, Seq, Choice)>,
    form: Form<DecisionForm>,
) -> PageResult {
    let (no, seq, choice) = path.into_inner();
    let conversation = shop.store.conversation(no).await?.ok_or(Problem::NotFound)?;
    let (decision, mut done) = form.decision(choice, &staff)?;
    let request = conversation.requests().find(|(other, _)| *other == seq);
    if let (Choice::Approve, Some((_, request))) = (choice, request) {
        done = outside_reminder(&shop, &staff, &request).await?.unwrap_or(done);
    }
    let moved = staff.ordering(&shop).decide(&conversation, seq, decision, form.revision()).await?;
    shop.wake_worker();
    let decided = match moved {
        Moved::Already => who_decided(&shop, &staff, &conversation, seq).await?,
        _ => None,
    };
    Ok(outcome_flash(&staff, moved, done, &already_decided(&staff, decided))
        .then(within_console(&form.next)))
}

async fn confirm_draft(
    shop: CurrentShop,
    staff: Staff,
    path: Path<(ConversationNo, Seq)>,
    form: Form<DecisionForm>,
) -> PageResult {
    let (no, seq) = path.into_inner();
    let conversation = shop.store.conversation(no).await?.ok_or(Problem::NotFound)?;
    let mut done = staff.t("Đã xác nhận", "Confirmed");
    if let Some(draft) = conversation.draft() {
        done = outside_reminder(&shop, &staff, &draft.request).await?.unwrap_or(done);
    }
    let moved = staff.ordering(&shop).confirm_draft(&conversation, seq, form.revision()).await?;
    shop.wake_worker();
    Ok(outcome_flash(&staff, moved, done, &already_decided(&staff, None))
        .then(&paths::conversation(no)))
}

/// What staff are told on approving a change that shopbot cannot make itself.
async fn outside_reminder(
    shop: &Shop,
    page: &Viewer,
    request: &Request,
) -> Result<Option<&'static str>, Problem> {
    let Request::Change(asked) = request else { return Ok(None) };
    let words = page.t(
        "Đã duyệt; nhớ sửa đơn trong hệ thống của cửa hàng",
        "Approved; now make the change in the shop's own system",
    );
    Ok(shop.store.booked_for(asked).await?.is_none().then_some(words))
}

/// Who approved or declined a request, in words. `None` if it was withdrawn, or decided a page of the log later.
pub async fn who_decided(
    shop: &Shop,
    page: &Viewer,
    conversation: &Conversation,
    seq: Seq,
) -> Result<Option<String>, Problem> {
    let log = shop.store.conversation_log(&conversation.customer, seq).await?;
    Ok(log.into_iter().find_map(|record| match record.event {
        Event::RequestApproved { request, staff, .. } if request == seq => {
            let staff = staff.words(page.language);
            Some(page.t(format!("{staff} đã duyệt"), format!("{staff} approved it")))
        }
        Event::RequestDeclined { request, staff } if request == seq => {
            Some(page.t(format!("{staff} đã từ chối"), format!("{staff} declined it")))
        }
        _ => None,
    }))
}

/// `decided` is what [`who_decided`] gave.
pub fn already_decided(page: &Viewer, decided: Option<String>) -> String {
    let how = decided.map(|words| format!(": {words}")).unwrap_or_default();
    page.t(
        format!("Yêu cầu này đã được xử lý trước đó{how}. Lần bấm này không thay đổi gì."),
        format!("This request was already decided{how}. Your tap changed nothing."),
    )
}

/// Tells staff what their action on an order did, and whether the customer was told. `done` is the text
/// for success, and `already` for an action that had been done before.
pub fn outcome_flash(page: &Viewer, moved: Moved, done: &str, already: &str) -> Flash {
    match moved {
        Moved::AndTold => Flash::done(page.t(
            format!("{done}. Đang báo cho khách."),
            format!("{done}. The customer is being told."),
        )),
        Moved::AndToldStatusOnly => Flash::done(page.t(
            format!("{done}. Đã quá 24 giờ, nên khách chỉ được báo trạng thái đơn."),
            format!(
                "{done}. 24 hours have passed, so the customer is told only the order's status."
            ),
        )),
        Moved::Quietly => Flash::done(done),
        Moved::ButNotTold => Flash::refused(page.t(
            format!("{done}, nhưng không báo được cho khách vì đã hết thời hạn trả lời."),
            format!("{done}, but the customer could not be told: the reply window is closed."),
        )),
        Moved::Already => Flash::refused(already),
        Moved::Outdated => Flash::refused(page.t(
            "Đơn này vừa thay đổi, nên lần bấm này không có tác dụng. Hãy xem lại đơn.",
            "That order has just changed, so your tap did nothing. Look at it again.",
        )),
        Moved::Refused(refusal) => Flash::refused(card::refusal_words(&refusal, page)),
    }
}
