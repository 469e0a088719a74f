//! A made-up general store and its documents, the same on every run.

use std::sync::Arc;

use fastrand::Rng;
use shopbot::{
    catalogue::{Product, Stock, Variant},
    domain::{Dong, ProductId},
};

const PAGE_CHARS: usize = 3000;
const SECTIONS_PER_PAGE: usize = 3;

/// A category, the start of its codes, its kinds of goods, and what is said of them.
const DEPARTMENTS: [(&str, &str, &str, &str); 6] = [
    (
        "Thời trang",
        "TT",
        "Áo thun, Áo sơ mi, Áo khoác, Áo len, Quần jean, Quần tây, Quần short, Chân váy, Đầm, Đồ bộ",
        "nam, nữ, bé gái, bé trai, cổ tròn, tay dài, form rộng, công sở, cotton, lụa, kẻ sọc, hoa nhí, lưng cao",
    ),
    (
        "Giày và túi",
        "GT",
        "Giày thể thao, Giày cao gót, Giày lười, Dép, Sandal, Túi xách, Ba lô, Ví, Thắt lưng",
        "da bò, vải, đế bằng, quai ngang, chống nước, đeo chéo, mini, du lịch, đi học, khóa kéo, nam, nữ",
    ),
    (
        "Mỹ phẩm",
        "MP",
        "Son, Kem dưỡng, Kem chống nắng, Sữa rửa mặt, Sữa tắm, Dầu gội, Mặt nạ, Serum, Nước hoa",
        "dưỡng ẩm, trà xanh, nha đam, da dầu, da khô, dịu nhẹ, ban đêm, thảo mộc, nghệ, 50ml, 200ml",
    ),
    (
        "Đồ gia dụng",
        "GD",
        "Nồi, Chảo, Bình giữ nhiệt, Hộp đựng, Kệ, Đèn bàn, Quạt, Máy xay, Khăn tắm, Gối, Thảm",
        "inox, thủy tinh, gỗ, tre, chống dính, gấp gọn, treo tường, đa năng, 2 tầng, 1 lít, cao cấp",
    ),
    (
        "Phụ kiện điện thoại",
        "PK",
        "Ốp lưng, Cáp sạc, Củ sạc, Tai nghe, Loa, Giá đỡ, Kính cường lực, Sạc dự phòng, Chuột",
        "không dây, bluetooth, nam châm, trong suốt, siêu mỏng, chống sốc, type C, 20W, iPhone, Samsung",
    ),
    (
        "Thực phẩm",
        "TP",
        "Trà, Cà phê, Bánh quy, Kẹo, Mứt, Hạt điều, Mì, Nước ép, Sữa hạt, Khô gà, Muối",
        "dừa, dứa, xoài, gừng, mật ong, rang xay, sấy giòn, vị cay, hữu cơ, Đà Lạt, túi lọc, 250g, 500g",
    ),
];
const COLOURS: [&str; 8] = ["Đen", "Trắng", "Đỏ", "Xanh", "Vàng", "Hồng", "Nâu", "Xám"];
const SIZES: [&str; 4] = ["S", "M", "L", "XL"];
const BRAND_PARTS: &str = "la, mi, ko, ra, ven, tos, zu, bel, nor, fi, dax, lu, sen, pra, vi, gon";
const PRAISE: &str = "chất liệu bền đẹp, dễ sử dụng, phù hợp dùng hằng ngày, thiết kế đơn giản, \
    được nhiều khách yêu thích, sản xuất tại Việt Nam, đóng gói cẩn thận, thích hợp làm quà tặng, \
    an toàn cho cả gia đình, màu sắc có thể khác ảnh một chút, để nơi khô ráo, mẫu mới của năm nay";
