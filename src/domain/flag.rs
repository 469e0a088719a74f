use serde::{Deserialize, Serialize};

/// Why a conversation is in front of staff.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FlagReason {
    /// The model asked for a person.
    StaffCalled,
    /// The model's reply promised a person, and it had called none.
    Promised,
    /// A photo, voice note, file or the like.
    Attachment,
    /// The customer got an apology instead of an answer.
    NoAnswer,
    /// A reply has been waiting to go out for a minute.
    Delayed,
    /// A reply could not be sent.
    Undelivered,
    /// The customer wrote during a pause, and nobody has answered.
    Unanswered,
    /// The customer wrote in a thread that another app owns, where the bot may not answer.
    Standby,
    /// Too many phones or wrong order numbers.
    Guessing,
    /// The day's budget for the model is spent.
    Budget,
    /// Too many answers in an hour, too much of the day's budget, or too many messages waiting.
    Flood,
    /// A message was too long for the bot to answer.
    TooLong,
    /// The customer sent more in a day than is stored.
    NotKept,
    /// A confirmed request waits for a decision. Only the decision clears it.
    Request,
    /// The customer asked about an order that is still open after `late_after_minutes`.
    Late,
    /// The customer has paid more than an order now costs.
    Refund,
}
