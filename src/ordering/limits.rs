//! Which chats may make a request.

use crate::domain::{ChatOrders, Refusal, Request, audit::ProofKind};

/// How many of one customer's requests may wait for staff.
const MAX_UNDECIDED: usize = 5;

/// Refuses a request from a group chat, or from a customer with too many undecided ones. A customer at the
/// limit can still change or cancel their own orders, and take a request back.
pub fn check_may_request(
    request: &Request,
    chat: &ChatOrders,
    in_group: bool,
) -> Result<(), Refusal> {
    let is_one_more = match request {
        Request::Order(_) => true,
        Request::Change(asked) => {
            !(asked.was.is_some() && asked.proof == ProofKind::ChatId)
                && chat.replaced_by(asked).is_empty()
        }
        Request::Withdrawal { .. } => false,
    };
    if in_group {
        Err(Refusal::GroupChat)
    } else if is_one_more && chat.requests.len() >= MAX_UNDECIDED {
        Err(Refusal::TooManyUndecided)
    } else {
        Ok(())
    }
}
