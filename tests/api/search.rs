//! Finding products and passages by what customers and staff type.

#[path = "../../benches/common/catalogue.rs"]
#[allow(dead_code, reason = "the benchmark uses the rest")]
mod generated;

use std::sync::Arc;

use shopbot::catalogue::{
    Product, Variant,
    documents::{Passage, read_document},
    search::{Hits, Index},
};

/// Code, name, other name, category, variants and description.
const PRODUCTS: &str = "\
ST01|Sinh tố dừa||Đồ uống||
ST02|Sinh tố dứa||Đồ uống||
ST03|Sinh tố dưa||Đồ uống||
TS01|Trà sữa trân châu||Đồ uống|M,L|
TS02|Trà sữa matcha||Đồ uống|M,L|
TS03|Trà sữa khoai môn||Đồ uống|M,L|
TS04|Trà sữa bạc hà||Đồ uống|M,L|
TS05|Trà sữa socola||Đồ uống|M,L|
TS06|Trà sữa ô long||Đồ uống|M,L|
A2|Cà phê đen|Đen đá|Đồ uống||
1042|Bánh flan|Caramen|Tráng miệng||Làm từ trứng gà và sữa tươi
AT-01|Áo thun cổ tròn||Thời trang|Đen / M,Trắng / L|Giao hàng nhanh, không bai nhão
AT-012|Áo thun cổ tim||Thời trang|Đỏ / M|
AK.7|Áo khoác dù||Thời trang|Đen / M|Mặc ngoài áo thun
V9|Váy hoa bé gái||Thời trang|Đỏ,Vàng|
SP000123|Bàn ăn gỗ sồi||Nội thất||
KCN5|Kem chống nắng Anessa 60ml||Mỹ phẩm||Hợp với người bị mụn ẩn
Q207|Tai nghe AirPods||Phụ kiện||
TH1|Thiệp cảm ơn||Quà tặng||
HH1|Bó hoa hồng||Quà tặng||
HD1|Hòa tan 3 trong 1||Đồ uống||";

const POLICIES: &str = "\
# Đổi trả\nÁo thun và váy được đổi hàng trong 7 ngày, nếu còn nguyên tem.
# Vận chuyển\nNội thành 20.000đ, tỉnh khác 35.000đ.
# Bảng size\n|Size|Cân nặng|\n|-|-|\n|M|45-55kg|\n|L|55-65kg|
# Đến quán\nQuán có chỗ đậu xe hơi và wifi miễn phí.";

struct Shop {
    products: Vec<Arc<Product>>,
    passages: Vec<Passage>,
    index: Index,
}

impl Shop {
    fn new() -> Self {
        let products: Vec<_> = PRODUCTS.lines().map(product).collect();
        let passages = read_document("quy-dinh.md", POLICIES.as_bytes()).unwrap();
        Self { index: Index::new(&products, &passages), products, passages }
    }

    fn names(&self, places: Vec<usize>) -> Vec<&str> {
        places.into_iter().map(|at| self.products[at].name.as_str()).collect()
    }

    fn search(&self, query: &str) -> Vec<&str> {
        self.names(self.index.search(query).products)
    }

    fn filter(&self, query: &str) -> Vec<&str> {
        self.names(self.index.filter(query))
    }

    fn headings(&self, query: &str) -> Vec<&str> {
        let places = self.index.search(query).passages.into_iter();
        places.map(|at| self.passages[at].heading.as_deref().unwrap()).collect()
    }
}

fn product(line: &str) -> Arc<Product> {
    let cells: Vec<_> = line.split('|').map(str::to_owned).collect();
    let [code, name, also, category, variants, description] = cells.try_into().unwrap();
    let variant = |name: &str| Variant {
        name: name.to_owned(),
        code: Some(format!("{code}-{}", name.replace(" / ", "-"))),
        ..Variant::default()
    };
    Arc::new(Product {
        variants: variants.split(',').map(variant).collect(),
        name,
        also: vec![also],
        code: Some(code),
        category: Some(category),
        description: Some(description),
        ..Product::default()
    })
}

