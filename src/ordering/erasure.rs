//! What erasing a customer does to their orders and requests, in words for staff.

use super::describe::change_title;
use crate::domain::{BookedOrder, Dong, Language, OrderChange};

/// One paragraph for each unfinished order of the customer's, and for each change that waits for staff.
pub fn effects_of_erasure(
    orders: &[BookedOrder],
    changes: &[OrderChange],
    language: Language,
) -> Vec<String> {
    let orders = orders.iter().map(|order| order_words(order, language));
    changes.iter().map(|asked| change_words(asked, language)).chain(orders).collect()
}

fn change_words(asked: &OrderChange, language: Language) -> String {
    let title = change_title(asked, language);
    language.pick(
        format!("Yêu cầu “{title}” của khách chưa được duyệt. Yêu cầu bị xóa theo khách, và đơn giữ nguyên."),
        format!("Their request “{title}” has not been decided. It goes with them, and the order stays as it is."),
    )
}

fn order_words(order: &BookedOrder, language: Language) -> String {
    let (number, total, paid, refund) =
        (&order.number, order.total(), order.paid(), order.left_over());
    if order.ends_on_erasure() {
        return language.pick(
            format!("Đơn {number} chưa được nhận và chưa trả tiền, nên bị từ chối và hàng được trả lại kho."),
            format!("Order {number} is neither accepted nor paid, so it is declined and its stock is returned."),
        );
    }
    let stage = order.stage_words(language);
    let open = order.stage.is_open().then(|| language.pick(
        format!("Đơn {number} chưa xong ({stage}), đã trả {paid} trên tổng {total}. Đơn giữ số điện thoại, địa chỉ và ghi chú đến khi giao xong hoặc bị hủy."),
        format!("Order {number} is still open ({stage}), with {paid} of {total} paid. It keeps its phone, address and notes until it is delivered or cancelled."),
    ));
    let refund = (refund > Dong(0)).then(|| language.pick(
        format!("Đơn {number} cần hoàn {refund}, và giữ thông tin của khách đến khi ghi là đã hoàn tiền."),
        format!("Order {number} is due a refund of {refund}, and keeps their details until that is recorded."),
    ));
    Vec::from_iter(open.into_iter().chain(refund)).join(" ")
}
