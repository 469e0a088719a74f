//! What a customer is told about paying.

use std::cmp::Ordering;

use crate::{
    config::BankAccount,
    domain::{BookedOrder, Change, Dong, EntryKind, Language, LedgerEntry, OrderChange},
};

/// A line for each thing that a bank's app asks for.
pub fn transfer_details(
    order: &BookedOrder,
    account: &BankAccount,
    memo: &str,
    language: Language,
) -> String {
    let (number, amount) = (&order.number, order.left_to_pay());
    let (bank, holder, account) = (&account.bank.name, &account.holder, account.account.as_str());
    language.pick(
        format!(
            "Bạn chuyển khoản cho đơn {number} như sau nhé:\nNgân hàng: {bank}\nSố tài khoản: {account}\n\
             Chủ tài khoản: {holder}\nSố tiền: {amount}\nNội dung: {memo}\nBạn ghi đúng nội dung này giúp mình."
        ),
        format!(
            "To pay for order {number} by transfer:\nBank: {bank}\nAccount: {account}\nHolder: {holder}\n\
             Amount: {amount}\nMemo: {memo}\nPlease use exactly this memo."
        ),
    )
}

/// Confirms a payment, and says what is left to pay. `order` must already count the `amount`.
pub fn received(order: &BookedOrder, amount: Dong, language: Language) -> String {
    let number = &order.number;
    let thanks = language.pick(
        format!("Cửa hàng đã nhận được {amount} cho đơn {number}."),
        format!("The shop has received {amount} for order {number}."),
    );
    let rest = if let Some(rest) = still_to_pay(order, language) {
        rest
    } else if order.left_over() >= amount {
        // Nothing was left to pay before this money either.
        String::new()
    } else if order.details.lacks_fee() {
        language
            .pick(
                " Đơn đã trả đủ tiền hàng, chưa gồm phí giao nếu có.",
                " The items are paid for; delivery, if any, is not included.",
            )
            .to_owned()
    } else {
        language
            .pick(" Đơn đã thanh toán đủ, cảm ơn bạn!", " It is paid in full, thank you!")
            .to_owned()
    };
    thanks + &rest
}

/// For a summary: what has been paid, and what the change would leave to pay or to refund. `None` if nothing has.
pub fn balance_after(asked: &OrderChange, paid: Dong, language: Language) -> Option<String> {
    let due = match (&asked.revised, &asked.change) {
        _ if paid == Dong(0) => return None,
        (Some(revised), _) => revised.total(),
        (None, Change::Cancel) => Dong(0),
        (None, _) => return None,
    };
    let (left, over) = (due - paid, paid - due);
    let rest = match paid.cmp(&due) {
        Ordering::Less => language
            .pick(format!("sau khi đổi còn thiếu {left}"), format!("{left} will be left to pay")),
        Ordering::Equal => {
            language.pick("không cần trả thêm", "nothing will be left to pay").to_owned()
        }
        Ordering::Greater => language.pick(
            format!("nếu cửa hàng đồng ý, nhân viên sẽ liên hệ về việc hoàn lại {over}"),
            format!("if the shop agrees, our staff will get in touch about refunding {over}"),
        ),
    };
    Some(
        language
            .pick(format!("Bạn đã trả {paid}; {rest}."), format!("You have paid {paid}; {rest}.")),
    )
}

/// Says that staff will get in touch about a refund. It promises a person, so send it with the flag `Refund`.
pub fn refund_due(order: &BookedOrder, language: Language) -> String {
    let (number, amount) = (&order.number, order.left_over());
    if !order.stage.is_open() && !order.stage.is_sold() {
        let stage = order.stage_words(language);
        return language.pick(
            format!("Vì đơn {number} {stage}, mình đã báo nhân viên liên hệ với bạn về số tiền {amount} đã trả."),
            format!("Since order {number} is {stage}, I've asked our staff to get in touch about the {amount} that you paid."),
        );
    }
    language.pick(
        format!("Đơn {number} đang dư {amount}. Mình đã báo nhân viên để liên hệ với bạn về số tiền này."),
        format!("You have paid {amount} more than order {number} now costs. I've asked our staff to get in touch about it."),
    )
}

pub fn refunded(order: &BookedOrder, amount: Dong, language: Language) -> String {
    let number = &order.number;
    language.pick(
        format!("Cửa hàng đã hoàn lại {amount} của đơn {number}."),
        format!("The shop has refunded {amount} of order {number}."),
    )
}

/// Apologises for a payment or refund that was recorded by mistake. `order` no longer counts the `entry`.
pub fn corrected(order: &BookedOrder, entry: &LedgerEntry, language: Language) -> String {
    let (number, amount) = (&order.number, entry.amount);
    let what = match entry.kind {
        EntryKind::Payment => language.pick("đã nhận", "received"),
        EntryKind::Refund => language.pick("đã hoàn lại", "refunded"),
    };
    let apology = language.pick(
        format!("Xin lỗi bạn, cửa hàng ghi nhầm là {what} {amount} cho đơn {number} và đã sửa lại."),
        format!("Sorry, the shop recorded {amount} as {what} for order {number} by mistake, and has corrected that."),
    );
    apology + &still_to_pay(order, language).unwrap_or_default()
}

/// Says what is left to pay, with a leading space. `None` if nothing is.
fn still_to_pay(order: &BookedOrder, language: Language) -> Option<String> {
    let left = Some(order.left_to_pay()).filter(|&left| left > Dong(0))?;
    Some(language.pick(format!(" Đơn còn thiếu {left}."), format!(" {left} is still to pay.")))
}
