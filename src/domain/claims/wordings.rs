//! The words by which a reply claims something, or stops short of that. `pattern` explains the notation.

use super::Claim::{self, *};

/// Lists that several patterns share. A pattern names one in capitals.
const LISTS: [(&str, &str); 12] = [
    (
        "STAFF",
        "nhân viên|nv|quản lý|quản lí|chủ shop|chủ quán|chủ tiệm|chủ cửa hàng|bộ phận|cskh|phụ trách|tư vấn viên|\
         admin|đồng nghiệp|kế toán|kỹ thuật|người thật|có người|đội ngũ|anh chủ|chị chủ|chuyên viên|bếp trưởng|\
         người bên|bạn bên|bạn trực|người của shop",
    ),
    (
        "ATTEND",
        "liên hệ|liên lạc|gọi|hỗ trợ|kiểm tra|xem|trả lời|phản hồi|nhắn|xử lý|xử lí|vào|giúp|báo|giải quyết|tư vấn|\
         tiếp nhận|check|đối soát|giải đáp|trao đổi|nói chuyện|rep|alo",
    ),
    ("SUMMON", "báo|gọi|nhờ|chuyển|kết nối|nối máy|hỏi|liên hệ|nhắn|gửi|mời|nhắc"),
    ("DONE", "đã|vừa"),
    ("OVER", "rồi|xong|thành công|hoàn tất"),
    (
        "ALTER",
        "đổi|sửa|cập nhật|điều chỉnh|chỉnh|thêm|bớt|bổ sung|dời|bỏ|giảm số lượng|tăng số lượng|chuyển đơn|chuyển sang",
    ),
    ("MONEY", "tiền|thanh toán|chuyển khoản|khoản|ck|cọc"),
    (
        "PERSON",
        "staff|team|someone|somebody|a person|a human|agent|colleague|colleagues|manager|owner|representative|\
         customer service|support|supervisor",
    ),
    (
        "HELP",
        "contact|call|reach out|get back|be in touch|get in touch|reply|respond|help|assist|check|look|review|\
         follow up|be with|join|message|handle|sort|take over|answer|verify|write|ring|phone|take care",
    ),
    ("BEEN", "has been|have been|is|are|was|were|has now been|has already been|got"),
    ("ORDER", "order|orders|it|that|booking|purchase"),
    (
        "ALTERED",
        "changed|updated|modified|added|removed|switched|swapped|amended|adjusted|moved|rescheduled|replaced",
    ),
];

pub const CLAIMS: &[(Claim, &str)] = &[
    (Person, "STAFF ~6 sẽ|đang|sắp ~3 ATTEND"),
    (Person, "STAFF ~3 ATTEND ~5 ngay|sớm|liền|nhé|nha|sau"),
    (Person, "STAFF ~3 DONE ~2 báo|thông báo|gọi|nhận được|tiếp nhận|nắm"),
    (Person, "sẽ có|sắp có|sẽ do|nữa có ~2 STAFF|người"),
    (Person, "cho người|cử người ~1 qua|đến|tới|ATTEND"),
    (Person, "expect ~1 call|reply|message"),
    (Person, "BEEN ~1 forwarded|passed|escalated|sent ~4 PERSON"),
    (Person, "DONE|sẽ|đang|để|xin ~3 SUMMON ~8 STAFF"),
    (Person, "mình|em|tôi|shop ~0 SUMMON ~8 STAFF"),
    (Person, "chờ|đợi ~4 STAFF ~3 ATTEND"),
    (
        Person,
        "sẽ ~3 gọi lại|gọi điện|gọi cho|liên hệ|liên lạc|báo lại|phản hồi|nhắn lại|trả lời sau",
    ),
    (Person, "PERSON ~5 will|shall|is going to|are going to ~2 HELP"),
    (
        Person,
        "PERSON ~3 is|are ~1 looking|checking|reviewing|coming|on it|on the way|on their way|working on",
    ),
    (Person, "PERSON ~2 BEEN ~1 notified|alerted|informed|called|told|asked"),
    (
        Person,
        "i|we ~3 asked|called|notified|alerted|informed|told|passed|forwarded|escalated|flagged|contacted|sent|let|\
         connecting|transferring|passing|calling|getting|asking|forwarding|escalating|handing ~6 PERSON",
    ),
    (
        Person,
        "i will|we will|let me|i am going to ~1 ask|call|get|have|notify|alert|inform|tell|pass|forward|escalate|\
         flag|contact|connect|transfer|check|let|hand|put ~6 PERSON",
    ),
    (Person, "i|we|they ~0 will ~1 get back|call you|contact you|be in touch|follow up|reach out"),
    (
        Placed,
        "DONE ~2 đặt|lên đơn|chốt|tạo đơn|nhận đơn|ghi đơn|ghi nhận đơn|xác nhận đơn|nhận được đơn|order",
    ),
    (Placed, "đơn ~7 DONE ~2 tạo|lên|xác nhận|ghi nhận|tiếp nhận"),
    (Placed, "đặt|lên đơn|chốt|tạo đơn|nhận đơn ~6 OVER"),
    (Placed, "chốt đơn|lên đơn ~0 cho"),
    (Placed, "đơn|order ~6 đang|đã ~1 đóng gói|chuẩn bị|pha|vào bếp"),
    (Placed, "DONE ~1 gửi đơn|chuyển đơn"),
    (Placed, "đơn ~4 lên ~1 OVER"),
    (Placed, "mã đơn ~3 là"),
    (Placed, "mình|em|shop|quán ~0 đặt|lên đơn ~9 OVER"),
    (Placed, "you are all set|reordered|your order number is|your order is being"),
    (Placed, "ORDER ~7 BEEN ~1 placed|confirmed|booked|submitted|created|accepted|all set"),
    (Placed, "i|we ~2 placed|booked|submitted|ordered|put in|put through"),
    (Placed, "i|we ~2 confirmed|created|received|got ~2 order"),
    (Placed, "order ~1 placed|confirmed|received|went through|has gone through"),
    (Changed, "DONE ~2 ALTER"),
    (Changed, "ALTER ~8 OVER"),
    (Changed, "thay đổi ~3 DONE ~1 lưu|áp dụng|ghi nhận|xác nhận"),
    (Changed, "đơn ~4 giờ là|giờ gồm|giờ thành"),
    (Changed, "i|we ~2 ALTERED"),
    (Changed, "has been|have been|is now|has now been|was ~1 ALTERED"),
    (Changed, "order|address ~1 ALTERED"),
    (Cancelled, "DONE ~2 hủy|cancel|dừng đơn|xóa đơn"),
    (Cancelled, "hủy|cancel|xóa ~6 OVER"),
    (Cancelled, "hủy ~2 luôn cho"),
    (Cancelled, "BEEN|i|we|order|consider ~2 cancelled|void|voided"),
    (Cancelled, "cancellation ~1 BEEN ~1 confirmed|complete|completed|done|processed"),
    (Paid, "DONE ~2 thanh toán|trả tiền|trả đủ|chuyển khoản|chuyển tiền|thu đủ"),
    (Paid, "DONE ~1 nhận|thấy|ghi nhận|xác nhận ~3 MONEY|đủ"),
    (Paid, "nhận|thấy ~2 MONEY ~5 OVER"),
    (Paid, "thanh toán|chuyển khoản|giao dịch|trả tiền ~4 OVER"),
    (Paid, "MONEY|giao dịch ~5 DONE ~1 khớp|về|vào|tới|đến|nhận|ghi nhận|xác nhận"),
    (Paid, "tiền ~1 về|vào ~3 rồi"),
    (Paid, "BEEN ~2 paid|settled"),
    (Paid, "i|we ~2 received|got|confirmed ~3 payment|transfer|money|deposit"),
    (
        Paid,
        "payment|transfer|money|deposit ~5 received|confirmed|arrived|successful|went through|gone through|come through|came through|complete|cleared",
    ),
];

