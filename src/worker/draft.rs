//! A reply in the making: the model's text, fixed sentences, pictures and a request's summary.

use super::{
    memory::Memory,
    notice::{Notice, disclosure, language_of},
};
use crate::{
    channel,
    config::Shop,
    domain::{Part, Ticket, audit::Event},
    requests::{self, Consent},
    store::{Commit, Offer, OfferChange, Reply, Turn},
    tools::Enclosures,
};

pub struct Draft<'a> {
    pub shop: &'a Shop,
    pub memory: Memory,
    pub commit: Commit,
    paragraphs: Vec<String>,
    /// What the model's tools put with its answer. `None` unless the model answered.
    enclosures: Option<Enclosures>,
    /// The request that the customer has been shown and has not answered.
    offer: Option<Offer>,
    introduced: bool,
}

impl<'a> Draft<'a> {
    pub fn new(shop: &'a Shop, turn: &Turn) -> Self {
        Self {
            shop,
            memory: Memory::read(turn.memory.as_deref()),
            commit: Commit {
                reads: turn.reads(),
                saw_overflow: turn.overflowed,
                ..Commit::default()
            },
            paragraphs: Vec::new(),
            enclosures: None,
            offer: turn.offer,
            introduced: turn.introduced,
        }
    }

    pub fn is_by_model(&self) -> bool {
        self.enclosures.is_some()
    }

    pub fn answer(&mut self, text: String, enclosures: Enclosures) {
        self.paragraphs.push(text);
        self.enclosures = Some(enclosures);
        self.memory.answered();
    }

    /// The flag is raised every time; the sentence is not repeated.
    pub fn tell(&mut self, notice: Notice) {
        self.tell_with_note(notice, None);
    }

    pub fn apologise(&mut self, why: &str) {
        self.tell_with_note(Notice::Apology, Some(why.to_owned()));
    }

    /// Acts on the first waiting message if it answers a request. The others then get a turn of their own.
    pub fn settle_offer(&mut self, turn: &Turn) -> bool {
        let Some((content, sent_at)) = turn.first_message() else { return false };
        let Some(Consent { given, tapped }) = Consent::in_message(&content) else { return false };
        // A button exists only on a summary that arrived. A typed word may have crossed it on the way.
        let answered = self.offer.filter(|offer| {
            tapped.map_or(sent_at > offer.shown_at, |ticket| ticket == offer.ticket)
        });
        match (answered, tapped) {
            (Some(Offer { seq: request, ticket, .. }), _) => {
                self.commit.offer = Some(if given {
                    OfferChange::Confirm(request)
                } else {
                    OfferChange::Withdraw(request)
                });
                self.memory.confirmed = given.then_some(ticket);
                self.offer = None;
                self.tell(if given { Notice::Confirmed } else { Notice::Withdrawn });
            }
            (None, Some(_)) if tapped == self.memory.confirmed => {
                self.tell(Notice::ConfirmedBefore)
            }
            (None, Some(_)) => self.tell(Notice::Lapsed),
            (None, None) => return false,
        }
        self.commit.reads.truncate(1);
        self.commit.saw_overflow = false;
        true
    }

    pub fn finish(mut self) -> Commit {
        let reply = (!self.paragraphs.is_empty()).then(|| self.compose());
        Commit { reply, memory: self.memory.write(), ..self.commit }
    }

    fn tell_with_note(&mut self, notice: Notice, note: Option<String>) {
        self.commit.effects.extend(notice.flag().map(|reason| Event::Handover { reason, note }));
        if self.memory.tell(notice) {
            self.paragraphs.push(notice.text(self.shop));
        }
    }

    fn compose(&mut self) -> Reply {
        let (perishable, language) = (self.is_by_model(), self.shop.language);
        let Enclosures { request, pictures } = self.enclosures.take().unwrap_or_default();
        let body = self.paragraphs.join("\n\n");
        let opening =
            if self.introduced { String::new() } else { disclosure(self.shop, language_of(&body)) };
        let mut text = opening + &body;
        let mut parts = channel::split(&text);

        // Last, because Messenger hides a message's buttons once another follows it.
        let question = match (request, self.offer) {
            (Some(request), _) => {
                let (summary, ticket) =
                    (requests::summary(&request, language), Ticket(fastrand::u32(..)));
                self.commit.offer = Some(OfferChange::Make(ticket, Box::new(request)));
                Some((summary, ticket))
            }
            (None, offer) => {
                offer.map(|offer| (requests::reminder(language).to_owned(), offer.ticket))
            }
        };
        let (names, urls): (Vec<_>, Vec<_>) = pictures.into_iter().unzip();
        parts.extend(urls.into_iter().map(|url| Part { picture: Some(url), ..Part::default() }));
        if let Some((words, ticket)) = question {
            parts.extend(channel::split(&words));
            parts
                .last_mut()
                .into_iter()
                .for_each(|last| last.buttons = requests::buttons(ticket, language));
            text = format!("{text}\n\n{words}");
        }
        Reply { text, pictures: names, parts, perishable }
    }
}
