//! Plain values that every other module shares. Nothing here does I/O.

mod account;
mod account_link;
mod action;
mod answer;
mod attachment;
pub mod audit;
mod case;
mod claims;
mod comment;
mod customer;
mod device;
mod draft;
mod fault;
mod figures;
mod flag;
mod guess;
pub mod html;
mod language;
mod late_message;
mod ledger;
mod link;
mod media;
mod mentions;
mod message;
mod money;
mod order;
mod order_book;
mod order_details;
mod order_facts;
mod order_number;
mod order_update;
mod payment;
mod phone;
mod photo;
mod phrases;
mod product_id;
mod promotion;
mod refusal;
mod request;
mod shop_change;
mod sink;
mod staff_settings;
mod stage;
mod status;
pub mod text;

pub use account::{Account, Recovery, Role, StaffName};
pub use account_link::{AccountLink, Grant};
pub use action::{Action, ActionOutcome};
pub use answer::Answer;
pub use attachment::{Attachment, AttachmentKind, Referral, map_link_in, without_map_link};
pub use case::{CaseId, CaseResult, RunEnd, SavedCase, ShopDigest, Shortfall};
pub use claims::{Claim, Statement, promise_in, speaks_of_a_balance, statements_in};
pub use comment::{Comment, CommentEvent, CommentId, Hiding, LeftBecause, ObjectId, Substance};
pub use customer::{Channel, ConversationNo, ConversationState, CustomerId};
pub use device::{Device, DeviceId, PushFailure, Subscription};
pub use draft::{ChatOrders, Draft, Ticket};
pub use fault::{Fault, FaultChange, FaultReport};
pub use figures::DayFigures;
pub use flag::FlagReason;
pub use guess::{Guess, GuessVerdict};
pub use language::Language;
pub use late_message::{LatePermit, Template};
pub use ledger::{EntryKind, Ledger, LedgerEntry};
pub use link::Link;
pub use media::{MediaCopy, MediaFormat, MediaId, MediaProblem};
pub use mentions::{
    Charge, Mentions, charges_in, phone_spans, phones_in, with_plain_digits, without_phones,
};
pub use message::{
    Button, Content, EchoAuthor, Inbound, InboundKind, Notification, Part, PartId, Quoted,
    WaitingMessage,
};
pub use money::{Dong, Money, Usd};
pub use order::{InBook, Order, Payment};
pub use order_book::{BOOK_PREFIX, BookedOrder, RequestId, Seller};
pub use order_details::{Item, OrderDetails, Remark, When};
pub use order_facts::OrderFacts;
pub use order_number::OrderNumber;
pub use order_update::{
    Announcement, ChatUpdate, OrderUpdate, OrderWrite, TransferSource, TransferWrite,
};
pub use payment::{AmountDue, PayBy, PaymentStatus, Transfer, TransferId, TransferStatus};
pub use phone::Phone;
pub use photo::{PhotoId, SentPhoto};
pub use phrases::{Activity, Actor, Bilingual, Reason, stored};
pub use product_id::ProductId;
pub use promotion::{Promotion, Reduction};
pub use refusal::{Refusal, list_choices};
pub use request::{Change, OrderChange, Request};
pub use shop_change::{Revision, ShopChange};
pub use sink::Sink;
pub use staff_settings::{
    DayNote, Lesson, LessonId, ReviewId, SavedReplies, SavedReply, StaffSettings,
    StaffSettingsChange,
};
pub use stage::Stage;
pub use status::Status;
