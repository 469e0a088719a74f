//! Finding the one product and variant that an order names. `search` is for looser words.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use super::{Catalogue, Offer, Product, spelling};
use crate::domain::{OrderNumber, ProductId, Refusal};

/// How many words at the end of a name may be its variant, as in "áo thun xanh lá size M".
const MAX_VARIANT_WORDS: usize = 12;

#[derive(Debug, Default)]
pub(super) struct Lookup {
    by_id: HashMap<ProductId, Place>,
    /// From the key of each name and code.
    by_name: HashMap<String, Vec<Place>>,
    /// The codes, and words of names, that could be taken for an order's number.
    like_order_numbers: HashSet<OrderNumber>,
}

/// A product, or one of its variants.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Place {
    product: u32,
    variant: Option<u32>,
}

/// A product, with a variant if the name or id was of one.
pub type Found<'a> = (&'a Product, Option<Offer<'a>>);

impl Lookup {
    pub fn new(products: &[Arc<Product>]) -> Self {
        let mut lookup = Self::default();
        for (product, place) in products.iter().zip(0..) {
            let variants = (0..product.variants.len() as u32).map(Some);
            for variant in [None].into_iter().chain(variants) {
                let place = Place { product: place, variant };
                let offer = variant.map(|at| product.offer(at as usize));
                let id = offer.map_or(&product.id, |offer| &offer.variant.id);
                lookup.by_id.insert(id.clone(), place);
                names_of((product, offer)).for_each(|name| lookup.add_name(name, place));
            }
        }
        lookup
    }

    fn add_name(&mut self, name: &str, place: Place) {
        let places = self.by_name.entry(spelling::key(name)).or_insert_with(|| vec![place]);
        if places.last() != Some(&place) {
            places.push(place);
        }
        let words = name.split([' ', ',', ':', '(', ')', '[', ']']);
        self.like_order_numbers.extend(words.filter_map(|word| word.parse::<OrderNumber>().ok()));
    }
}

impl Catalogue {
    pub fn by_id(&self, id: &str) -> Option<Found<'_>> {
        self.lookup.by_id.get(id).map(|&place| self.at(place))
    }

    /// The variant with this id.
    pub fn offer(&self, id: &str) -> Option<Offer<'_>> {
        self.by_id(id)?.1
    }

    /// Whether this is a product's code, or a word of its name.
    pub fn has_code(&self, code: &OrderNumber) -> bool {
        self.lookup.like_order_numbers.contains(code)
    }

    /// The one product that goes by this name or code. The name may end in a variant's.
    pub fn product_called(&self, name: &str) -> Result<Found<'_>, Refusal> {
        let found = self.called(name);
        match found[..] {
            [one] => Ok(one),
            [] => self.ending_in_a_variant(name).ok_or_else(|| self.not_found(name)),
            // A code that several of one product's variants have, so the variant is still to be chosen.
            [first, ..] if found.iter().all(|(product, _)| product.id == first.0.id) => {
                Ok((first.0, None))
            }
            _ => Err(Refusal::SeveralOnMenu {
                asked: name.to_owned(),
                choices: found.iter().map(|(product, _)| product.name_and_code()).collect(),
            }),
        }
    }

    /// The variant that an order's line names.
    pub fn offer_called(&self, name: &str, variant: Option<&str>) -> Result<Offer<'_>, Refusal> {
        let (product, offer) = self.product_called(name)?;
        let offer = match (variant, offer) {
            (Some(asked), _) => variant_called(product, asked),
            (None, None) if product.variants.len() == 1 => Some(product.offer(0)),
            (None, offer) => offer,
        };
        offer.ok_or_else(|| Refusal::VariantNeeded {
            product: product.name.clone(),
            choices: product.variant_names().map(str::to_owned).collect(),
        })
    }

    fn called(&self, name: &str) -> Vec<Found<'_>> {
        let places = self.lookup.by_name.get(&spelling::key(name)).map_or(&[][..], Vec::as_slice);
        spelling::called(places.iter().map(|&place| self.at(place)), name, |&found| names_of(found))
    }

    fn ending_in_a_variant(&self, name: &str) -> Option<Found<'_>> {
        name.rmatch_indices(' ').take(MAX_VARIANT_WORDS).find_map(|(at, _)| {
            let [(product, _)] = self.called(&name[..at])[..] else { return None };
            Some((product, Some(variant_called(product, &name[at..])?)))
        })
    }

    fn not_found(&self, name: &str) -> Refusal {
        if self.lacks_imports {
            return Refusal::ProductsUnread;
        }
        let similar = self.search(name).products.into_iter().map(Product::name_and_code).collect();
        Refusal::NotOnMenu { asked: name.to_owned(), similar }
    }

    fn at(&self, Place { product, variant }: Place) -> Found<'_> {
        let product = &*self.products[product as usize];
        (product, variant.map(|at| product.offer(at as usize)))
    }
}

/// What a product goes by, or for a variant its code.
fn names_of((product, offer): Found<'_>) -> impl Iterator<Item = &str> {
    let (name, also, code) = match offer {
        Some(offer) => (None, &[][..], &offer.variant.code),
        None => (Some(&product.name), &product.also[..], &product.code),
    };
    name.into_iter().chain(also).chain(code).map(String::as_str)
}

fn variant_called<'a>(product: &'a Product, asked: &str) -> Option<Offer<'a>> {
    let only = |found: Vec<Offer<'a>>| if let [one] = found[..] { Some(one) } else { None };
    let offers = || product.offers();
    let as_written = |it: &Offer<'a>| [&it.variant.name].into_iter().chain(&it.variant.code);
    let in_any_order =
        |it: &Offer| Some(spelling::values(&it.variant.name)).filter(|it| !it.is_empty());
    only(spelling::called(offers(), asked, as_written))
        .or_else(|| only(spelling::called(offers(), &spelling::values(asked), in_any_order)))
}
