//! Plain values that every other module shares. Nothing here does I/O.

mod account;
pub mod audit;
mod customer;
mod fault;
mod flag;
mod link;
mod mentions;
mod message;
mod money;
mod order;
mod order_number;
mod phone;
mod phrases;
mod request;
mod staff_settings;
mod stage;
mod status;
pub mod text;

pub use account::{Account, Role, StaffName};
pub use customer::{Channel, ConversationNo, CustomerId};
pub use fault::Fault;
pub use flag::FlagReason;
pub use link::Link;
pub use mentions::{Mentions, phones_in, without_phones};
pub use message::{
    Attachment, AttachmentKind, Button, Content, EchoAuthor, Inbound, InboundKind, Part, PartId,
};
pub use money::{Dong, Money, Usd};
pub use order::{Order, Payment};
pub use order_number::OrderNumber;
pub use phone::Phone;
pub use phrases::{Activity, Actor, Bilingual, Reason, stored};
pub use request::{Change, Item, NewOrder, OrderChange, Request, Ticket};
pub use staff_settings::{DayNote, Lesson, LessonId, StaffSettings};
pub use stage::Stage;
pub use status::Status;
