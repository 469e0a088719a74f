//! What can be added to a product or chosen for it: toppings, sugar, ice.

use std::{collections::HashSet, sync::Arc};

use indexmap::IndexSet;

use super::{Product, spelling};
use crate::domain::{Dong, Refusal};

/// The most options of one group on one unit, where the shop file sets no limit.
const DEFAULT_MOST: usize = 10;

#[derive(Clone, Debug, Default)]
pub struct Options(Vec<OptionGroup>);

#[derive(Clone, Debug)]
pub struct OptionGroup {
    pub name: String,
    pub choices: Vec<Choice>,
    pub least: usize,
    pub most: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub name: String,
    /// What an order calls it. That starts with the group's name if its own would not be clear, as in `đá 50%`.
    pub label: String,
    /// For each unit of the item.
    pub price: Dong,
}

impl Choice {
    pub fn new(name: String, price: Dong) -> Self {
        Self { label: name.clone(), name, price }
    }
}

impl Options {
    /// Labels each choice so that it names no other choice of a product that offers it.
    pub fn new(groups: &[OptionGroup], products: &[Arc<Product>]) -> Self {
        // Many products list the same groups, so each list is resolved once.
        let lists: HashSet<_> = products.iter().map(|product| &product.options).collect();
        let offered_together: Vec<Vec<_>> =
            lists.into_iter().map(|names| groups_named(groups, names).collect()).collect();
        let mut labelled = groups.to_vec();
        for group in &mut labelled {
            let is_this_group = |other: &&OptionGroup| other.name == group.name;
            let other_choices: HashSet<_> = (offered_together.iter())
                .filter(|list| list.iter().any(is_this_group))
                .flatten()
                .filter(|other| !is_this_group(other))
                .flat_map(|other| &other.choices)
                .map(|choice| choice.name.to_lowercase())
                .collect();
            for Choice { name, label, .. } in &mut group.choices {
                let is_clear = name.contains(char::is_alphabetic)
                    && !other_choices.contains(&name.to_lowercase());
                *label = if is_clear { name.clone() } else { format!("{} {name}", group.name) };
            }
        }
        Self(labelled)
    }

    pub fn groups(&self) -> &[OptionGroup] {
        &self.0
    }

    /// The labels of all choices, each once.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        let choices = self.0.iter().flat_map(|group| &group.choices);
        IndexSet::<_>::from_iter(choices.map(|choice| &*choice.label)).into_iter()
    }

    /// The groups that `product` offers.
    pub fn of<'a>(&'a self, product: &Product) -> impl Iterator<Item = &'a OptionGroup> {
        groups_named(&self.0, &product.options)
    }

    /// The choices that `asked` names, in the menu's order. One that is named twice is a double portion.
    pub fn choose(&self, product: &Product, asked: &[String]) -> Result<Vec<&Choice>, Refusal> {
        let groups: Vec<_> = self.of(product).collect();
        let offered =
            groups.iter().flat_map(|&group| group.choices.iter().map(move |it| (group, it)));
        let offered: Vec<_> = offered.enumerate().collect();
        let mut chosen = Vec::new();
        for name in asked {
            let found = spelling::called(offered.iter().copied(), name, |(_, (group, choice))| {
                let (group, name) = (&group.name, &choice.name);
                [name.clone(), format!("{group} {name}"), format!("{name} {group}")]
            });
            let [one] = found[..] else {
                return Err(Refusal::UnknownOption {
                    product: product.name.clone(),
                    asked: name.clone(),
                    choices: groups.iter().flat_map(|group| group.labels()).collect(),
                });
            };
            chosen.push(one);
        }
        for group in groups {
            let count = chosen.iter().filter(|(_, (of, _))| of.name == group.name).count();
            let (least, most) = (group.least, group.most.unwrap_or(DEFAULT_MOST.max(group.least)));
            if !(least..=most).contains(&count) {
                let (product, choices) = (product.name.clone(), group.labels().collect());
                return Err(Refusal::OptionCount { product, least, most, choices });
            }
        }
        chosen.sort_by_key(|(place, _)| *place);
        Ok(chosen.into_iter().map(|(_, (_, choice))| choice).collect())
    }
}

impl OptionGroup {
    fn labels(&self) -> impl Iterator<Item = String> {
        self.choices.iter().map(|choice| choice.label.clone())
    }
}

/// The groups that `names` name, in that order and each once. An unknown name is left out.
fn groups_named<'a>(
    groups: &'a [OptionGroup],
    names: &[String],
) -> impl Iterator<Item = &'a OptionGroup> {
    let called = |name: &String| spelling::called(groups.iter(), name, |it| [&it.name]).pop();
    let mut seen = HashSet::new();
    names.iter().filter_map(called).filter(move |&group| seen.insert(&group.name))
}
