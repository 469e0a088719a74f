//! What tills, marketplaces, couriers and owners call each status.

use super::Status::{self, *};

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Is(Status),
    /// A web shop's term, which a customer would misread: "fulfilled".
    Jargon(Status),
    /// Delivered, unless it is said of the shop's fulfillment.
    Completed,
    /// The shipment was called off, which says nothing of the order.
    WaybillCancelled,
    /// Looks like a status, but means different things in different shops or is not yet decided.
    Unsure,
    /// Speaks of the money or the recipient, and not of where the order is.
    Aside,
}

impl Meaning {
    pub fn status(self) -> Option<Status> {
        match self {
            Self::Is(status) | Self::Jargon(status) => Some(status),
            Self::Completed => Some(Delivered),
            Self::WaybillCancelled | Self::Unsure | Self::Aside => None,
        }
    }
}

/// Words that may stand before a status: "Đơn hàng đã hủy", "Shipper báo đã giao hàng", "wc-completed".
#[rustfmt::skip]
pub const OPENERS: &[&str] = &["đơn", "don", "hàng", "hang", "khách", "khach", "shop", "shipper", "báo", "nhân",
    "viên", "người", "nguoi", "mua", "bán", "order", "package", "parcel", "is", "was", "has", "been", "wc"];

/// Words that begin an explanation, which is not read: "Đã hủy do hết hàng".
pub const REASONS: &[&str] = &["do", "vì", "tuy", "because", "due"];

/// Words that undo the status before them: "Đã giao nhầm".
#[rustfmt::skip]
pub const DOUBTS: &[&str] = &["không", "khong", "ko", "k", "chưa", "chua", "nhầm", "nham", "sai", "lỗi", "thiếu",
    "phần", "nửa", "hủy", "huỷ", "hoàn", "not", "no", "never", "wrong", "failed", "error", "partly", "partially", "soon",
    "tomorrow", "cancelled", "canceled", "returned", "refunded", "refused", "rejected"];

/// Words that say who got a parcel. Unless an aside names the recipient, it may be a courier or a depot.
pub const HANDED_TO: &[&str] = &["cho", "tới", "toi", "đến", "den", "to"];

