//! The buttons of a conversation's page.

use actix_web::web::{Form, Path};
use serde::Deserialize;

use super::{
    address, find, link_to_event,
    thread::{self, Item, Kind},
};
use crate::{
    channel::{is_in_window, split_for},
    console::{Flash, HOME, PageResult, Problem, Staff},
    domain::{
        Action, ActionOutcome, Channel, ConversationNo, Link, Part,
        audit::{Seq, StaffAction},
    },
    sentences::{lock_lifted, notification},
    shop::Shop,
    store::Conversation,
    web::CurrentShop,
};

/// The most phones and orders that staff can link to a chat, since each is looked up for every order question.
const MAX_LINKS: usize = 10;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ActionForm {
    /// A phone or an order's number.
    link: String,
    reply: Seq,
    /// Where the part of the log that the page showed ended.
    seen: Option<Seq>,
}

pub async fn act(
    shop: CurrentShop,
    staff: Staff,
    path: Path<(ConversationNo, StaffAction)>,
    form: Form<ActionForm>,
) -> PageResult {
    let (no, chosen) = path.into_inner();
    let (conversation, mut next) = (find(&shop, no).await?, address(no));
    let (action, vi, en) = match chosen {
        StaffAction::TakeOver => {
            (Action::TakeOver, "Bot tạm dừng ở đây.", "The bot is paused here.")
        }
        StaffAction::HandBack => {
            (Action::HandBack, "Đã giao lại cho bot.", "Handed back to the bot.")
        }
        StaffAction::Resolve if conversation.requests().next().is_some() => (
            Action::Resolve,
            "Yêu cầu vẫn đang chờ duyệt.",
            "The request still waits for a decision.",
        ),
        StaffAction::Resolve => {
            next = HOME.to_owned();
            (Action::Resolve, "Đã xử lý xong.", "Resolved.")
        }
        StaffAction::Block if conversation.requests().next().is_some() => (
            Action::Block,
            "Đã chặn. Yêu cầu của khách vẫn chờ duyệt hoặc từ chối.",
            "Blocked. Their request still waits to be approved or declined.",
        ),
        StaffAction::Block => (Action::Block, "Đã chặn khách này.", "Blocked."),
        StaffAction::Unblock => (Action::Unblock, "Đã bỏ chặn.", "Unblocked."),
        StaffAction::Unlock => {
            let notification = notification(&conversation, &staff.profile, lock_lifted);
            (Action::Unlock(notification), "Khách tra đơn lại được rồi.", "The lock is lifted.")
        }
        StaffAction::Link => match new_link(&shop, &staff, &conversation, form.link.trim()).await {
            Ok(link) => (Action::Link(link), "Đã gắn với khách này.", "Linked."),
            Err(why) => return Ok(Flash::refused(why).then(&next)),
        },
        StaffAction::Unlink => {
            let link = conversation.links.iter().find(|link| link.to_string() == form.link);
            let Some(link) = link else { return Ok(changed_meanwhile(&staff).then(&next)) };
            (Action::Unlink(link.clone()), "Đã bỏ gắn.", "Unlinked.")
        }
        StaffAction::MarkWrong => {
            let reply = item_at(&shop, &staff, &conversation, form.reply).await?;
            reply.is_by_bot().then_some(()).ok_or(Problem::NotFound)?;
            next = link_to_event(no, form.reply);
            (Action::MarkWrong(form.reply), "Đã đưa vào mục Dạy bot.", "Added to Review.")
        }
        StaffAction::Resend => {
            let reply = item_at(&shop, &staff, &conversation, form.reply).await?;
            let channel = conversation.customer.channel();
            if reply.is_by_bot() && !is_in_window(channel, conversation.last_heard) {
                return Ok(Flash::refused(staff.t(
                    "Chưa gửi: đã hết thời hạn gửi tin của bot cho khách này.",
                    "Not sent: the reply window has closed for the bot's messages.",
                ))
                .then(&next));
            }
            match resend(reply, channel) {
                Some(action) => (action, "Đang gửi lại.", "Sending it again."),
                None => return Ok(changed_meanwhile(&staff).then(&next)),
            }
        }
        _ => return Err(Problem::NotFound),
    };
    Ok(match apply(&shop, &staff, &conversation, form.seen, action).await? {
        ActionOutcome::Unread => Flash::refused(staff.t(
            "Có tin nhắn mới hơn. Hãy đọc trước đã.",
            "There is a newer message. Read it first.",
        ))
        .then(&address(no)),
        ActionOutcome::Changed => changed_meanwhile(&staff).then(&address(no)),
        _ => Flash::done(staff.t(vi, en)).then(&next),
    })
}

