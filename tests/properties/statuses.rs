//! A status in a shop's words is read right, or not at all.

use shopbot::domain::{
    Order, OrderFacts, PaymentStatus, Stage,
    Status::{self, *},
};
use strum::VariantArray;
use unicode_normalization::UnicodeNormalization;

/// The words of marketplaces, tills, web shops, couriers, the live presets and typed sheets.
#[rustfmt::skip]
const KNOWN: &[(Status, &str)] = &[
    (Unfinished, "Chưa hoàn tất|Chưa hoàn thành|chua xong|not delivered|Not completed"),
    (NotShipped, "Chờ vận chuyển|not yet shipped|Chờ xác nhận|Chờ lấy hàng|Chờ giao hàng|Chưa giao hàng|Chờ xử lý|\
        Cần vận chuyển|Đang chờ lấy hàng|To ship|AWAITING_SHIPMENT|Awaiting collection|Chờ thanh toán|Chờ hàng|\
        Chờ in|Chờ chuyển hàng|Chờ thu gom|Hết hàng|Chưa tiếp nhận|Không lấy được hàng|Hoãn lấy hàng|\
        Đã điều phối lấy hàng/Đang lấy hàng|ready_to_pick|readytopick|picking|unfulfilled|notfulfilled|pending|\
        Pending payment|wc-on-hold|Tạm giữ|awaiting confirmation|awaiting stock|awaiting the carrier|\
        awaiting payment|on hold|payment failed|cho giao hang|Chưa giao cho shipper|chờ"),
    (BeingMade, "Mới|Đơn mới|moi|new|confirmed|preparing|packing|Processing|đang pha|dang lam|Đang xử lý|Phiếu tạm|\
        Đã xác nhận|Đang đóng hàng|Đang đóng gói|Đã tiếp nhận|Đang chuẩn bị hàng|Đang pha, không đường|\
        Đang làm cho anh Huy"),
    (Ready, "ready|ready to collect|ready_to_ship|packed|Đã đóng gói|Sẵn sàng giao|Làm xong|Chờ khách đến lấy"),
    (PackedOrShipped, "fulfilled|Đã xuất kho"),
    (PartlyShipped, "partial|PARTIALLY_SHIPPING|Partially fulfilled"),
    (OutForDelivery, "Đang giao|Đang giao hàng|Đã gửi hàng|Đã vận chuyển|Đang vận chuyển|Đang chuyển|shipped|\
        In transit|on the way|Shipping|delivering|transporting|Đã lấy hàng/Đã nhập kho|Delay giao hàng|\
        Đã điều phối giao hàng/Đang giao hàng|Đã giao cho ĐVVC|Đã giao cho bên giao hàng|\
        Đã giao cho Ninja Van|Đã giao cho Best Express|Đã giao cho Lalamove|Đã giao cho chành xe|\
        Đã giao cho đối tác vận chuyển|Đã giao cho người vận chuyển|Đã giao cho anh shipper|Đã bàn giao vận chuyển|\
        Đang giao cho chị Huy|dang giao cho chi Huy|Nhân viên đang giao cho người nhận|Đang giao, chưa thanh toán"),
    (DeliveryFailed, "Giao hàng thất bại|Giao không thành công|Không giao được|Không giao được hàng|delivery_fail|\
        Failed delivery|notmeetcustomer|Không gặp khách|Khách không nhận|Đã giao thất bại"),
    (AwaitingRedelivery, "Chờ giao lại|Hẹn giao lại|cho giao lai"),
    (PartlyDelivered, "Giao một phần|Đã giao 1 phần|Partially delivered"),
    (Delivered, "Đã giao|Đã giao hàng|Giao thành công|Hoàn thành|Đã hoàn tất|Thành công|Đã nhận hàng|Đã thu tiền|\
        Đã giao hàng/Chưa đối soát|Đã đối soát|delivered|delivered and paid|completed|wc-completed|done|\
        Đã giao cho chị Huy|da giao cho chi huy|Đã giao cho chị Lan, 45 Lê Lợi, gọi 0912345678|Khách đã lấy hàng|\
        Đã giao cho khách|Đã giao tới người nhận|Delivered to the customer|Shipper báo khách đã nhận hàng|\
        Đã giao ở Chợ Mới|Đã giao chưa thanh toán|Shipper báo đã giao hàng|Đã nhận được hàng|\
        Người mua xác nhận đã nhận được hàng, tuy nhiên Người mua vẫn có thể gửi yêu cầu Trả hàng/Hoàn tiền"),
    (PartlyReturned, "partly returned|Hoàn một phần"),
    (BeingReturned, "Đang hoàn|Đang chuyển hoàn|Chờ chuyển hoàn|Đang trả hàng|being returned|waiting_to_return|\
        waitingforreturn|return_transporting|shipped_back"),
    (Returned, "Đã hoàn|Đã chuyển hoàn|Đã trả hàng|returned|Đã đối soát công nợ trả hàng"),
    (Refunded, "refunded|Đã hoàn tiền"),
    (Cancelled, "Đã hủy|Đã huỷ|Hủy|huy|da huy|Khách hủy|Hệ thống hủy|Hủy đơn hàng|Đã xóa|Canceled|cancel|\
        Đã hủy do hết hàng|Đã hủy, đã hoàn tiền|cancelled by the customer|Đã hủy, hết hàng|Hủy (hết hàng)|\
        Khách hủy ko lấy|Người mua đã hủy|Đã hủy - khách không nhận|Hủy đơn ko lấy nữa"),
];

