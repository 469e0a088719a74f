//! What the shop sells and what its documents say, in memory, and finding things in both.

pub mod documents;
mod picture;
mod product;
pub mod search;

pub use self::{
    picture::Picture,
    product::{Product, Stock, Variant},
};
