//! From a stretch of a conversation's log to what reads like the chat.

use jiff::{Timestamp, civil::Date};
use reqwest::Url;
use serde::Deserialize;
use serde_json::Value;

use crate::{
    catalogue::Passage,
    console::Viewer,
    domain::{
        Actor, Attachment, AttachmentKind, Content, Reason, Usd,
        audit::{DeliveryOutcome, Event, ModelCall, Record, Seq, StaffAction, ToolCall},
    },
    ordering,
};

/// The field of a search tool's result that holds the passages of documents.
const PASSAGES: &str = "passages";

/// One entry of the thread: a message, a flag or a note.
pub struct Item {
    pub seq: Seq,
    pub time: Timestamp,
    pub starts_day: Option<Date>,
    pub kind: Kind,
    /// The model and tool calls of the turn that led to it.
    pub steps: Vec<Step>,
    pub delivery: Option<Delivery>,
    /// Why a picture or the payment details did not go out with it.
    pub left_out: Option<Delivery>,
    /// The events that are shown as part of it, so that a link to one of them lands here.
    pub includes: Vec<Seq>,
    pub is_marked_wrong: bool,
    pub is_resent: bool,
    /// The customer has since edited it.
    pub is_replaced: bool,
}

pub enum Kind {
    Message { side: Side, author: String, content: Content },
    PrivateNote { author: String, text: String },
    Flag(String),
    Note(String),
}

#[derive(PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Side {
    Customer,
    Bot,
    Staff,
    /// The platform's own greeting, or another app.
    Automatic,
}

pub enum Step {
    Tool(ToolCall),
    Model(ModelCall),
}

pub struct Delivery {
    pub seq: Seq,
    pub outcome: DeliveryOutcome,
    pub cause: Option<Reason>,
    pub can_resend: bool,
    pub time: Timestamp,
}

/// The names and values of a JSON object. Any other text is one value with an empty name.
type Fields = Vec<(String, String)>;

impl Item {
    pub fn is_by_bot(&self) -> bool {
        matches!(self.kind, Kind::Message { side: Side::Bot, .. })
    }

    pub fn is_lost(&self) -> bool {
        self.delivery.as_ref().is_some_and(|delivery| {
            !matches!(delivery.outcome, DeliveryOutcome::Delivered | DeliveryOutcome::Retrying)
        })
    }

    /// The event that says it was not delivered, if staff may now send it again.
    pub fn failure(&self) -> Option<Seq> {
        self.delivery.as_ref().filter(|delivery| delivery.can_resend).map(|delivery| delivery.seq)
    }

    pub fn cost(&self) -> Usd {
        // An empty sum of floats is -0.0, which would be shown with its sign.
        Usd(self.model_calls().map(|call| call.cost_usd.0).sum::<f64>().abs())
    }

    pub fn model_ms(&self) -> u64 {
        self.model_calls().map(|call| call.ms).sum()
    }

    fn model_calls(&self) -> impl Iterator<Item = &ModelCall> {
        self.steps
            .iter()
            .filter_map(|step| if let Step::Model(call) = step { Some(call) } else { None })
    }
}

/// Builds the thread from the records before `end`. Later records only update those items, as a delivery does.
pub fn items(records: Vec<Record>, end: Seq, page: &Viewer, public_url: Option<&str>) -> Vec<Item> {
    let (mut items, mut steps) = (Vec::<Item>::new(), Vec::new());
    let last_change =
        records.iter().rfind(|record| record.event.changes_order()).map(|record| record.seq);
    let replaced: Vec<_> = records.iter().filter_map(|it| it.event.content()?.replaces).collect();
    for Record { seq, time, event, .. } in records {
        match event {
            Event::ToolCall(call) => steps.push((seq, Step::Tool(call))),
            Event::ModelCall(call) => steps.push((seq, Step::Model(call))),
            Event::Delivery { reply, outcome, cause, can_resend } => {
                if let Some(item) = items.iter_mut().rfind(|item| item.seq == reply) {
                    let shown = match outcome {
                        DeliveryOutcome::PictureFailed | DeliveryOutcome::NotDue => {
                            &mut item.left_out
                        }
                        _ => &mut item.delivery,
                    };
                    *shown = Some(Delivery { seq, outcome, cause, can_resend, time });
                    item.includes.push(seq);
                }
            }
            Event::StaffAction {
                action: action @ (StaffAction::MarkWrong | StaffAction::Resend),
                detail,
                ..
            } => {
                let reply = detail.and_then(|seq| seq.parse().ok()).map(Seq);
                if let Some(item) = items.iter_mut().rfind(|item| Some(item.seq) == reply) {
                    match action {
                        StaffAction::Resend => (item.delivery, item.is_resent) = (None, true),
                        _ => item.is_marked_wrong = true,
                    }
                    item.includes.push(seq);
                }
            }
            event if seq < end => {
                let ends_turn = matches!(event, Event::Reply { .. } | Event::DraftDiscarded);
                let Some(kind) = kind(event, page, public_url) else { continue };
                let day = page.date_of(time);
                let is_new_day = items.last().is_none_or(|last| page.date_of(last.time) != day);
                let own_steps = if ends_turn { std::mem::take(&mut steps) } else { Vec::new() };
                let (includes, steps) = own_steps.into_iter().unzip();
                items.push(Item {
                    seq,
                    time,
                    starts_day: is_new_day.then_some(day),
                    kind,
                    steps,
                    includes,
                    delivery: None,
                    left_out: None,
                    is_marked_wrong: false,
                    is_resent: false,
                    is_replaced: replaced.contains(&seq),
                });
            }
            _ => {}
        }
    }
    // A bot's reply cannot be resent after a later reply or a change to an order, since it may be out of date.
    let last_reply = items.iter().rfind(|item| item.is_by_bot()).map(|item| item.seq);
    let is_earlier = |item: &Item| item.is_by_bot() && Some(item.seq) < last_reply.max(last_change);
    for earlier in items.iter_mut().filter(|item| is_earlier(item)) {
        earlier.delivery.iter_mut().for_each(|delivery| delivery.can_resend = false);
    }
    // A turn that was given up, or is under way, has no item of its own.
    if let Some(last) = items.last_mut() {
        last.includes.extend(steps.into_iter().map(|(seq, _)| seq));
    }
    items
}

