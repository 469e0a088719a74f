//! Everything that code, and not the model, says to customers, in Vietnamese and English.

pub mod checkout;
mod language;
mod notice;
mod order_lines;
pub mod orders;
mod summary;

pub use self::{
    language::{count_known_words, language_of_message, language_of_reply},
    notice::{Notice, disclosure, lock_lifted, with_staffs_return},
    order_lines::{differences, new_list, order_lines, purpose, time_words, wanted_words},
    summary::{buttons, request_lines, summary},
};
