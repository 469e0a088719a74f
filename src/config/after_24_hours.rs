//! `[after_24_hours]` in the shop file: what Meta has allowed the shop to send once its reply window has closed.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct After24Hours {
    /// Meta has granted the app Human Agent.
    pub staff_replies: bool,
    /// The Page has the template for an order's status.
    pub order_status: bool,
}