const UNSURE: &str = "|unknown|3|Huy|Huy đang giao|cho chị Lan|Mời khách|mời|Chợ Mới|Không hủy|Chưa hủy|not cancelled|\
    Yêu cầu hủy|Chờ hủy|Hủy vận đơn|Đã hoãn|Phí vận chuyển|Shipping fee unpaid|Shipping label created|Đã giao?|\
    Đã giao chưa|Đã giao nhầm|Đã giao, khách trả hàng|Đã giao - thất bại|Đã giao bếp|Sắp giao|will be delivered|\
    never delivered|Hoàn thành 50%|Hoàn tất thanh toán|Đã thanh toán|Đã nhận|Thất bại|failed|picked up|\
    Hoàn tiền một phần|partially refunded|New York|Đang giao dịch|Chưa giao xong|Đã nhận hàng hoàn|\
    Đang giao, đã hủy|Đã hủy, đang giao|Hủy không thành công|Đã hủy nhầm|Đã hủy chưa|Hủy giao hàng|Đã giao cho Be|\
    Đã giao tới bưu cục|Đã giao đến kho|Đã giao tới chi nhánh|Giao thành công cho GHN|Delivered to post office|\
    Shipper đã nhận hàng|Shop đã nhận hàng|Đã giao, chưa nhận được|Đã giao (nhầm)|Đã giao - sai địa chỉ|Đã giao 1/2|\
    Hủy được không|Hủy - thất bại";

#[test]
fn known_words_are_read_however_they_are_typed() {
    let cases = KNOWN.iter().flat_map(|(status, all)| all.split('|').map(|it| (Some(*status), it)));
    let mut wrong = Vec::new();
    for (status, words) in cases.chain(UNSURE.split('|').map(|words| (None, words))) {
        for typed in [words.to_owned(), words.nfd().collect(), format!("\u{200b} {words} ")] {
            if Status::of(&typed) != status {
                wrong.push(format!("{typed:?} is {:?}, not {status:?}", Status::of(&typed)));
            }
        }
        if status.is_some() && Status::of(&words.to_uppercase()) != status {
            wrong.push(format!("{words:?} in capitals"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn our_own_words_read_back() {
    for &status in Status::VARIANTS {
        assert_eq!(Status::of(status.words()), Some(status));
    }
    for stage in Status::VARIANTS.iter().map(|status| status.stage()) {
        assert_eq!(Stage::of(&stage.status()), Some(stage));
        assert_eq!(Status::of(&stage.status()).unwrap().words(), stage.status());
    }
}

#[test]
fn an_order_is_in_the_shop_only_until_it_is_sent() {
    for (words, stage) in [
        ("Chưa hoàn tất", Stage::BeingMade),
        ("Chờ vận chuyển", Stage::BeingMade),
        ("not yet shipped", Stage::BeingMade),
        ("Chờ giao lại", Stage::OutForDelivery),
        ("Giao hàng thất bại", Stage::OutForDelivery),
        ("Đã giao cho chị Huy", Stage::Delivered),
        ("Đang chuyển hoàn", Stage::Cancelled),
    ] {
        assert_eq!(Stage::of(words), Some(stage), "{words}");
    }
}

#[test]
fn a_status_about_goods_or_a_missing_deposit_shows_no_payment() {
    for (status, payment) in [
        ("Đã trả hàng", PaymentStatus::Unpaid),
        ("Đã trả hàng một phần", PaymentStatus::Unpaid),
        ("Đã thu hồi", PaymentStatus::Unpaid),
        ("Partially fulfilled", PaymentStatus::Unpaid),
        ("partly packed or on its way", PaymentStatus::Unpaid),
        ("Đã xuất kho một phần", PaymentStatus::Unpaid),
        ("Đã gửi hàng một phần", PaymentStatus::Unpaid),
        ("Đã trả lại", PaymentStatus::Unpaid),
        ("Chưa đặt cọc", PaymentStatus::Unpaid),
        ("Giao một phần, đã thanh toán", PaymentStatus::Paid),
        ("Đã trả một phần", PaymentStatus::PartPaid),
        ("Trả hàng/Hoàn tiền", PaymentStatus::Refunded),
    ] {
        let order = Order {
            number: "1041".parse().unwrap(),
            label: "1041".to_owned(),
            phones: Vec::new(),
            items: Vec::new(),
            status: status.to_owned(),
            placed_at: None,
            total: None,
            payment: Default::default(),
            chat: None,
            courier: None,
            tracking_code: None,
            eta: None,
            changes: Vec::new(),
            as_of: None,
            in_book: None,
        };
        assert_eq!(OrderFacts::from(&order).payment, payment, "{status}");
    }
}
