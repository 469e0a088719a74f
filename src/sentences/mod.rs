//! Everything that code, and not the model, says to customers, in Vietnamese and English.

mod language;
mod notice;
mod orders;

pub use self::{
    language::{count_known_words, language_of_message, language_of_reply},
    notice::{Notice, disclosure, lock_lifted},
    orders::{change_approved, declined, moved, order_approved, reminder, stage_words, summary},
};
