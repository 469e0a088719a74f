//! Test cases: judging a conversation, and making a case from an owner's correction.
//!
//! `shopbot eval` and the console's runs both end in [`Checks::judge`].

mod cues;
mod derive;
mod figures;
mod judge;
mod personal;
mod saved;
mod vocabulary;
mod words;

pub use self::{
    derive::Correction,
    figures::Figure,
    judge::{Checks, ExpectedCall},
    personal::Scrubber,
    saved::{Flaw, eval_file, find_flaw, id_of, shop_digest},
};