/// A platform's address for an attachment, unless a browser could run it as code.
pub fn web_address(attachment: &Attachment) -> Option<Url> {
    let url = Url::parse(attachment.url.as_ref()?).ok()?;
    matches!(url.scheme(), "http" | "https").then_some(url)
}

pub fn is_picture(attachment: &Attachment) -> bool {
    matches!(attachment.kind, AttachmentKind::Image | AttachmentKind::Sticker)
}

pub fn input_and_result(call: &ToolCall, page: &Viewer) -> [(&'static str, Fields); 2] {
    let mut result = fields(&call.result);
    result.retain(|(name, _)| name != PASSAGES);
    [
        (page.t("Đầu vào", "Input"), fields(&call.input.to_string())),
        (page.t("Kết quả", "Result"), result),
    ]
}

/// The passages of documents that a search gave, which are shown as text.
pub fn passages(call: &ToolCall) -> Vec<Passage> {
    let result: Value = serde_json::from_str(&call.result).unwrap_or_default();
    Vec::deserialize(&result[PASSAGES]).unwrap_or_default()
}

fn fields(json: &str) -> Fields {
    let Ok(Value::Object(object)) = serde_json::from_str(json) else {
        return vec![(String::new(), json.to_owned())];
    };
    object.into_iter().map(|(name, value)| (name, value.to_string())).collect()
}

fn kind(event: Event, page: &Viewer, public_url: Option<&str>) -> Option<Kind> {
    let message =
        |side, author: &str, content| Kind::Message { side, author: author.to_owned(), content };
    Some(match event {
        Event::MessageIn(content) => message(Side::Customer, "", content),
        Event::Standby(content) => {
            message(Side::Customer, page.t("Gửi cho ứng dụng khác", "To another app"), content)
        }
        Event::Comment(content) => {
            message(Side::Customer, page.t("Bình luận công khai", "Public comment"), content)
        }
        Event::Reply { text, pictures } => {
            let attachment = |name: &String| {
                let url = page.profile.picture(name).and_then(|it| it.url(name, public_url));
                Attachment::new(AttachmentKind::Image, url)
            };
            let attachments = pictures.iter().map(attachment).collect();
            message(Side::Bot, "Bot", Content { attachments, ..Content::text(text) })
        }
        Event::RequestMade { request } => Kind::Note(ordering::describe(&request, page.language)),
        Event::RequestConfirmed { .. } => {
            Kind::Note(page.t("Khách đã xác nhận", "The customer confirmed").to_owned())
        }
        Event::RequestWithdrawn { .. } => {
            Kind::Note(page.t("Khách đã bỏ yêu cầu", "The customer dropped the request").to_owned())
        }
        Event::RequestApproved { staff: Actor::AutoAccept, order_id, .. } => Kind::Note(page.t(
            format!("Đã tự nhận đơn {order_id}"),
            format!("Order {order_id} was accepted automatically"),
        )),
        Event::RequestApproved { staff, order_id, .. } => Kind::Note(page.t(
            format!("{staff} đã duyệt yêu cầu, đơn {order_id}"),
            format!("{staff} approved the request, order {order_id}"),
        )),
        Event::RequestDeclined { staff, .. } => {
            Kind::Note(format!("{staff} {}", page.t("đã từ chối yêu cầu", "declined the request")))
        }
        Event::Payment { .. } | Event::Refund { .. } | Event::Correction { .. } => {
            Kind::Note(page.money_event(&event)?)
        }
        Event::StaffReply { staff, content } => message(Side::Staff, page.author(&staff), content),
        Event::StaffNote { staff, text } => Kind::PrivateNote { author: staff, text },
        Event::Echo(content) => {
            message(Side::Automatic, page.t("Tin tự động", "Automatic"), content)
        }
        Event::Handover { reason, .. } => Kind::Flag(page.handover(reason, &event)),
        Event::StaffAction { staff, action, detail } => {
            let detail = page.action_detail(action, &detail.unwrap_or_default());
            Kind::Note(format!(
                "{} {} {detail}",
                staff.words(page.language),
                page.action_label(action)?
            ))
        }
        Event::Activity { what } => Kind::Note(what.words(page.language)),
        Event::Referral(referral) => Kind::Note(referral.words(page.language)),
        Event::DraftDiscarded => Kind::Note(
            page.t("Bot bỏ câu trả lời đang soạn", "The bot dropped the answer it was writing")
                .to_owned(),
        ),
        _ => return None,
    })
}
