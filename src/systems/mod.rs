//! Clients for the shop's own systems, which hold its orders, its products or both.
//!
//! No cause made here holds an address, a secret or a cell.

pub mod google_sheet;
pub mod kiotviet;
pub mod request;
pub mod settings;

use crate::domain::Reason;

/// Runs parsing that is too long for the runtime's thread.
pub async fn off_thread<T: Send + 'static>(
    parse: impl FnOnce() -> Result<T, Reason> + Send + 'static,
) -> Result<T, Reason> {
    tokio::task::spawn_blocking(parse).await.map_err(|_| Reason::ReadingInterrupted)?
}
