//! What customers say around the names of products.
//!
//! Each list has commas between its phrases, and `#` for any number. Phrases are written with their
//! diacritics, so that `bạn` is chatter and `bàn` is not. No word is dropped for being listed here: it
//! still helps to rank products, but cannot find one alone.

/// Pronouns, particles and the verbs of any purchase.
pub const FILLERS: &str = "\
    a, à, ạ, ah, ak, ad, admin, ai, alo, anh, b, bác, bạn, bán, báo, bao, bên, bị, biết, bn, bnh, bnhiu, bnhieu, \
    bye, c, các, cái, cần, chào, chắc, check, chỉ, chị, chiếc, cho, chốt, chú, chứ, chưa, có, coi, còn, cô, của, \
    cùng, cũng, dạ, dc, đc, dùm, dùng, đã, đang, đặt, đâu, đây, đấy, đẹp, để, đến, đi, đó, được, e, em, gì, giá, \
    giao, giờ, giùm, giúp, gửi, ha, hả, haha, hàng, hay, hello, hem, hén, hết, hi, hic, hihi, hiện, hok, hoặc, \
    hỏi, hông, hơi, hơn, huhu, ib, inbox, j, k, kg, kh, khác, khi, khong, không, kia, kìa, kiếm, ko, là, lại, làm, \
    lắm, lấy, loại, luôn, m, mà, mai, mẫu, mấy, mình, mk, mn, món, mới, mua, muốn, nào, này, nay, nãy, nè, nếu, \
    nha, nhá, nhé, nhen, nhỉ, nhiêu, nhiu, nhờ, như, nhưng, những, nó, nữa, ạh, ơi, ok, oke, okay, okie, oki, \
    okla, order, ở, phải, quá, r, ra, rất, rẻ, rồi, rùi, sao, sẵn, sẽ, ship, shop, sốp, sop, sp, t, tầm, thanks, \
    thank, thật, thấy, thế, thêm, thì, thôi, thử, tìm, tks, tôi, tới, tốt, trong, tui, từ, u, uh, uhm, uk, ừ, ừm, \
    ủa, v, và, vào, vâng, vẫn, vậy, về, vì, với, vs, xem, xin, xinh, xong, z, \
    and, any, are, does, for, have, how, i, is, much, of, please, price, the, this, want, \
    what, yes, you";

/// Sizes, colours and units, which say which one but not what.
pub const DETAILS: &str = "\
    #, size, sz, cỡ, s, m, l, xs, xl, xxl, xxxl, freesize, free size, nhỏ, vừa, lớn, to, màu, đen, trắng, đỏ, xanh, \
    vàng, hồng, tím, nâu, xám, ghi, be, đậm, nhạt, navy, xanh lá, xanh dương, xanh rêu, xanh than, xanh ngọc, \
    màu cam, màu kem, màu bạc, màu rêu, màu sữa, một, hai, ba, bốn, ly, cốc, suất, phần, # hộp, # chai, # gói, \
    # đôi, # bộ, # lọ, # hũ, # lon, # kg, # g, # ml, # cm, # nghìn, # ngàn, # triệu, # tr, # đồng, # đ, nóng, lạnh";

/// Set phrases, whose words mean something else in the name of a product.
pub const ASIDES: &str = "\
    cảm ơn, cám ơn, xin lỗi, xin chào, chào shop, chào bạn, tạm biệt, làm ơn, vui lòng, đồng ý, xác nhận, đúng rồi, \
    được rồi, chính xác, tuyệt vời, dễ thương, bình thường, không sao, bao nhiêu, bao nhiu, bao tiền, nhiêu tiền, \
    bao giờ, khi nào, thế nào, có thể, tư vấn, tham khảo, suy nghĩ, sản phẩm, còn hàng, hết hàng, có hàng, \
    cái đó, cái này, cái kia, xem ảnh, xem hình, gửi ảnh, gửi hình, xin ảnh, xin hình, ảnh thật, hình thật, \
    chất liệu, hôm nay, hôm qua, hôm trước, ngày mai, sáng mai, chiều mai, tối nay, chiều nay, sáng nay, \
    trưa nay, bây giờ, lát nữa, # giờ, # h, # phút, buổi sáng, buổi tối, ít đá, nhiều đá, không đá, ít đường, \
    ít ngọt, tổng cộng, tổng tiền, tính tiền, tất cả, nhân viên, chủ shop, người thật, nói chuyện, trả lời, \
    gọi lại, mang về, mang đi, hà nội, sài gòn, đà nẵng, hải phòng, cần thơ";

/// Talk of an order that exists, or of who is to get one.
pub const ORDER_TALK: &str = "\
    đơn #, đơn hàng #, đơn số #, đơn hàng, mã đơn, đơn của, hủy đơn, kiểm tra đơn, check đơn, tới đâu, đến đâu, \
    chưa nhận, nhận được, vận đơn, chuyển khoản rồi, ck rồi, đã chuyển khoản, đã ck, sđt, số điện thoại, số đt, \
    người nhận, tên là, mình tên, em tên, chị tên, anh tên, tôi tên";