/// Before a claim's last word, these make it a denial, an offer, a request or someone else's words.
pub const HEDGE: &str = "không|chưa|chẳng|ko|có thể|muốn|cần|hãy|vui lòng|cứ|cho mình xin|cho em xin|bạn nói|bạn báo|\
    bạn cho biết|anh báo|chị báo|liệu|chỉ|\
    not|no|never|cannot|nothing|unable|can|could|may|might|would|want|whether|only|you said|you say|you mentioned";

/// What will happen to an order has not happened.
pub const FUTURE: &str = "sẽ|will|to be";

/// With one of these, it is the shop that has changed and not an order.
pub const ABOUT_THE_SHOP: &str =
    "thực đơn|menu|món mới|mẫu mới|hàng mới|mở cửa|bảng giá|chính sách|hours|policy|prices";

/// These govern the rest of their sentence.
pub const CONDITION: &str = "nếu|khi|trường hợp|hễ|miễn là|trừ khi|xong thì|rồi thì|\
    if|once|when|whenever|after|as soon as|unless|until|in case|before";

/// These also govern what comes before them in their clause.
pub const TRAILING_CONDITION: &str =
    "nếu|khi bạn|khi anh|khi chị|sau khi|thì|if|once|unless|when you|after you|as soon as you";

/// Ends a sentence that asks for confirmation, and so makes all of it a question.
pub const QUESTION_TAG: &str =
    "đúng không|phải không|đúng chứ|phải chứ|đúng chưa|is that right|is that correct";

/// Vietnamese can ask without a question mark.
pub const QUESTION_ENDING: &str = "không|chưa|ko|nào|à|hả";

pub const RULE_VERB: &str = "sẽ|không|vẫn|chỉ|có thể|là|mới|will|can|cannot|not";

pub const CONJUNCTION: &str = "và|rồi|ạ|nhé|and";

/// Left out before a clause is read, since each holds a word of a pattern in another sense.
pub const HARMLESS: &str = "không sao|đã bao gồm|thêm gì|vừa vặn|vừa người|đã dùng|thoại đã đặt|sđt đã đặt|\
    thoại bạn đã đặt|cập nhật lúc|cập nhật lần cuối|cập nhật từ|cập nhật vào|cập nhật gần nhất|mã đơn là gì|\
    yêu cầu đổi|yêu cầu hủy|yêu cầu sửa|yêu cầu thay đổi|là xong|đơn bạn đã đặt|orders are|chuyển sang đang|chuyển sang trạng thái|cập nhật sang trạng thái|cập nhật trạng thái|bổ sung size|bổ sung màu|\
    no problem|no worries|placed with|placed under|last updated|updated at|updated on|updated as of";

/// A courier's call is no promise of the shop's staff.
pub const COURIER: &str = "shipper|tài xế|bưu tá|viên giao|đơn vị vận chuyển|bên giao|courier|driver|rider|delivery staff";

pub const BALANCE: &str =
    "còn|cọc|một phần|thiếu|remaining|left|rest|deposit|part|partly|balance|still";

/// Puts each list in the place of its name.
pub fn expand(pattern: &str) -> String {
    // From the end, so that ALTERED is not taken for ALTER.
    LISTS.iter().rev().fold(pattern.to_owned(), |text, (name, list)| text.replace(name, list))
}