/// Patterns are separated by commas. In a pattern, `|` separates choices, `_` joins the words of one choice, `?`
/// makes a part optional, and a final `.` means that nothing may follow in the same clause. The longest match wins.
#[rustfmt::skip]
pub const WORDINGS: &[(Meaning, &str)] = &[
    (Meaning::Is(Unfinished), "chưa hoàn thành|tất, chưa xong, not yet? complete|completed|done|delivered|finished, \
        incomplete"),
    (Meaning::Is(NotShipped), "chưa được? giao|gửi|ship|chuyển|vận_chuyển|lấy_hàng|xử_lý|xác_nhận|tiếp_nhận|làm|pha, \
        chưa đóng gói|hàng, chưa xuất kho, đang? chờ|đợi., \
        đang? chờ|đợi|cần giao|gửi|ship|chuyển_hàng|vận_chuyển|lấy|thu_gom|bàn_giao|xuất_kho|xử_lý|xác_nhận|duyệt, \
        đang? chờ|đợi thanh_toán|chuyển_khoản|cọc|hàng|nhập_hàng|in|đóng_gói|đóng_hàng|shipper|khách_xác_nhận, \
        đã_điều_phối|đang|đang_đi|hoãn|delay lấy hàng, không lấy được hàng, lấy hàng? thất_bại|không_thành_công, \
        hết hàng, tạm giữ, đặt trước, not yet? shipped|sent|dispatched|ready|started|confirmed, \
        unshipped, to ship|pack, to be shipped|packed, on hold, pending., waiting., \
        awaiting|pending|waiting_for the? payment|confirmation|stock|shipment|collection|pickup|carrier|courier, \
        awaiting|pending fulfillment|fulfilment|packing, payment failed|pending, out of stock, backordered, \
        ready to pick., readytopick, picking., money collect picking"),
    (Meaning::Is(BeingMade), "đang được? làm|pha|nấu|nướng|may|in|chuẩn_bị|xử_lý|đóng_gói|đóng_hàng|gói|soạn, \
        đang sản_xuất|xác_nhận, chuẩn bị hàng?., đóng gói|hàng., mới., mới tạo|đặt, đã xác_nhận|tiếp_nhận|duyệt|in, \
        đã? chốt đơn, đã đặt hàng, xác nhận., phiếu tạm, being made|prepared|packed|processed, \
        preparing, processing, in progress|production, new., new order, confirmed., packing"),
    (Meaning::Is(Ready), "đã? sẵn sàng, đã? làm|pha|gói|đóng_gói|chuẩn_bị xong, đã đóng gói|hàng, \
        chờ khách đến|tới|qua? lấy, ready., ready to|for ship|collect|collection|pickup|pick_up|delivery|shipping, \
        packed"),
    (Meaning::Jargon(NotShipped), "unfulfilled, notfulfilled, not yet? fulfilled"),
    (Meaning::Jargon(PackedOrShipped), "fulfilled"),
    (Meaning::Jargon(PartlyShipped), "partial., partly|partially fulfilled"),
    (Meaning::Is(PackedOrShipped), "đã xuất kho"),
    (Meaning::Is(PartlyShipped), "partly|partially shipped|shipping, \
        đã? gửi|xuất_kho|vận_chuyển hàng? một|1 phần"),
    (Meaning::Is(OutForDelivery), "đang được|đi? giao|ship|vận_chuyển|trung_chuyển|luân_chuyển|phát, \
        đang chuyển hàng?., đang? trên đường, đã gửi|ship|vận_chuyển hàng|đi?., đã gửi hàng, đã lấy hàng, \
        đã điều phối giao hàng, delay|hoãn giao hàng, đang phân loại, \
        đã giao|gửi|bàn_giao hàng? cho|qua? bên|anh|bạn? \
        shipper|ship|đvvc|vận_chuyển|đơn_vị_vận_chuyển|nhà_vận_chuyển|hãng_vận_chuyển|bưu_điện|bưu_cục|bưu_tá|nhà_xe\
        |xe|tài_xế|giao_hàng|ghn|ghtk|grab|ahamove|viettel|vnpost|spx|j_t|ninja_van|best_express|lalamove|chành_xe\
        |đối_tác_vận_chuyển|người_vận_chuyển, \
        out for delivery, being delivered, delivering, shipped, dispatched, shipping., in transit, on the|its way, \
        delivered|handed|handed_over to the? carrier|courier|shipper, picked up by the? carrier|courier|shipper, \
        storing., transporting., sorting., money collect delivering"),
    (Meaning::Is(DeliveryFailed), "đã? giao|phát hàng? thất_bại|không_thành_công|không_được|lỗi, \
        không|chưa giao được, không gặp khách, không|từ_chối nhận hàng?., delivery fail|failed|unsuccessful, \
        failed delivery, failed to deliver, undeliverable, notmeetcustomer"),
    (Meaning::Is(AwaitingRedelivery), "đang? chờ|đợi|hẹn giao|phát hàng? lại, awaiting redelivery"),
    (Meaning::Is(PartlyDelivered), "đã? giao hàng? một|1 phần, partly|partially delivered"),
    (Meaning::Is(Delivered), "đã được? giao, đã? giao|phát hàng? thành_công|xong, \
        thành công., người_mua_xác_nhận? đã nhận được? hàng, khách đã nhận|lấy hàng?., đã thu tiền., đã đối soát., \
        delivered, picked_up|collected by the? customer"),
    (Meaning::Completed, "đã? hoàn thành|tất đơn|đơn_hàng?., completed., complete., done."),
    (Meaning::Is(PartlyReturned), "đã? hoàn|trả hàng? một|1 phần, partly|partially returned"),
    (Meaning::Is(BeingReturned), "đang|chờ|đang_chờ|đợi|đang_đợi chuyển_hoàn|hoàn_hàng|hoàn_trả|hoàn_về|trả_hàng, \
        đang|chờ hoàn., chuyển hoàn, hoàn|trả hàng., xác nhận hoàn., đang luân chuyển hàng trả, returning, \
        being returned, return., return transporting|sorting, waiting to|for return, waitingforreturn, shipped back"),
    (Meaning::Is(Returned), "đã chuyển_hoàn|hoàn_hàng|hoàn_trả|hoàn_về|trả_hàng, đã hoàn., \
        chuyển_hoàn|hoàn_hàng thành công, đã đối soát công_nợ? trả hàng, returned, shipped back success"),
    (Meaning::Is(Refunded), "đã hoàn tiền, refunded"),
    (Meaning::Is(Cancelled), "đã|bị|đã_bị? hủy, hủy đơn|bỏ, hệ_thống|hvc|hãng_vận_chuyển hủy, đã xóa, \
        cancelled, canceled, cancel., deleted"),
    (Meaning::WaybillCancelled, "đã|bị|đã_bị? hủy giao|vận_đơn|vận_chuyển|ship|lấy_hàng, \
        shipment|delivery|waybill cancelled|canceled"),
    (Meaning::Unsure, "thất bại, failed, đã? hoãn., đã? hủy yêu cầu, \
        đã|bị? hủy đơn|đơn_hàng? thất_bại|không_thành_công|không_được|ko_được|nhầm, \
        shipper|shop|nhân_viên|người_bán báo? đã nhận, người bán đã giao, đã được? giao hàng? 1|2|3|4|5|6|7|8|9, \
        cho|tới|đến chi_nhánh|khách_sạn|ban_quản_lý, \
        yêu_cầu|xin|muốn|chờ|đòi hủy|trả_hàng|hoàn_tiền, đã? hoàn tiền một|1 phần, đang chuẩn bị hoàn|trả, \
        đã giao cho? bếp|xưởng|kho|thợ, chờ xác nhận hủy|hoàn|trả, đang xử lý hoàn|trả|khiếu_nại, \
        đang|đã|chờ|chưa giao dịch, chưa giao xong|hết|đủ, processing refund|return, shipped back failed"),
    (Meaning::Aside, "chưa|đã thanh_toán|chuyển_khoản|ck|trả_tiền, chưa thu_tiền|đối_soát, not yet? paid, \
        cho|tới|đến khách|người_nhận|người_mua|anh|chị|em|cô|chú|bác|ông|bà|dì|bạn|a|c, \
        to the? customer|recipient|buyer|mr|mrs|ms"),
];
