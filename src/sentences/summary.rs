//! The summary that a customer is asked to confirm, and its buttons.

use super::{
    order_lines::{differences, item, labelled, order_lines, order_name, purpose},
    payments::balance_after,
};
use crate::domain::{
    Answer, Button, Change, ChatOrders, Dong, Item, Language, OrderChange, Request, Ticket,
};

/// The request, how it bears on what the chat already has, and how to answer.
/// `paid` is the money that the order of a change has had.
pub fn summary(request: &Request, chat: &ChatOrders, paid: Dong, language: Language) -> String {
    let mut lines = request_lines(request, language);
    match request {
        Request::Order(_) if !chat.open.is_empty() => {
            let numbers: Vec<_> = chat.open.iter().map(|order| order.number.as_str()).collect();
            let numbers = numbers.join(", ");
            lines.push(language.pick(
                format!("Đây là đơn mới. Đơn {numbers} của bạn vẫn giữ nguyên."),
                format!("This is a new order, besides your order {numbers}."),
            ));
        }
        Request::Change(asked) => {
            lines.extend(balance_after(asked, paid, language));
            let replaced = chat.waiting_changes().filter(|(_, earlier)| asked.replaces(earlier));
            lines.extend(replaced.map(|(_, earlier)| {
                let earlier = purpose(earlier, language);
                language.pick(
                    format!("Yêu cầu này thay cho yêu cầu {earlier} đang chờ duyệt."),
                    format!("This replaces your waiting request to {earlier}."),
                )
            }));
        }
        _ => {}
    }
    lines.push(choices(request, language).question.to_owned());
    lines.join("\n")
}

/// A summary's yes and no buttons. Each names its outcome, since "Hủy" alone could mean either.
pub fn buttons(request: &Request, ticket: Ticket, language: Language) -> Vec<Button> {
    let Choices { yes, no, .. } = choices(request, language);
    let button = |(title, confirms): (&str, bool)| Button {
        title: title.to_owned(),
        payload: Answer::payload(ticket, confirms),
    };
    [(yes, true), (no, false)].map(button).into()
}

/// What is asked for, with its prices.
pub fn request_lines(request: &Request, language: Language) -> Vec<String> {
    match request {
        Request::Order(order) => {
            let heading = language.pick("Đơn của bạn:", "Your order:").to_owned();
            [vec![heading], order_lines(order, language)].concat()
        }
        Request::Change(asked) => change_lines(asked, language),
        Request::Withdrawal { of, .. } => {
            let heading = language.pick("Rút lại yêu cầu", "Withdraw your request to");
            vec![format!("{heading} {}.", purpose(of, language))]
        }
    }
}

fn change_lines(asked: &OrderChange, language: Language) -> Vec<String> {
    let order = order_name(asked, language);
    let heading = |vi, en| vec![format!("{} {order}:", language.pick(vi, en))];
    let bullets = |items: &[Item]| items.iter().map(|line| format!("• {}", item(line))).collect();
    match (&asked.change, asked.revision(), &asked.was) {
        (_, Some((was, revised)), _) => [
            heading("Thay đổi", "Change to"),
            differences(was, revised, language),
            vec![language.pick("\nĐơn sau khi đổi:", "\nThe order will then be:").to_owned()],
            order_lines(revised, language),
        ]
        .concat(),
        (Change::Add(items), ..) => {
            let extra = labelled("Tiền thêm", "Extra to pay", Item::sum(items), language);
            [heading("Thêm vào", "Add to"), bullets(items), vec![extra]].concat()
        }
        (Change::Cancel, _, Some(was)) => {
            [heading("Yêu cầu hủy", "A request to cancel"), bullets(&was.items)].concat()
        }
        (Change::Cancel, ..) => {
            vec![format!("{} {order}.", language.pick("Yêu cầu hủy", "A request to cancel"))]
        }
        (Change::Other(words), ..) => {
            vec![format!("{} {order}: {words}", language.pick("Thay đổi", "Change to"))]
        }
    }
}

/// A summary's closing question and its buttons' titles. A title has at most 20 characters, which is Messenger's limit.
struct Choices {
    question: &'static str,
    yes: &'static str,
    no: &'static str,
}

fn choices(request: &Request, language: Language) -> Choices {
    let [question, yes, no] = match request {
        Request::Order(_) => language.pick(
            ["Bạn nhắn OK để đặt đơn, hoặc HỦY nếu không đặt nữa nhé.", "Đặt đơn", "Không đặt"],
            [
                "Reply OK to place this order, or CANCEL to drop it.",
                "Place the order",
                "Don't order",
            ],
        ),
        Request::Change(OrderChange { change: Change::Cancel, .. }) => language.pick(
            ["Bạn nhắn OK để hủy đơn, hoặc GIỮ để giữ đơn nhé.", "Hủy đơn", "Giữ đơn"],
            [
                "Reply OK to cancel the order, or KEEP to keep it.",
                "Cancel the order",
                "Keep the order",
            ],
        ),
        Request::Change(_) => language.pick(
            ["Bạn nhắn OK để đổi đơn, hoặc GIỮ để giữ đơn như cũ nhé.", "Đổi đơn", "Giữ như cũ"],
            [
                "Reply OK to make this change, or KEEP to leave the order as it is.",
                "Change the order",
                "Leave it as it is",
            ],
        ),
        Request::Withdrawal { .. } => language.pick(
            [
                "Nếu muốn rút lại yêu cầu này, bạn nhắn OK nhé. Nếu không, yêu cầu vẫn chờ duyệt.",
                "Rút yêu cầu",
                "Giữ yêu cầu",
            ],
            [
                "Reply OK to withdraw it. Otherwise it still waits for our staff.",
                "Withdraw the request",
                "Keep the request",
            ],
        ),
    };
    Choices { question, yes, no }
}
