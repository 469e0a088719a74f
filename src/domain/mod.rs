//! Plain values that every other module shares. Nothing here does I/O.

mod account;
mod action;
pub mod audit;
mod customer;
mod decision;
mod fault;
mod figures;
mod flag;
mod guess;
mod language;
mod link;
mod mentions;
mod message;
mod money;
mod offer;
mod order;
mod order_book;
mod order_number;
mod phone;
mod phrases;
mod request;
mod sink;
mod staff_settings;
mod stage;
mod status;
pub mod text;

pub use account::{Account, Role, StaffName};
pub use action::{Action, ActionOutcome};
pub use customer::{Channel, ConversationNo, ConversationState, CustomerId};
pub use decision::{Effect, Verdict};
pub use fault::{Fault, FaultChange, FaultReport};
pub use figures::DayFigures;
pub use flag::FlagReason;
pub use guess::{Guess, GuessVerdict};
pub use language::Language;
pub use link::Link;
pub use mentions::{Mentions, phones_in, without_phones};
pub use message::{
    Attachment, AttachmentKind, Button, Content, EchoAuthor, Inbound, InboundKind, Notification,
    Part, PartId,
};
pub use money::{Dong, Money, Usd};
pub use offer::{Offer, OfferChange};
pub use order::{Order, Payment};
pub use order_book::{BOOK_PREFIX, BookedOrder};
pub use order_number::OrderNumber;
pub use phone::Phone;
pub use phrases::{Activity, Actor, Bilingual, Reason, stored};
pub use request::{Change, Item, NewOrder, OrderChange, Request, Ticket};
pub use sink::Sink;
pub use staff_settings::{DayNote, Lesson, LessonId, ReviewId, StaffSettings, StaffSettingsChange};
pub use stage::Stage;
pub use status::Status;
