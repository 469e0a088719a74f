//! What the shop sells and what its documents say, in memory, and finding things in both.
//!
//! It is built whole and never changed. `products` reads the outside sources, and what is left in stock is in Redis.

pub mod documents;
mod lookup;
mod notes;
mod options;
mod picture;
mod product;
pub mod search;
pub mod spelling;

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use self::{
    lookup::Lookup,
    search::{Hits, Index},
};
use crate::domain::text::shorten;

pub use self::{
    documents::Passage,
    options::{Choice, OptionGroup, Options},
    picture::Picture,
    product::{Offer, Product, Stock, Variant},
};

/// The most that products may take of the prompt. More are searched instead.
const MAX_LISTED_CHARS: usize = 8000;
/// How many characters a price and its punctuation take in the prompt.
const CHARS_FOR_A_PRICE: usize = 12;
const MAX_CATEGORIES: usize = 30;
const MAX_CATEGORY_CHARS: usize = 40;

#[derive(Debug, Default)]
pub struct Catalogue {
    /// Those of the shop file's menu, and then the imported ones.
    products: Vec<Arc<Product>>,
    on_menu: usize,
    listed: usize,
    categories: Vec<String>,
    has_pictures: bool,
    has_counts: bool,
    pub options: Options,
    passages: Arc<[Passage]>,
    /// The shop has a source of products that could not be read yet.
    pub lacks_imports: bool,
    lookup: Lookup,
    index: Index,
}

pub struct SearchResults<'a> {
    pub products: Vec<&'a Product>,
    pub passages: Vec<&'a Passage>,
}

impl SearchResults<'_> {
    pub fn is_empty(&self) -> bool {
        self.products.is_empty() && self.passages.is_empty()
    }
}

impl Catalogue {
    /// A catalogue of the shop file's menu and documents, without imported products.
    pub fn new(menu: Vec<Product>, groups: Vec<OptionGroup>, passages: Vec<Passage>) -> Self {
        let menu: Vec<_> = menu.into_iter().map(Arc::new).collect();
        Self::indexed(menu.len(), menu, &groups, passages.into())
    }

    /// A copy with `imports` in place of any earlier ones. `None` stands for a source that has not been read.
    /// The menu prevails over an imported product with the same name or id.
    pub fn with_imports(&self, imports: Option<&[Arc<Product>]>) -> Self {
        let menu = self.menu();
        let names: HashSet<_> = menu.iter().map(|product| product.name.to_lowercase()).collect();
        let ids: HashSet<_> = menu.iter().flat_map(|product| product.ids()).collect();
        let is_new = |product: &&Arc<Product>| {
            !names.contains(&product.name.to_lowercase())
                && product.ids().all(|id| !ids.contains(id))
        };
        let products = menu.iter().chain(imports.into_iter().flatten().filter(is_new)).cloned();
        let joined = Self::indexed(
            menu.len(),
            products.collect(),
            self.options.groups(),
            self.passages.clone(),
        );
        Self { lacks_imports: imports.is_none(), ..joined }
    }

    fn indexed(
        on_menu: usize,
        products: Vec<Arc<Product>>,
        groups: &[OptionGroup],
        passages: Arc<[Passage]>,
    ) -> Self {
        let fits = |&count: &usize| chars_to_list(&products[..count]) <= MAX_LISTED_CHARS;
        let listed = [products.len(), on_menu].into_iter().find(fits).unwrap_or(0);
        let has_counts =
            products.iter().flat_map(|product| product.offers()).any(|it| it.is_counted());
        Self {
            categories: largest_categories(&products[listed..]),
            has_pictures: products.iter().any(|product| product.main_picture().is_some()),
            has_counts,
            options: Options::new(groups, &products),
            lookup: Lookup::new(&products),
            index: Index::new(&products, &passages),
            lacks_imports: false,
            products,
            on_menu,
            listed,
            passages,
        }
    }

    pub fn products(&self) -> &[Arc<Product>] {
        &self.products
    }

    /// The products of the shop file.
    pub fn menu(&self) -> &[Arc<Product>] {
        &self.products[..self.on_menu]
    }

    pub fn imports(&self) -> &[Arc<Product>] {
        &self.products[self.on_menu..]
    }

    /// The products that the prompt lists: all, or the menu, or none, whichever fits.
    pub fn listed(&self) -> &[Arc<Product>] {
        &self.products[..self.listed]
    }

    pub fn has_unlisted(&self) -> bool {
        self.listed < self.products.len() || self.lacks_imports
    }

    /// The largest categories of the products that are not listed, in alphabetical order.
    pub fn categories(&self) -> &[String] {
        &self.categories
    }

    pub fn passages(&self) -> &[Passage] {
        &self.passages
    }

    pub fn has_pictures(&self) -> bool {
        self.has_pictures
    }

    /// Whether the stock of any variant is counted.
    pub fn has_counts(&self) -> bool {
        self.has_counts
    }

    pub fn has_products(&self) -> bool {
        !self.products.is_empty() || self.lacks_imports
    }

    /// Whether it holds anything that the prompt does not: more products, their descriptions, or documents.
    pub fn is_searched(&self) -> bool {
        self.has_unlisted()
            || !self.passages.is_empty()
            || !self.imports().is_empty()
            || self.listed().iter().any(|product| product.description.is_some())
    }

    /// The few that best fit a customer's words.
    pub fn search(&self, query: &str) -> SearchResults<'_> {
        let Hits { products, passages } = self.index.search(query);
        SearchResults {
            products: products.into_iter().map(|place| &*self.products[place]).collect(),
            passages: passages.into_iter().map(|place| &self.passages[place]).collect(),
        }
    }

    /// Every product that has all of these words, or with no words every product.
    pub fn filter(&self, words: &str) -> Vec<&Product> {
        if words.trim().is_empty() {
            return self.products.iter().map(|product| &**product).collect();
        }
        self.index.filter(words).into_iter().map(|place| &*self.products[place]).collect()
    }
}

fn chars_to_list(products: &[Arc<Product>]) -> usize {
    let chars = |text: &String| text.chars().count() + 2;
    let of_product = |it: &Arc<Product>| {
        let names = [&it.name].into_iter().chain(&it.also).chain(&it.options).chain(&it.code);
        let variants = it.variants.iter().map(|variant| chars(&variant.name) + CHARS_FOR_A_PRICE);
        names.map(chars).chain(variants).sum::<usize>() + CHARS_FOR_A_PRICE
    };
    products.iter().map(of_product).sum()
}

fn largest_categories(products: &[Arc<Product>]) -> Vec<String> {
    let mut sizes = BTreeMap::<_, usize>::new();
    for category in products.iter().filter_map(|product| product.category.as_ref()) {
        *sizes.entry(category).or_default() += 1;
    }
    let mut largest = Vec::from_iter(sizes);
    largest.sort_by_key(|&(_, size)| Reverse(size));
    largest.truncate(MAX_CATEGORIES);
    largest.sort();
    largest.into_iter().map(|(name, _)| shorten(name, MAX_CATEGORY_CHARS)).collect()
}
