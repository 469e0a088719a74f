//! Test cases: judging a conversation, and making a case from an owner's correction.
//!
//! `shopbot eval` and the console's runs both end in [`Checks::judge`].

mod correction;
mod cues;
mod figures;
mod judge;
mod saved;
mod scrubber;
mod vocabulary;
mod words;

pub use self::{
    correction::Correction,
    figures::Figure,
    judge::{Checks, ExpectedCall},
    saved::{Flaw, eval_file, find_flaw, id_of, shop_digest},
    scrubber::Scrubber,
};