const POLICIES: &str = "Đổi trả, Bảo hành, Giao hàng, Thanh toán, Bảo quản, Khuyến mãi, Chọn size";
const RULES: &str = "khách được đổi hàng trong 7 ngày, sản phẩm phải còn nguyên tem, \
    phí vận chuyển do người mua trả, shop hoàn tiền qua chuyển khoản, bảo hành 12 tháng với lỗi kỹ thuật, \
    vui lòng quay video khi mở hộp, không áp dụng cho hàng giảm giá, liên hệ nhân viên để được hỗ trợ";

/// `count` products of `variants_each` variants, at most 32. Each has a code and a description of full length.
pub fn products(count: usize, variants_each: usize) -> Vec<Arc<Product>> {
    let mut rng = Rng::with_seed(14);
    (1..=count).map(|number| Arc::new(product(&mut rng, number, variants_each))).collect()
}

pub const PAGES_PER_DOCUMENT: usize = 20;

/// How many documents give a shop one page for each 100 variants.
pub fn documents_for(variants: usize) -> usize {
    variants.div_ceil(100 * PAGES_PER_DOCUMENT)
}

/// One Markdown document of so many pages.
pub fn handbook(pages: usize) -> String {
    let mut rng = Rng::with_seed(15);
    let section = |_| {
        let (_, _, kinds, _) = DEPARTMENTS[rng.usize(..DEPARTMENTS.len())];
        let heading = format!("{}: {}", pick(&mut rng, POLICIES), pick(&mut rng, kinds));
        let text = prose(&mut rng, &[RULES, PRAISE], PAGE_CHARS / SECTIONS_PER_PAGE);
        format!("## {heading}\n\n{text}\n\n")
    };
    (0..pages * SECTIONS_PER_PAGE).map(section).collect()
}

fn product(rng: &mut Rng, number: usize, variants: usize) -> Product {
    let (category, prefix, kinds, traits) = DEPARTMENTS[rng.usize(..DEPARTMENTS.len())];
    let code = format!("{prefix}{number:06}");
    let brand: String = (0..3).map(|_| pick(rng, BRAND_PARTS)).collect();
    let (kind, first, second) = (pick(rng, kinds), pick(rng, traits), pick(rng, traits));
    let price = Some(Dong(rng.u64(20..900) * 1000));
    let first_colour = rng.usize(..COLOURS.len());
    let variant = |at: usize| {
        let colour = (first_colour + at / SIZES.len()) % COLOURS.len();
        let size = SIZES[at % SIZES.len()];
        let (name, code) = match variants {
            1 => (String::new(), code.clone()),
            _ => (format!("{} / {size}", COLOURS[colour]), format!("{code}-M{colour}-{size}")),
        };
        let stock = Stock::Counted(rng.u32(..50));
        Variant {
            shared_stock: None,
            id: ProductId(code.clone()),
            name,
            code: Some(code),
            price,
            stock,
            picture: None,
        }
    };
    Product {
        variants: (0..variants).map(variant).collect(),
        id: ProductId(code.clone()),
        // The number keeps names apart, as a model's number does.
        name: format!("{kind} {first} {second} {} {number}", brand.to_uppercase()),
        code: Some(code),
        category: Some(category.to_owned()),
        description: Some(prose(rng, &[PRAISE, traits], Product::MAX_DESCRIPTION_CHARS)),
        ..Product::default()
    }
}

/// Phrases from the lists, up to `chars` characters.
fn prose(rng: &mut Rng, lists: &[&'static str], chars: usize) -> String {
    let mut text = String::new();
    loop {
        let list = lists[rng.usize(..lists.len())];
        let phrase = pick(rng, list);
        if text.chars().count() + phrase.chars().count() + 1 > chars {
            return text.trim_end().to_owned();
        }
        text.extend([phrase, if rng.bool() { ", " } else { ". " }]);
    }
}

fn pick(rng: &mut Rng, list: &'static str) -> &'static str {
    let at = rng.usize(..list.split(", ").count());
    list.split(", ").nth(at).expect("it is within the count")
}
