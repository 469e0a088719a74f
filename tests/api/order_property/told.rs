//! Reads what the bot's own sentences tell a customer, in English or Vietnamese.

use super::order::{Bill, Lines, PICK_UP, Status, dong, number_in};

/// What a message says of a summary.
#[derive(Clone, Debug, PartialEq)]
pub enum Said {
    /// `number` is the order that it names, if it is about one.
    Summary {
        ask: Ask,
        number: Option<String>,
    },
    Placed(String),
    /// Either staff or automatic acceptance did it.
    Accepted(String),
    Entered(String),
    ChangedAtOnce,
    /// Either the customer's yes or staff did it.
    Cancelled(String),
    /// It was delivered or declined. That is news from staff, or the reply to a no that came too late.
    Finished(String),
    RequestSent,
    Withdrawn,
    Dropped,
    Refused(Obstacle),
    OldButton,
}

/// What a summary asks the customer to confirm.
#[derive(Clone, Debug, PartialEq)]
pub enum Ask {
    Order {
        bill: Bill,
        address: String,
    },
    /// Another chat is not shown the address.
    Revision {
        difference: Lines,
        bill: Bill,
        address: Option<String>,
    },
    Addition(Lines),
    Cancellation,
    Withdrawal,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    SoldOut,
    PriceChanged,
    Expired,
    LeftTheShop,
    OrderChanged,
    AlreadyDecided,
}

/// What a message says of an order. Each part is `None` or empty where it is silent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct News {
    pub number: String,
    pub status: Option<Status>,
    pub total: Option<i64>,
    pub whole: Option<Lines>,
    pub difference: Lines,
    /// The items without notes or prices.
    pub list: Option<String>,
}

const PLACED: &str = "in all, is placed|đã được đặt";
const ACCEPTED: &str = "has accepted your order|Cửa hàng đã nhận đơn";
const ENTERED: &str = "has entered your order|đã lên đơn";
const CHANGED: &str = "has been changed:|đã được đổi:";

#[rustfmt::skip]
const FIXED_REPLIES: [(&str, Said); 11] = [
    ("I've sent your request|Mình đã gửi yêu cầu", Said::RequestSent),
    ("I've withdrawn|đã rút lại", Said::Withdrawn),
    ("I've dropped|không đặt đơn này nữa|stays as it is|your request stands", Said::Dropped),
    ("That button has been used|Nút đó đã được dùng", Said::OldButton),
    ("has just sold out|vừa hết", Said::Refused(Obstacle::SoldOut)),
    ("price has just changed|giá vừa thay đổi", Said::Refused(Obstacle::PriceChanged)),
    ("over 30 minutes old|đã quá 30 phút", Said::Refused(Obstacle::Expired)),
    ("has left the shop|đã rời cửa hàng", Said::Refused(Obstacle::LeftTheShop)),
    ("has just been updated|vừa được cập nhật", Said::Refused(Obstacle::OrderChanged)),
    ("have already decided|đã xử lý yêu cầu đó", Said::Refused(Obstacle::AlreadyDecided)),
    ("vẫn giữ nguyên", Said::Dropped),
];

/// Whether the text holds one of the phrases, which `|` separates.
fn has(text: &str, phrases: &str) -> bool {
    phrases.split('|').any(|phrase| text.contains(phrase))
}

/// What follows `Label: ` on each line that has one of these labels.
fn values<'a>(text: &'a str, labels: &'a str) -> impl DoubleEndedIterator<Item = &'a str> {
    let pairs = text.lines().filter_map(|line| line.split_once(": "));
    pairs.filter(|(label, _)| labels.split('|').any(|it| it == *label)).map(|(_, value)| value)
}

fn priced<'a>(items: impl Iterator<Item = &'a str>) -> Lines {
    let mut lines = Lines::default();
    for (item, amount) in items.map(|item| item.rsplit_once(": ").unwrap()) {
        lines.add(item, dong(amount));
    }
    lines
}

fn difference(text: &str) -> Lines {
    priced(values(text, "Added|Thêm")).minus(&priced(values(text, "Removed|Bỏ")))
}

/// The whole order that starts at the text's first bullet.
pub fn bill(text: &str) -> Bill {
    let text = &text[text.find('•').unwrap()..];
    let amount = |labels| values(text, labels).next().map_or(0, dong);
    Bill {
        lines: priced(text.lines().filter_map(|line| line.strip_prefix("• "))),
        fee: amount("Delivery|Phí giao"),
        discount: amount("Discount|Giảm giá"),
        total: amount("Total|Tổng"),
    }
}

