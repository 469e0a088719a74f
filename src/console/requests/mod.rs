//! Confirmed requests as cards, and staff's decision on them.

use actix_web::web::{self, Form, Path, ServiceConfig};
use futures_util::future::join_all;
use serde::Deserialize;

use super::{Flash, PageResult, Problem, Staff, Viewer, frame::within_console};
use crate::{
    domain::{Change, ConversationNo, NewOrder, OrderChange, Request, audit::Seq},
    ordering::{Decision, Moved, current_status},
    shop::Shop,
    store::Conversation,
    web::CurrentShop,
};

/// In characters.
pub const MAX_REASON_CHARS: usize = 300;

pub fn routes(config: &mut ServiceConfig) {
    config.route("/conversations/{no}/requests/{seq}/{choice}", web::post().to(decide));
}

pub struct Card {
    pub no: ConversationNo,
    pub seq: Seq,
    pub request: Request,
    /// Of the order that a change concerns.
    pub status: Option<String>,
}

impl Card {
    pub fn order(&self) -> Option<&NewOrder> {
        if let Request::Order(order) = &self.request { Some(order) } else { None }
    }

    pub fn asked(&self) -> Option<&OrderChange> {
        if let Request::Change(asked) = &self.request { Some(asked) } else { None }
    }

    /// A change that the customer put in their own words.
    pub fn words(&self) -> Option<&str> {
        if let Change::Other(words) = &self.asked()?.change { Some(words) } else { None }
    }

    pub fn address(&self) -> String {
        format!("/console/conversations/{}/requests/{}", self.no, self.seq.0)
    }
}

pub async fn cards(shop: &Shop, page: &Viewer, conversations: &[Conversation]) -> Vec<Card> {
    let waiting = conversations
        .iter()
        .flat_map(|c| c.requests().map(|(record, request)| (c.no, record.seq, request)));
    join_all(waiting.map(async |(no, seq, request)| {
        let status = match &request {
            Request::Order(_) => None,
            Request::Change(asked) => {
                Some(current_status(asked, shop.all_orders(), page.language).await)
            }
        };
        Card { no, seq, request, status }
    }))
    .await
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Choice {
    Approve,
    Decline,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Details {
    reason: String,
    /// The page that the card was on.
    next: String,
}

async fn decide(
    shop: CurrentShop,
    staff: Staff,
    path: Path<(ConversationNo, Seq, Choice)>,
    form: Form<Details>,
) -> PageResult {
    let ((no, seq, choice), next) = (path.into_inner(), within_console(&form.next));
    let conversation = shop.store.conversation(no).await?.ok_or(Problem::NotFound)?;
    let reason = form.reason.trim();
    if reason.chars().count() > MAX_REASON_CHARS {
        return Err(Problem::BadInput(staff.t(
            format!("Lý do dài tối đa {MAX_REASON_CHARS} ký tự."),
            format!("A reason has at most {MAX_REASON_CHARS} characters."),
        )));
    }
    let (decision, done) = match choice {
        Choice::Approve => (Decision::Approve, staff.t("Đã duyệt", "Approved")),
        Choice::Decline => {
            let reason = (!reason.is_empty()).then(|| reason.to_owned());
            (Decision::Decline { reason }, staff.t("Đã từ chối", "Declined"))
        }
    };
    let moved = staff.approvals(&shop).decide(&conversation, seq, decision).await?;
    shop.wake_worker();
    let already = staff.t(
        "Yêu cầu này đã được xử lý trước đó. Lần bấm này không thay đổi gì.",
        "This request was already decided. Your tap changed nothing.",
    );
    Ok(tell_staff(&staff, moved, done, already).then(next))
}

pub fn tell_staff(page: &Viewer, moved: Moved, done: &str, already: &str) -> Flash {
    match moved {
        Moved::AndTold => Flash::done(page.t(
            format!("{done}. Đang báo cho khách."),
            format!("{done}. The customer is being told."),
        )),
        Moved::ButNotTold => Flash::refused(page.t(
            format!("{done}, nhưng không báo được cho khách vì đã hết thời hạn trả lời."),
            format!("{done}, but the customer could not be told: the reply window is closed."),
        )),
        Moved::Already => Flash::refused(already),
        Moved::TooLate => Flash::refused(page.t(
            "Đơn đã rời quán nên không đổi được nữa. Hãy từ chối yêu cầu này.",
            "That order has left the shop and cannot be changed. Decline the request.",
        )),
    }
}
