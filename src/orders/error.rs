//! Why orders cannot be read.

use crate::{config::FileError, store::StoreError};

/// Goes to the process log, so it never quotes a cell, an address or a secret.
#[derive(Debug, thiserror::Error)]
pub enum OrdersError {
    #[error(transparent)]
    File(#[from] FileError),
    /// The owner must mend the shop file or the environment.
    #[error("{0}")]
    Setup(String),
    /// A server failed, which says nothing about any order.
    #[error("{0}")]
    Unavailable(String),
    #[error("cannot read the uploaded orders: {0}")]
    Upload(StoreError),
    #[error(transparent)]
    Book(#[from] StoreError),
}