fn changed_meanwhile(staff: &Staff) -> Flash {
    Flash::refused(staff.t(
        "Việc này vừa được làm hoặc đã thay đổi. Lần bấm này không thay đổi gì.",
        "That has just been done or changed. Your tap changed nothing.",
    ))
}

/// The action that sends a reply again. `None` unless the item is a reply that was not delivered.
fn resend(item: Item, channel: Channel) -> Option<Action> {
    let (reply, failure, by_bot) = (item.seq, item.failure()?, item.is_by_bot());
    let Kind::Message { content, .. } = item.kind else { return None };
    let pictures = content.attachments.into_iter().filter_map(|picture| picture.url);
    let parts = split_for(channel, &content.text).into_iter().chain(pictures.map(Part::picture));
    let parts = parts.map(|part| if by_bot { part } else { part.by_staff() }).collect();
    Some(Action::Resend { reply, failure, by_bot, parts })
}

/// Reads what staff typed as a phone, or else as an order's number. A leading `#` always means an order.
async fn new_link(
    shop: &Shop,
    staff: &Staff,
    conversation: &Conversation,
    typed: &str,
) -> Result<Link, &'static str> {
    if conversation.links.len() >= MAX_LINKS {
        return Err(
            staff.t("Đã gắn quá nhiều. Hãy bỏ bớt một mục.", "Too many links. Remove one first.")
        );
    }
    if let Some(phone) = typed.parse().ok().filter(|_| !typed.starts_with('#')) {
        return Ok(Link::Phone(phone));
    }
    let unknown = staff.t(
        "Chưa gắn: đây không phải số điện thoại, và không có đơn nào mang mã này.",
        "Nothing was linked: that is not a phone, and no order has that number.",
    );
    match shop.all_orders().by_number(&typed.parse().map_err(|_| unknown)?).await {
        Ok(order) => order.as_ref().map(Link::to_order).ok_or(unknown),
        Err(_) => Err(staff.t("Hiện không đọc được đơn hàng.", "Orders cannot be read just now.")),
    }
}

/// One event as the thread shows it now.
async fn item_at(
    shop: &Shop,
    staff: &Staff,
    conversation: &Conversation,
    seq: Seq,
) -> Result<Item, Problem> {
    let Conversation { customer, next, .. } = conversation;
    let records = shop.store.conversation_log(customer, seq.min(*next)).await?;
    let items = thread::items(records, *next, staff, shop.settings.public_url.as_deref());
    items.into_iter().find(|item| item.seq == seq).ok_or(Problem::NotFound)
}

/// Stores a staff action and wakes the worker. `seen` is how far staff had read; `None` means to the end.
pub(super) async fn apply(
    shop: &Shop,
    staff: &Staff,
    conversation: &Conversation,
    seen: Option<Seq>,
    action: Action,
) -> Result<ActionOutcome, Problem> {
    let seen = seen.unwrap_or(conversation.next).min(conversation.next);
    let outcome = shop.store.act(&conversation.customer, &staff.name, seen, action).await?;
    shop.wake_worker();
    Some(outcome).filter(|outcome| *outcome != ActionOutcome::Gone).ok_or(Problem::NotFound)
}
