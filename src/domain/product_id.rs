use std::{borrow::Borrow, fmt};

use serde::{Deserialize, Serialize};

/// Names a product or a variant in orders, stock counts and sold-out switches.
///
/// It is the source's own code where there is one, and otherwise the name, so it does not depend on the order of
/// rows, on prices or on what else is sold.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ProductId(pub String);

impl ProductId {
    /// The id of a variant that has no code.
    pub fn of_variant(&self, name: &str) -> Self {
        if name.is_empty() { self.clone() } else { Self(format!("{self} / {name}")) }
    }
}

impl Borrow<str> for ProductId {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for ProductId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