/// Parts of an address that come after the house number and the street.
pub const AREAS: &str = "phường, quận #, q #, p #, huyện, thị xã, thị trấn, tp, tphcm, hcm, hồ chí minh, \
    bình thạnh, gò vấp, phú nhuận, tân bình, tân phú, bình tân, thủ đức, cầu giấy, đống đa, ba đình, hoàn kiếm, \
    thanh xuân, hà đông, hoàng mai, long biên, tây hồ, từ liêm";

/// How the street of an address starts. Most streets are named for people.
pub const STREETS: &str = "# nguyễn, # trần, # phạm, # phan, # huỳnh, # lê, # đinh, # đường, đường số, ngõ #, \
    ngách #, hẻm #, kiệt #, số nhà, chung cư, khu phố, địa chỉ, đchi";

/// Words that come just before the thing that a customer wants.
pub const CUES: &str =
    "#, có, còn, bán, mua, xem, coi, lấy, tìm, kiếm, cần, đặt, mẫu, cái, chiếc, đôi, loại, giá";

/// Words that come just before a code.
pub const CODE_CUES: &str = "mã, sku, code, sp, mẫu, ms, phẩm";

/// Goods that read as chatter without their diacritics: `vay` is `váy` or `vậy`.
pub const AMBIGUOUS_GOODS: &str = "váy, túi, dép, cháo, ví, dầu";

/// A question about the shop rather than about a product.
pub struct Topic {
    pub asked: &'static str,
    /// How a document puts it.
    pub written: &'static str,
}

pub const TOPICS: &[Topic] = &[
    Topic {
        asked: "đổi trả, đổi hàng, trả hàng, trả lại, đổi lại, đổi size, đổi sz, đổi được, đổi đc, được đổi, \
            đc đổi, cho đổi, muốn đổi, hoàn tiền, hoàn hàng, không vừa, ko vừa, k vừa, bị lỗi, hàng lỗi, refund, return",
        written: "đổi trả, đổi hàng, trả hàng, hoàn tiền",
    },
    Topic { asked: "bảo hành, bh, bị hỏng, bị hư, warranty", written: "bảo hành" },
    Topic {
        asked: "phí ship, tiền ship, giá ship, freeship, free ship, miễn ship, có ship, ship tỉnh, ship mất, \
            ship bao, ship bn, ship nhiêu, ship mấy, ship toàn quốc, phí giao, có giao, giao hàng, giao mất, \
            giao bao lâu, vận chuyển, mấy ngày, bao lâu nhận, bao lâu thì nhận, hỏa tốc, shipping, delivery",
        written: "giao hàng, vận chuyển, ship",
    },
    Topic {
        asked: "thanh toán, chuyển khoản, ck, cod, tiền mặt, trả góp, quẹt thẻ, momo, stk, số tài khoản, đặt cọc",
        written: "thanh toán, chuyển khoản, cod",
    },
    Topic {
        asked: "kiểm hàng, kiểm tra hàng, xem hàng, đồng kiểm",
        written: "kiểm hàng, kiểm tra, đồng kiểm",
    },
    Topic {
        asked: "bảng size, bảng sz, chọn size, tư vấn size, size gì, size nào, sz gì, sz nào, mặc size, \
            số đo, cân nặng, chiều cao, nặng #, 1 m #, kg mặc, size chart",
        written: "bảng size, chọn size, cân nặng, chiều cao, số đo",
    },
    Topic {
        asked: "mở cửa, đóng cửa, mấy giờ, giờ làm việc, nghỉ tết, nghỉ lễ, chủ nhật",
        written: "mở cửa, làm việc",
    },
    Topic {
        asked: "shop ở đâu, quán ở đâu, địa chỉ shop, địa chỉ quán, xin địa chỉ, cửa hàng ở, chi nhánh",
        written: "địa chỉ, chi nhánh",
    },
    Topic {
        asked: "khuyến mãi, khuyến mại, giảm giá, ưu đãi, voucher, tích điểm, thành viên",
        written: "khuyến mãi, giảm giá, ưu đãi",
    },
    Topic {
        asked: "giá sỉ, lấy sỉ, bán sỉ, mua sỉ, cộng tác viên, ctv",
        written: "sỉ, cộng tác viên",
    },
    Topic { asked: "hóa đơn, xuất vat, thuế vat", written: "hóa đơn" },
    Topic {
        asked: "bảo quản, hạn sử dụng, hsd, cách giặt", written: "bảo quản, hạn sử dụng"
    },
    Topic { asked: "chính sách, quy định", written: "" },
];
