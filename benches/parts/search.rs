//! Building the search index and searching it, for a large shop and for one ten times as large.

use std::{hint::black_box, time::Duration};

use shopbot::catalogue::{documents::read_document, search::Index};

use crate::common::{
    catalogue::{PAGES_PER_DOCUMENT, documents_for, handbook, products},
    measure::{mebibytes, median, milliseconds},
    table::{self, Figures, figures},
};

const VARIANTS: usize = 20_000;
const RUNS: usize = 21;
const MESSAGES: [&str; 9] = [
    "ok cảm ơn shop",
    "áo thun nam cổ tròn màu đen size M còn không shop",
    "co kcn cho da dau ko",
    "tai nghe blutooth khong day bn tien",
    "mã tt-000123 còn hàng không",
    "cho mình 2 áo sơ mi trắng, 1 quần jean nữ, 1 bình giữ nhiệt inox với 3 gói cà phê rang xay",
    "mua rồi có đổi trả được không, phí ship bao nhiêu",
    "giao tới 12 Nguyễn Trãi, phường Bến Thành, sđt 0901234567",
    "dứa",
];
const LONGEST_QUERY_CHARS: usize = 20_000;

pub fn run() {
    for (title, variants_each) in [("Search: single products", 1), ("Search: 8 variants each", 8)] {
        table::by_size(title, "variants", VARIANTS, |variants| measure(variants, variants_each));
    }
}

fn measure(variants: usize, variants_each: usize) -> Figures {
    let products = products(variants.div_ceil(variants_each), variants_each);
    let documents = documents_for(variants);
    let document = handbook(PAGES_PER_DOCUMENT);
    let read_all = || {
        let read = |_| read_document("so-tay.md", document.as_bytes()).unwrap();
        (0..documents).flat_map(read).collect::<Vec<_>>()
    };
    let passages = read_all();
    let build = || Index::new(&products, &passages);
    let mut index = Index::default();
    let memory = allocation_counter::measure(|| index = build());

    let search = |query: &str| median(RUNS, || drop(black_box(index.search(query))));
    let mut times = MESSAGES.map(search);
    times.sort();
    // The commonest words of the index, words to correct, and one endless word.
    let names: String = products.iter().take(20).map(|it| format!("{} ", it.name)).collect();
    let description = products[0].description.as_deref().unwrap_or_default();
    let awkward = [&names, description, "lamikk vennra sentoss ", "0 1 ", "ế"]
        .map(|piece| search(&piece.chars().cycle().take(LONGEST_QUERY_CHARS).collect::<String>()));
    let filter = |query| median(RUNS, || drop(black_box(index.filter(query))));
    let slowest = |times: &[Duration]| milliseconds(*times.iter().max().unwrap());
    figures([
        ("Pages of documents", (documents * PAGES_PER_DOCUMENT).to_string()),
        ("Reading the documents", milliseconds(median(3, || drop(read_all())))),
        ("Building the index", milliseconds(median(3, || drop(build())))),
        ("Memory that it keeps", mebibytes(memory.bytes_current as u64)),
        ("Most memory while building", mebibytes(memory.bytes_max)),
        ("A search, median message", milliseconds(times[times.len() / 2])),
        ("A search, slowest message", slowest(&times)),
        ("A search, slowest of 20,000 characters", slowest(&awkward)),
        ("Staff's filter, slowest", slowest(&["t", "ao th", "tt0001"].map(filter))),
    ])
}