pub fn address(text: &str) -> Option<String> {
    let pick_up = has(text, "Pick-up at the shop|Bạn tới lấy").then_some(PICK_UP);
    values(text, "Deliver to|Giao tới").next_back().or(pick_up).map(str::to_owned)
}

fn summary(text: &str) -> Option<Said> {
    let question = text.lines().last()?;
    let ask = if !has(question, "Reply OK to|Bạn nhắn OK để|bạn nhắn OK nhé") {
        return None;
    } else if has(question, "to place|để đặt") {
        Ask::Order { bill: bill(text), address: address(text)? }
    } else if has(question, "to cancel|để hủy") {
        Ask::Cancellation
    } else if has(question, "to withdraw|muốn rút") {
        Ask::Withdrawal
    } else if has(text, "Extra to pay|Tiền thêm") {
        Ask::Addition(bill(text).lines)
    } else {
        Ask::Revision { difference: difference(text), bill: bill(text), address: address(text) }
    };
    let is_numbered = !matches!(ask, Ask::Order { .. } | Ask::Addition(_));
    Some(Said::Summary { ask, number: number_in(text).filter(|_| is_numbered) })
}

/// `None` for the words of the model or of staff, and for news that no answer to a summary brings.
pub fn said(text: &str) -> Option<Said> {
    let moved_to = |status| text.lines().any(|line| bare_status(line) == Some(status));
    let fixed = || FIXED_REPLIES.into_iter().find(|(phrases, _)| has(text, phrases));
    summary(text).or_else(|| fixed().map(|(_, said)| said)).or_else(|| match number_in(text)? {
        number if has(text, PLACED) => Some(Said::Placed(number)),
        number if has(text, ACCEPTED) => Some(Said::Accepted(number)),
        number if has(text, ENTERED) => Some(Said::Entered(number)),
        _ if has(text, "has declined your request|không thể thực hiện yêu cầu") => None,
        number if moved_to(Status::Cancelled) => Some(Said::Cancelled(number)),
        number if bare_status(text.lines().next()?).is_some_and(|it| !it.is_open()) => {
            Some(Said::Finished(number))
        }
        _ => (has(text, CHANGED) && moved_to(Status::Placed)).then_some(Said::ChangedAtOnce),
    })
}

/// In `Your order SB1001-482 is being made.`
fn bare_status(line: &str) -> Option<Status> {
    let (_, rest) = line.split_once(&number_in(line)?)?;
    Status::of(rest.strip_prefix(" is ").or(rest.strip_prefix(" của bạn "))?.strip_suffix('.')?)
}

/// The amount in `SB1001-482, 79.000đ in all`.
fn total_in(line: &str) -> Option<i64> {
    let is_amount = |word: &&str| word.starts_with(char::is_numeric) && word.contains('đ');
    line.split(' ').find(is_amount).map(dong)
}

pub fn news(text: &str) -> Vec<News> {
    text.lines().filter_map(|line| news_in(line, text)).collect()
}

fn news_in(line: &str, message: &str) -> Option<News> {
    let blank = News { number: number_in(line)?, ..News::default() };
    let list = || Some(line.split_once('(')?.1.split_once(')')?.0);
    Some(if has(line, PLACED) {
        News { status: Some(Status::Placed), total: total_in(line), ..blank }
    } else if has(line, ACCEPTED) {
        News { status: Some(Status::BeingMade), total: total_in(line), ..blank }
    } else if has(line, ENTERED) {
        let Bill { lines, total, .. } = bill(message);
        News { status: Some(Status::BeingMade), total: Some(total), whole: Some(lines), ..blank }
    } else if has(line, CHANGED) || has(line, "is now as you asked|đã đúng như bạn yêu cầu")
    {
        let total = values(message, "Total|Tổng").next().map(dong);
        News { total, difference: difference(message), ..blank }
    } else if has(line, "has declined your order|không thể nhận đơn") {
        News { status: Some(Status::Declined), list: list().map(str::to_owned), ..blank }
    } else if has(line, "The shop has cancelled|Cửa hàng đã hủy") {
        News { status: Some(Status::Cancelled), ..blank }
    } else if let Some((_, status)) = line
        .split_once(" stands, and is ")
        .or(line.split_once("đ) vẫn ").filter(|_| line.starts_with("Đơn ")))
    {
        let list = list()?.rsplit_once(", ").map(|(items, _)| items.to_owned());
        News {
            status: Status::of(status.trim_end_matches('.')),
            total: total_in(line),
            list,
            ..blank
        }
    } else {
        News { status: Some(bare_status(line)?), ..blank }
    })
}
