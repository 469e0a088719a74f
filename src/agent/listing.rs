//! What the prompt says of products, options and delivery zones. Stock is left out, since it would break the cache.

use std::fmt::Write;

use crate::{
    catalogue::{Offer, OptionGroup, Product},
    config::Profile,
    domain::Dong,
};

pub fn describe(profile: &Profile) -> String {
    let (catalogue, mut text) = (&profile.catalogue, String::new());
    let mut section = |lead: &str, tag: &str, lines: Vec<String>| {
        if !lines.is_empty() {
            let _ = write!(text, "\n{lead}<{tag}>\n{}\n</{tag}>", lines.join("\n"));
        }
    };
    section("", "menu", catalogue.listed().iter().map(|it| product(it)).collect());
    section(
        "An option's price is added for each unit. A note is never priced, so anything listed here goes in options:\n",
        "options",
        catalogue.options.groups().iter().map(option_group).collect(),
    );
    section(
        "The shop delivers only to these zones. Ask if an address does not show which it is in:\n",
        "delivery_zones",
        profile.delivery_zones.iter().map(|(zone, fee)| format!("{zone}: {}", fee.0)).collect(),
    );
    section("", "categories", catalogue.categories().to_vec());
    if catalogue.has_unlisted() {
        text.push_str("\nThe shop sells products that are not listed here. Only search_shop gives their prices and stock.");
    }
    if !catalogue.passages().is_empty() {
        text.push_str("\nThe shop has documents, which search_shop finds passages of.");
    }
    text
}

/// `trà sữa: M 30.000đ; L 38.000đ (also: milk tea) (options: topping)`.
fn product(product: &Product) -> String {
    let price = |offer: Offer| format!("{} {}", offer.variant.name, offer.price_words());
    let prices: Vec<_> = product.offers().map(price).collect();
    let mut line = format!("{}: {}", product.name, prices.join("; ").trim_start());
    let code = Vec::from_iter(product.whole_code().map(str::to_owned));
    for (label, words) in [("code", &code), ("also", &product.also), ("options", &product.options)]
    {
        if !words.is_empty() {
            let _ = write!(line, " ({label}: {})", words.join(", "));
        }
    }
    line + if product.main_picture().is_some() { " (picture)" } else { "" }
}

/// `topping (at most 3): trân châu +5.000đ; pudding +7.000đ`.
fn option_group(OptionGroup { name, choices, least, most }: &OptionGroup) -> String {
    let limits = match (least, most) {
        (0, None) => String::new(),
        (0, Some(most)) => format!(" (at most {most})"),
        (least, None) => format!(" (at least {least})"),
        (least, Some(most)) => format!(" ({least} to {most})"),
    };
    let choices = choices.iter().map(|choice| match choice.price {
        Dong(0) => choice.label.clone(),
        price => format!("{} +{price}", choice.label),
    });
    format!("{name}{limits}: {}", choices.collect::<Vec<_>>().join("; "))
}
