//! Try it: an owner's chat with the real bot, which reaches no customer and changes nothing.

use actix_web::web::{self, Form, ServiceConfig};
use askama::Template;
use serde::Deserialize;

use super::{
    Frame, PageResult, Problem, Staff, Viewer,
    conversation::thread::{self, Item, Kind, Step},
    paths::TRY,
    redirect, render, render_refused, typed_text,
};
use crate::{
    domain::{
        Content, FlagReason, StaffName,
        audit::{Event, Record, Seq},
    },
    shop::Shop,
    store::{Trial, TrialEffect},
    web::CurrentShop,
    worker::{MAX_TRIAL_MESSAGES, TrialRefusal, is_answering},
};

const MAX_MESSAGE_CHARS: usize = 2000;

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(web::resource("/try").get(show).post(send))
        .route("/try/clear", web::post().to(clear));
}

#[derive(Template)]
#[template(path = "console/trial/page.html")]
struct TrialPage {
    page: Frame,
    trial: Trial,
    items: Vec<Item>,
    /// Why the model gave no answer to the last message.
    failure: Option<String>,
    has_key: bool,
    is_answering: bool,
    /// A message that was refused, and why.
    text: String,
    refusal: Option<String>,
}

impl TrialPage {
    async fn load(shop: &Shop, page: Frame) -> Result<Self, Problem> {
        let trial = shop.store.trial(&owner(&page)?).await?;
        let records = trial.records();
        let failure = failure(&records, &page);
        let public_url = shop.settings.public_url.as_deref();
        Ok(Self {
            items: thread::items(records, Seq(u64::MAX), &page, public_url),
            has_key: shop.agent.model().has_key(),
            is_answering: is_answering(&trial, shop.agent.model()),
            page,
            trial,
            failure,
            text: String::new(),
            refusal: None,
        })
    }

    /// The forms' nonce. It stays the same until the chat goes on, so that a refresh alters no button.
    fn nonce(&self) -> usize {
        self.items.len()
    }

    /// For the reply to a confirmation: what confirming would have done for a real customer.
    fn effect_words(&self, item: &Item) -> Option<String> {
        let page = &self.page;
        Some(match self.trial.effects.get(&item.seq)? {
            TrialEffect::Placed(total) => page.t(
                format!("Với khách thật, một đơn {total} đã được đặt và chờ nhân viên duyệt."),
                format!("For a real customer, an order of {total} would now wait for staff to approve it."),
            ),
            TrialEffect::Accepted(total) => page.t(
                format!("Với khách thật, một đơn {total} đã được đặt và tự động nhận."),
                format!("For a real customer, an order of {total} would now be accepted automatically."),
            ),
            TrialEffect::Requested => page
                .t(
                    "Với khách thật, yêu cầu này đã được chuyển cho nhân viên duyệt.",
                    "For a real customer, this request would now wait for staff to decide it.",
                )
                .to_owned(),
        })
    }
}

async fn show(shop: CurrentShop, page: Frame) -> PageResult {
    render(&TrialPage::load(&shop, page).await?)
}

#[derive(Deserialize)]
struct Message {
    text: String,
    /// The payload of the summary's button that was tapped.
    button: Option<String>,
    nonce: String,
}

async fn send(shop: CurrentShop, page: Frame, Form(form): Form<Message>) -> PageResult {
    let (owner, text) = (owner(&page)?, typed_text(&form.text));
    let refusal = if (1..=MAX_MESSAGE_CHARS).contains(&text.chars().count()) {
        // The nonce includes the text, since the Back button lets the owner write anew in a used form.
        let nonce = format!("{} {text}", form.nonce);
        let message = Content { button: form.button, ..Content::text(&text) };
        match shop.worker.try_out(owner, message, nonce).await? {
            Ok(()) => return Ok(redirect(TRY)),
            Err(refusal) => refusal_words(refusal, &page),
        }
    } else {
        page.t(
            format!("Hãy viết từ 1 đến {MAX_MESSAGE_CHARS} ký tự."),
            format!("Write 1 to {MAX_MESSAGE_CHARS} characters."),
        )
    };
    render_refused(&TrialPage {
        text,
        refusal: Some(refusal),
        ..TrialPage::load(&shop, page).await?
    })
}

async fn clear(shop: CurrentShop, staff: Staff) -> PageResult {
    shop.store.clear_trial(&owner(&staff)?).await?;
    Ok(redirect(TRY))
}

fn owner(staff: &Staff) -> Result<StaffName, Problem> {
    staff.require_owner()?;
    staff.name.parse().map_err(|_| Problem::NotFound)
}

fn failure(records: &[Record], page: &Viewer) -> Option<String> {
    let events = records.iter().rev().map(|record| &record.event);
    let mut last_turn = events.take_while(|event| !matches!(event, Event::MessageIn(_)));
    last_turn
        .find(|event| matches!(event, Event::Handover { reason: FlagReason::NoAnswer, .. }))?
        .note(page.language)
}

fn refusal_words(refusal: TrialRefusal, page: &Viewer) -> String {
    let (vi, en) = match refusal {
        TrialRefusal::StillAnswering => (
            "Bot đang trả lời tin trước. Hãy chờ một chút rồi gửi lại.",
            "The bot is still answering the last message. Send this again in a moment.",
        ),
        TrialRefusal::Full => (
            &*format!("Mỗi lần thử có tối đa {MAX_TRIAL_MESSAGES} tin nhắn. Hãy bấm Làm lại."),
            &*format!("A try has at most {MAX_TRIAL_MESSAGES} messages. Start afresh to go on."),
        ),
        TrialRefusal::BudgetSpent => (
            "Đã dùng hết ngân sách hôm nay, nên bot không trả lời đến ngày mai.",
            "Today's budget is spent, so the bot answers nobody until tomorrow.",
        ),
    };
    page.t(vi, en).to_owned()
}
