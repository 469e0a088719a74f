//! What a reply may say of an order.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::{
    BookedOrder, Dong, Money, Order, OrderNumber, Payment, PaymentStatus, Stage,
    text::{fold_words, has_any_phrase},
};

/// Folded phrases about goods that hold a payment's words: "đã trả hàng" is returned, and "đã trả" is paid.
static ABOUT_GOODS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        r"\b(?:(?:giao|gui|hoan|xuat kho|van chuyen|hang) (?:mot|1) phan|tra hang (?:mot|1) phan",
        r"|tra (?:hang|lai|ve)|thu hoi",
        r"|(?:partly|partially) (?:fulfilled|packed|shipped|shipping|delivered|returned))\b",
    );
    Regex::new(pattern).expect("a valid pattern")
});

#[derive(Clone, Debug)]
pub struct OrderFacts {
    pub number: OrderNumber,
    /// Cancelled or declined.
    pub is_called_off: bool,
    pub is_changed: bool,
    pub payment: PaymentStatus,
}

impl From<&BookedOrder> for OrderFacts {
    fn from(order: &BookedOrder) -> Self {
        Self {
            number: order.number.clone(),
            is_called_off: order.stage.is_called_off(),
            is_changed: order.revision > 1,
            payment: order.payment_status(),
        }
    }
}

impl From<&Order> for OrderFacts {
    fn from(order: &Order) -> Self {
        Self {
            number: order.number.clone(),
            is_called_off: order.stage().is_some_and(Stage::is_called_off),
            is_changed: !order.changes.is_empty() || order.in_book.is_some_and(|it| it.is_revised),
            payment: payment_of(order),
        }
    }
}

/// From the words of the payment's column, the amount paid, or the words of the status.
fn payment_of(order: &Order) -> PaymentStatus {
    let Payment { status, paid, .. } = &order.payment;
    let by_amount = match (paid, &order.total) {
        (None | Some(Money::Dong(Dong(0))), _) => None,
        (Some(Money::Dong(paid)), Some(Money::Dong(total))) if paid < total => {
            Some(PaymentStatus::PartPaid)
        }
        _ => Some(PaymentStatus::Paid),
    };
    (status.as_deref().and_then(payment_in_words).or(by_amount))
        .or_else(|| payment_in_words(&order.status))
        .unwrap_or(PaymentStatus::Unpaid)
}

fn payment_in_words(text: &str) -> Option<PaymentStatus> {
    #[rustfmt::skip]
    const WORDINGS: [(PaymentStatus, &[&str]); 5] = [
        (PaymentStatus::Unpaid, &["chua dat coc", "cho dat coc"]),
        (PaymentStatus::PartPaid, &["mot phan", "1 phan", "da coc", "dat coc", "part paid", "partial", "partially",
            "partly", "partiallypaid", "deposit", "con no"]),
        (PaymentStatus::Unpaid, &["chua", "cho thanh toan", "unpaid", "not paid", "not yet paid"]),
        (PaymentStatus::Refunded, &["hoan tien", "refund", "refunded"]),
        (PaymentStatus::Paid, &["da thanh toan", "da tt", "da tra", "da thu", "da ck", "da chuyen khoan", "paid",
            "thanh toan thanh cong", "thanh toan toan bo"]),
    ];
    let words = fold_words(text);
    let words = ABOUT_GOODS.replace_all(&words, "-");
    WORDINGS.iter().find(|(_, phrases)| has_any_phrase(&words, phrases)).map(|(status, _)| *status)
}
