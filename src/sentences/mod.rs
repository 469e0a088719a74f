//! Everything that code, and not the model, says to customers, in Vietnamese and English.

pub mod checkout;
mod comments;
mod language;
mod notice;
mod notification;
mod order_lines;
pub mod orders;
pub mod payments;
mod status_template;
mod summary;

pub use self::{
    comments::{PrivateReplyFrame, STAFF_MARK},
    language::{count_known_words, language_of_message, language_of_reply},
    notice::{Notice, disclosure, lock_lifted, phone_read_back, with_staffs_return},
    notification::notification,
    order_lines::{differences, new_list, order_lines, purpose, time_words, wanted_words},
    status_template::{status_by_template, status_template},
    summary::{buttons, request_lines, summary},
};
