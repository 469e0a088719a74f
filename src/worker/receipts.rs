//! The sends that this process has recorded as delivered. Their echoes need no write to Redis.

use std::{collections::HashMap, sync::Mutex, time::Duration};

use tokio::{sync::oneshot, time::timeout};

use crate::domain::PartId;

/// An echo often beats the answer to its send, by a little.
const RECEIPT_TIMEOUT: Duration = Duration::from_millis(250);
/// Echoes that go to another process leave entries behind. Forgetting one only costs a round trip.
const MAX_KEPT: usize = 2048;

#[derive(Default)]
pub struct Receipts(Mutex<HashMap<PartId, oneshot::Receiver<()>>>);

impl Receipts {
    /// Send on the result once Redis holds the part as delivered; otherwise drop it.
    pub fn expect(&self, part: &PartId) -> oneshot::Sender<()> {
        let (recorded, receipt) = oneshot::channel();
        let mut receipts = self.0.lock().expect("no holder panics");
        if receipts.len() >= MAX_KEPT {
            receipts.clear();
        }
        receipts.insert(part.clone(), receipt);
        recorded
    }

    pub async fn is_recorded(&self, part: &PartId) -> bool {
        let receipt = self.0.lock().expect("no holder panics").remove(part);
        let Some(receipt) = receipt else { return false };
        matches!(timeout(RECEIPT_TIMEOUT, receipt).await, Ok(Ok(())))
    }
}