#[track_caller]
fn assert_first(cases: &[(&str, &str)]) {
    let shop = Shop::new();
    let first = |query| shop.search(query).first().copied().unwrap_or("nothing");
    let found: Vec<_> = cases.iter().map(|&(query, _)| (query, first(query))).collect();
    let wrong: Vec<_> = found.iter().filter(|case| !cases.contains(case)).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn exact_diacritics_come_first_and_none_find_every_spelling() {
    assert_first(&[
        ("sinh tố dừa", "Sinh tố dừa"),
        ("sinh tố dứa", "Sinh tố dứa"),
        ("SINH TỐ DƯA", "Sinh tố dưa"),
        ("có du\u{31b}\u{301}a không", "Sinh tố dứa"),
        ("hoà tan", "Hòa tan 3 trong 1"),
    ]);
    assert_eq!(Shop::new().search("sinh to dua"), ["Sinh tố dừa", "Sinh tố dứa", "Sinh tố dưa"]);
}

#[test]
fn a_code_is_found_however_it_is_typed() {
    assert_first(&[
        ("at01", "Áo thun cổ tròn"),
        ("còn AT 01 không shop", "Áo thun cổ tròn"),
        ("lấy at.012 nha", "Áo thun cổ tim"),
        ("ak-7 giá sao", "Áo khoác dù"),
        ("at-01-trang-l", "Áo thun cổ tròn"),
        ("sp123 còn ko", "Bàn ăn gỗ sồi"),
        ("mã 1042", "Bánh flan"),
        ("a2", "Cà phê đen"),
        ("mẫu 123 còn ko", "Bàn ăn gỗ sồi"),
        ("q207 còn ko", "Tai nghe AirPods"),
    ]);
    assert_eq!(Shop::new().search("TS03"), ["Trà sữa khoai môn"]);
}

#[test]
fn the_start_of_its_variants_codes_finds_a_product_that_has_no_code() {
    let without_code = |line| Arc::new(Product { code: None, ..(*product(line)).clone() });
    let products = ["QJ012|Quần dài|||S,M|", "QJ01|Quần ngắn|||S,M|"].map(without_code);
    assert_eq!(Index::new(&products, &[]).search("qj01 còn không").products, [1]);
}

#[test]
fn typos_and_abbreviations_are_understood() {
    assert_first(&[
        ("tra sua macha", "Trà sữa matcha"),
        ("anesa con ko", "Kem chống nắng Anessa 60ml"),
        ("ao khaoc", "Áo khoác dù"),
        ("trà sửa khoai môn", "Trà sữa khoai môn"),
        ("aos khoacs", "Áo khoác dù"),
        ("khoaimon", "Trà sữa khoai môn"),
        ("air pods", "Tai nghe AirPods"),
        ("1 ts tc", "Trà sữa trân châu"),
        ("cf bn v", "Cà phê đen"),
        ("co kcn k", "Kem chống nắng Anessa 60ml"),
        ("ts chocolate", "Trà sữa socola"),
    ]);
}

#[test]
fn other_names_categories_variants_and_descriptions_count_for_less_than_the_name() {
    assert_first(&[
        ("caramen", "Bánh flan"),
        ("cho 1 đen đá", "Cà phê đen"),
        ("có món tráng miệng gì", "Bánh flan"),
        ("áo thun đỏ", "Áo thun cổ tim"),
        ("có gì cho mụn ẩn không", "Kem chống nắng Anessa 60ml"),
        ("áo thun", "Áo thun cổ tròn"),
    ]);
}

#[test]
fn words_that_fold_to_chatter_still_find_products() {
    assert_first(&[
        ("ban an", "Bàn ăn gỗ sồi"),
        ("có bàn không bạn", "Bàn ăn gỗ sồi"),
        ("shop co vay ko", "Váy hoa bé gái"),
        ("đồ cho be gai", "Váy hoa bé gái"),
        ("thiệp cảm ơn", "Thiệp cảm ơn"),
        ("mình muốn mua váy đi dự tiệc cưới", "Váy hoa bé gái"),
    ]);
}

#[test]
fn each_product_of_a_list_is_found_though_one_has_many_lookalikes() {
    let shop = Shop::new();
    let found = shop.search("2 trà sữa matcha, 1 trà sữa khoai môn với 1 bó hoa hồng, 1 caramen");
    for name in ["Trà sữa matcha", "Trà sữa khoai môn", "Bó hoa hồng", "Bánh flan"] {
        assert!(found[..4].contains(&name), "{name} is not in {found:?}");
    }
}

#[test]
fn a_message_that_names_nothing_finds_nothing() {
    let shop = Shop::new();
    for message in [
        "",
        "👍",
        "ok cảm ơn shop",
        "da vay thoi cam on ban",
        "đơn 1042 tới đâu rồi",
        "0901 234 567",
        "Hoa, 090 1042 567",
        "12 Hoa Hồng, Phú Nhuận",
        "45 nguyen hue q1",
        "size M còn không",
        "mau den con ko",
        "cho a 2 ly",
        "123",
        "cái đó bao nhiêu tiền",
    ] {
        assert_eq!(shop.index.search(message), Hits::default(), "{message}");
    }
}

#[test]
fn a_policy_question_finds_its_passage_and_no_products() {
    let shop = Shop::new();
    for (question, heading) in [
        ("doi tra the nao", "Đổi trả"),
        ("áo mua rồi không vừa thì sao", "Đổi trả"),
        ("phí ship bao nhiêu", "Vận chuyển"),
        ("1m6 50kg mặc size gì", "Bảng size"),
        ("có chỗ đậu xe không", "Đến quán"),
        ("co wifi ko", "Đến quán"),
    ] {
        assert_eq!(shop.headings(question), [heading], "{question}");
        assert_eq!(shop.search(question), [""; 0], "{question}");
    }
}

#[test]
fn a_product_question_brings_a_passage_only_if_it_also_asks_about_a_policy() {
    let shop = Shop::new();
    assert_eq!(shop.headings("áo thun còn không"), [""; 0]);
    let both = "áo khoác dù có đổi trả được không";
    assert_eq!((shop.search(both)[0], shop.headings(both)), ("Áo khoác dù", vec!["Đổi trả"]));
}

#[test]
fn a_product_is_found_after_a_long_preamble() {
    let message = "dạ shop ơi cho em hỏi với ạ ".repeat(20) + "áo khoác dù còn không";
    assert_eq!(Shop::new().search(&message)[0], "Áo khoác dù");
}

#[test]
fn staff_get_every_product_with_all_of_the_words_or_the_code() {
    let shop = Shop::new();
    assert_eq!(shop.filter("sua tra").len(), 7, "six teas, and a dessert that is made with milk");
    assert_eq!(shop.filter("ao thu"), ["Áo thun cổ tròn", "Áo thun cổ tim", "Áo khoác dù"]);
    assert_eq!(shop.filter("thu ao"), [""; 0], "only the last word may be unfinished");
    assert_eq!(shop.filter("sinh tố dứa")[0], "Sinh tố dứa");
    assert_eq!(shop.filter("socol"), ["Trà sữa socola"]);
    assert_eq!(shop.filter("at 01"), ["Áo thun cổ tròn", "Áo thun cổ tim"]);
    assert_eq!(shop.filter(" ").len(), shop.products.len());
}

/// The cells of each line below the header.
fn rows(tsv: &str) -> impl Iterator<Item = Vec<&str>> {
    tsv.lines().skip(1).map(|line| line.split('\t').collect())
}

/// `padding` comes first, so that it wins every tie.
fn assert_most_questions_find_their_product(padding: impl Fn(usize) -> Vec<Arc<Product>>) {
    let line =
        |row: Vec<&str>| format!("{}|{}||{}|{}|", row[0], row[1], row[2], row[3].replace(';', ","));
    let own: Vec<_> =
        rows(include_str!("search_data/products.tsv")).map(|row| product(&line(row))).collect();
    let products = [padding(own.iter().map(|it| it.variants.len()).sum()), own].concat();
    let index = Index::new(&products, &[]);
    let questions: Vec<_> = rows(include_str!("search_data/questions.tsv")).collect();
    let is_missed = |row: &&Vec<&str>| {
        let found = index.search(row[0]).products;
        !found.iter().any(|&at| products[at].code.as_deref() == Some(row[1]))
    };
    let missed: Vec<_> = questions.iter().filter(is_missed).collect();
    println!("missed {} of {}: {missed:?}", missed.len(), questions.len());
    assert!(missed.len() * 20 <= questions.len(), "over 5% were missed");
}

#[test]
fn the_right_product_is_in_the_first_five_for_95_percent_of_questions() {
    assert_most_questions_find_their_product(|_| Vec::new());
}

#[test]
fn that_holds_among_20_000_variants() {
    assert_most_questions_find_their_product(|own| generated::products(20_000 - own, 1));
}

#[test]
fn an_english_word_of_a_heading_finds_its_passage() {
    let passages = read_document("help.md", b"# Returns\n\nBring it back within 7 days.").unwrap();
    assert_eq!(Index::new(&[], &passages).search("What is your returns policy?").passages, [0]);
}
