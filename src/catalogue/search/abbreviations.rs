//! Short forms and other spellings of what shops sell. Both a query and the index are spelled out.

use std::{collections::HashMap, sync::LazyLock};

use super::words::{self, Word};

/// The usual spelling, and single words that stand for it. None has another common meaning in a chat.
const SHORT_FORMS: &[(&str, &str)] = &[
    ("cà phê", "cf cfe cafe café cafê caphe coffee coffe kafe cphe"),
    ("cà phê sữa", "cfs"),
    ("cà phê sữa đá", "cfsd cfsđ"),
    ("trà sữa", "ts tsua tsữa milktea"),
    ("trà sữa trân châu", "tstc"),
    ("trân châu", "tc tchau"),
    ("trân châu đường đen", "tcdd tcđđ"),
    ("sinh tố", "sto smoothie"),
    ("sữa chua", "sc yaourt yogurt"),
    ("sô cô la", "socola sôcôla chocolate chocolat choco scl"),
    ("ô long", "oolong olong ôlong"),
    ("phô mai", "phomai phômai cheese pmai"),
    ("bánh mì", "bm bmi bmì"),
    ("bánh tráng trộn", "btt"),
    ("mì", "mỳ"),
    ("sinh nhật", "snhat"),
    ("sữa rửa mặt", "srm"),
    ("kem chống nắng", "kcn sunscreen"),
    ("nước tẩy trang", "ntt"),
    ("nước hoa hồng", "nhh"),
    ("tẩy da chết", "tdc"),
    ("tẩy tế bào chết", "ttbc"),
    ("dung dịch vệ sinh", "ddvs"),
    ("băng vệ sinh", "bvs"),
    ("mặt nạ", "mask"),
    ("vitamin", "vtm"),
    ("thực phẩm chức năng", "tpcn"),
    ("áo thun", "tshirt tee"),
    ("sơ mi", "somi sơmi smi"),
    ("jean", "jeans jin"),
    ("short", "shorts sooc soóc"),
    ("sandal", "sandals"),
    ("sneaker", "sneakers"),
    ("ba lô", "balo balô"),
    ("size", "sz"),
    ("điện thoại", "dt đt dthoai đthoại"),
    ("iphone", "ip"),
    ("samsung", "ss"),
    ("pro max", "promax prm"),
    ("sạc dự phòng", "sdp"),
    ("bluetooth", "blt"),
    ("nồi chiên không dầu", "nckd"),
];

static MEANINGS: LazyLock<HashMap<Word, Vec<Word>>> = LazyLock::new(|| {
    let meanings = SHORT_FORMS.iter().flat_map(|(full, forms)| {
        words::split(forms).into_iter().map(|form| (form, words::split(full)))
    });
    meanings.collect()
});

/// The words that `word` stands for, or else itself.
pub fn spell_out(word: &Word) -> &[Word] {
    MEANINGS.get(word).map_or(std::slice::from_ref(word), Vec::as_slice)
}
