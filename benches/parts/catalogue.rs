//! A running bot with a large catalogue and its documents: start-up, a product question and the console.

use std::sync::Arc;

use shopbot::catalogue::Product;

use crate::{
    common::{
        catalogue::{PAGES_PER_DOCUMENT, documents_for, handbook, products},
        holds::Holds,
        load::{self, median_wait},
        measure::{mebibytes, median, milliseconds, peak_memory, timed},
        table::{self, Figures, figures},
    },
    support::{Marker, Reply, World, until},
};

const RUNS: usize = 11;

pub fn run() {
    for (title, variants_each) in
        [("Catalogue: single products", 1), ("Catalogue: 8 variants each", 8)]
    {
        table::by_size(title, "variants", 20_000, |variants| measure(variants, variants_each));
    }
    table::by_size("Catalogue: typed in the console", "variants", 20_000, measure_own_menu);
}

/// The owner's pages, with products of 8 variants in the profile itself.
fn measure_own_menu(variants: usize) -> Figures {
    let sizes = Vec::from_iter((1..=8).map(|size| format!("{size} = 99000"))).join(", ");
    let menu = (0..variants / 8).map(|at| format!("'áo {at}'.variants = {{ {sizes} }}\n"));
    let file = format!("name = 'Áo'\n[menu]\n{}", String::from_iter(menu));
    let world = load::unlimited().file("shop.toml", file).start();
    let (owner, holds) = (world.owner(), Holds::watch(&world));
    let page = |path: &str| milliseconds(median(RUNS, || drop(owner.page(path))));
    let pages = ["products", "products?q=ao+7", "products/edit?name=%C3%A1o+7", "fees", "history"]
        .map(|path| (format!("`/console/shop/{path}`"), page(&format!("/console/shop/{path}"))));
    let mut names = (0..).map(|at| format!("mũ {at}"));
    let save = median(RUNS, || {
        let form = [("name", &*names.next().unwrap()), ("label.0", ""), ("price.0", "50k")];
        assert_eq!(owner.post("/console/shop/products/edit", &form).status, 303);
    });
    [pages.into(), figures([("Saving a product", milliseconds(save))]), holds.figures(&world)]
        .concat()
}

fn measure(variants: usize, variants_each: usize) -> Figures {
    let products = products(variants.div_ceil(variants_each), variants_each);
    let mut world = load::unlimited().file("products.csv", csv(&products, 50));
    let names = Vec::from_iter((0..documents_for(variants)).map(|number| format!("{number}.md")));
    names.iter().for_each(|name| world.write(name, handbook(PAGES_PER_DOCUMENT)));
    world.write(
        "shop.toml",
        format!("name = 'Áo'\ndocuments = {names:?}\nproducts.file = 'products.csv'"),
    );
    let (_, start_up) = timed(|| world.start_bot());
    let memory = || mebibytes(peak_memory(world.bots[0].process.id()).unwrap());
    let (memory_at_start, holds) = (memory(), Holds::watch(&world));

    // Read back whole, a search's result would take several messages.
    world.model.script(|turn| {
        let has_stock = turn.calls().iter().any(|call| call.result.contains(" left"));
        Reply::text(&format!("{} {has_stock}", Marker::all_in(&turn.question())[0]))
    });
    let wait = median_wait(&world, RUNS, "true", |run| {
        let name = &products[run * products.len() / (RUNS + 1)].name;
        (load::customer(&world, run), format!("{name} còn không shop, có đổi trả được không"))
    });
    let turns = world.model.turns();
    let longest = turns.iter().map(|turn| turn.request.to_string().chars().count()).max();

    let (owner, recounted) = (world.owner(), csv(&products, 49));
    let page = |path: &str| milliseconds(median(RUNS, || drop(owner.page(path))));
    let pages = [
        "menu",
        "menu?q=ao",
        "menu?off=true",
        "menu/suggestions?q=ao+th",
        "orders/new",
        "shop/products",
    ]
    .map(|path| (format!("`/console/{path}`"), page(&format!("/console/{path}"))));
    let (_, reload) = timed(|| {
        world.write("products.csv", recounted);
        until("the new counts", || owner.page("/console/menu").contains("49 left"));
    });

    let whole = figures([
        ("Start, to ready", milliseconds(start_up)),
        ("Peak memory by then", memory_at_start),
        ("An answer to a product question", milliseconds(wait)),
        ("Characters in the longest request", longest.unwrap().to_string()),
        ("From saving new counts to their use", milliseconds(reload)),
        (
            "Whether the cached prompt outlasts them",
            keeps_prompt(&world, &turns[0].request).to_string(),
        ),
    ]);
    [whole, pages.into(), holds.figures(&world)].concat()
}

fn keeps_prompt(world: &World, earlier: &serde_json::Value) -> bool {
    world.messenger("7001").ask("hello");
    ["system", "tools"].iter().all(|part| world.model.last().request[part] == earlier[part])
}

/// A row for each variant, all with this `stock`.
fn csv(products: &[Arc<Product>], stock: u32) -> Vec<u8> {
    let mut file = csv::Writer::from_writer(Vec::new());
    file.write_record([
        "Handle",
        "Mã hàng",
        "Tên hàng",
        "Nhóm hàng",
        "Mô tả",
        "Phân loại",
        "Giá bán",
        "Tồn kho",
    ])
    .unwrap();
    for offer in products.iter().flat_map(|product| product.offers()) {
        let (product, variant) = (offer.product, offer.variant);
        let (code, price) = (&variant.id.0, variant.price.map(|price| price.0));
        let (category, description) = (&product.category, &product.description);
        file.serialize((
            &product.id.0,
            code,
            &product.name,
            category,
            description,
            &variant.name,
            price,
            stock,
        ))
        .unwrap();
    }
    file.into_inner().unwrap()
}
