//! Whether a customer's messages answer their summary, by "Confirming a summary" in docs/ordering.md.

use super::told::Ask;

/// What a message is to those rules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    Yes,
    Cancel,
    CancelOrder,
    Keep,
    Thanks,
    /// On a button of the chat's draft.
    Tap {
        confirms: bool,
    },
    /// Talk, a photo, an old button, or a yes that is edited, quotes something else or is older than the summary.
    Other,
}

/// Whether nothing has been said since the summary.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum LastSaid {
    Yes,
    /// That depends on a race, or on messages that wait for staff.
    Perhaps,
    #[default]
    No,
}

#[derive(Clone, Copy, Debug)]
pub struct Consent {
    pub confirms: bool,
    /// The bot must act on it. Otherwise a race decides whether it counts.
    pub is_certain: bool,
}

/// The answers, in the order that the bot must take them. Unless the messages `arrive_together`, it may act on the
/// first few before it has the rest.
pub fn among(
    messages: &[Meaning],
    ask: &Ask,
    last_said: LastSaid,
    arrive_together: bool,
) -> Vec<Consent> {
    let taps = messages.iter().filter_map(|message| match *message {
        Meaning::Tap { confirms } => Some(confirms),
        _ => None,
    });
    // A later tap counts only if the draft outlasts the first.
    let taps = Vec::from_iter(
        taps.enumerate().map(|(place, confirms)| Consent { confirms, is_certain: place == 0 }),
    );
    match taps.is_empty() && last_said != LastSaid::No {
        true => Vec::from_iter(typed_in_burst(messages, ask, last_said, arrive_together)),
        false => taps,
    }
}

fn typed_in_burst(
    messages: &[Meaning],
    ask: &Ask,
    last_said: LastSaid,
    arrive_together: bool,
) -> Option<Consent> {
    let fewest = if arrive_together { messages.len() } else { 1 };
    let readings =
        Vec::from_iter((fewest..=messages.len()).map(|count| typed(&messages[..count], ask)));
    let confirms = readings.iter().find_map(|&reading| reading)?;
    let is_certain = last_said == LastSaid::Yes && readings.iter().all(Option::is_some);
    Some(Consent { confirms, is_certain })
}

fn typed(messages: &[Meaning], ask: &Ask) -> Option<bool> {
    let answers = messages.iter().filter(|&&message| message != Meaning::Thanks);
    let mut answers = answers.map(|&message| confirms(message, ask));
    let first = answers.next()?;
    first.filter(|_| answers.all(|other| other == first))
}

/// The table of typed words. `None` where they go to the model.
fn confirms(message: Meaning, ask: &Ask) -> Option<bool> {
    use Meaning::*;
    match (message, ask) {
        (Yes, _) | (Cancel | CancelOrder, Ask::Cancellation) => Some(true),
        (Cancel | CancelOrder, Ask::Order { .. })
        | (Cancel | Keep, Ask::Revision { .. } | Ask::Addition(_))
        | (Keep, Ask::Cancellation) => Some(false),
        _ => None,
    }
}
