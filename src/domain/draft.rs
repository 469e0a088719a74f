//! What one chat has under way: its draft, its open orders and its requests that wait for staff.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{BookedOrder, OrderChange, Request, audit::Seq};

/// A summary that code wrote, and that the customer has neither confirmed nor dropped. A chat has one at most.
#[derive(Clone)]
pub struct Draft {
    /// Where the log has its `request_made` event.
    pub seq: Seq,
    pub request: Request,
    pub ticket: Ticket,
    /// `None` while the summary is on its way.
    pub shown_at: Option<Timestamp>,
    /// Nothing has been said since the summary, so a typed yes can only mean it.
    pub is_last_said: bool,
    /// The platform's ids for the summary's messages, which a quote may name.
    pub message_ids: Vec<String>,
}

/// Ties a button to the summary that it was sent with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ticket(pub u32);

#[derive(Clone, Default)]
pub struct ChatOrders {
    pub draft: Option<Draft>,
    /// Oldest first.
    pub open: Vec<BookedOrder>,
    /// Confirmed and not yet decided, oldest first. A placed order is among them until staff decide it.
    pub requests: Vec<(Seq, Request)>,
}

impl ChatOrders {
    pub fn is_waiting(&self, request: Seq) -> bool {
        self.requests.iter().any(|(seq, _)| *seq == request)
    }

    pub fn waiting_changes(&self) -> impl Iterator<Item = (Seq, &OrderChange)> {
        self.requests.iter().filter_map(|(seq, request)| match request {
            Request::Change(asked) => Some((*seq, asked)),
            _ => None,
        })
    }

    /// The waiting changes that `asked` takes the place of.
    pub fn replaced_by(&self, asked: &OrderChange) -> Vec<Seq> {
        let replaced = self.waiting_changes().filter(|(_, earlier)| asked.replaces(earlier));
        replaced.map(|(seq, _)| seq).collect()
    }
}
