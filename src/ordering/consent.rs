//! Whether a customer has answered their draft. Only their own messages count, never anything that the model says.

use jiff::Timestamp;

use crate::domain::{Answer, Change, Draft, Request, Ticket, WaitingMessage, audit::Seq};

#[derive(Clone, Debug, PartialEq)]
pub struct Consent {
    pub confirms: bool,
    /// The summary whose button was tapped, which may be an old one. `None` if the answer was typed.
    pub tapped: Option<Ticket>,
    pub sent_at: Timestamp,
    /// The messages that it is made of.
    pub messages: Vec<Seq>,
}

impl Consent {
    /// The first tap among the waiting messages, or else the typed answer that they all make up.
    pub fn among(waiting: &[WaitingMessage], draft: Option<&Draft>) -> Option<Self> {
        waiting.iter().find_map(Self::tapped).or_else(|| Self::typed(waiting, draft?))
    }

    fn tapped(message: &WaitingMessage) -> Option<Self> {
        let Answer::Tap { ticket, confirms } = Answer::in_message(&message.content)? else {
            return None;
        };
        let (sent_at, messages) = (message.sent_at, vec![message.seq]);
        Some(Self { confirms, tapped: Some(ticket), sent_at, messages })
    }

    fn typed(waiting: &[WaitingMessage], draft: &Draft) -> Option<Self> {
        let mut meanings = Vec::new();
        for message in waiting {
            let answer =
                Answer::in_message(&message.content).filter(|_| follows(draft, message))?;
            if answer != Answer::Courtesy {
                meanings.push((confirms(answer, &draft.request)?, message.sent_at));
            }
        }
        let &(confirms, sent_at) = meanings.first()?;
        let messages = waiting.iter().map(|message| message.seq).collect();
        let agree = meanings.iter().all(|(other, _)| *other == confirms);
        agree.then_some(Self { confirms, tapped: None, sent_at, messages })
    }
}

/// Whether a typed message can only be about the summary.
fn follows(draft: &Draft, WaitingMessage { content, sent_at, .. }: &WaitingMessage) -> bool {
    draft.is_last_said
        && draft.shown_at.is_some_and(|shown_at| *sent_at > shown_at)
        && !content.edited
        && content.quotes.as_ref().is_none_or(|quoted| draft.message_ids.contains(quoted))
}

/// Whether the answer confirms this request or drops it. `None` if it might mean something else.
fn confirms(answer: Answer, request: &Request) -> Option<bool> {
    let cancels = matches!(request, Request::Change(asked) if asked.change == Change::Cancel);
    match (answer, request) {
        (Answer::Yes, _) | (Answer::Place, Request::Order(_)) => Some(true),
        (Answer::Drop | Answer::CancelOrder, _) if cancels => Some(true),
        (Answer::Drop | Answer::CancelOrder, Request::Order(_)) => Some(false),
        // "Hủy đơn" after the summary of an addition is about the whole order, so the model takes it up.
        (Answer::Drop | Answer::Keep, Request::Change(_)) => Some(false),
        _ => None,
    }
}
