//! Why orders cannot be read.

use crate::{config::FileError, domain::Reason, store::StoreError};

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
    Unavailable(Reason),
    #[error("{}", self.reason())]
    Upload(StoreError),
    #[error(transparent)]
    Book(#[from] StoreError),
}

impl OrdersError {
    pub fn reason(&self) -> Reason {
        match self {
            Self::File(error) => error.reason(),
            Self::Setup(mistake) => Reason::Text(mistake.clone()),
            Self::Unavailable(cause) => cause.clone(),
            Self::Upload(error) => Reason::UploadUnreadable { cause: error.reason().into() },
            Self::Book(error) => error.reason(),
        }
    }
}
