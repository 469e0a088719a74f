//! What the shop sells and what its documents say, in memory, and finding things in both.

mod picture;
mod product;

pub use self::{
    picture::Picture,
    product::{Product, Stock, Variant},
};
