//! A reply in the making: the model's text, fixed sentences, pictures and a request's summary.

use super::memory::Memory;
use crate::{
    channel,
    config::Profile,
    domain::{
        Channel, Content, Language, Offer, OfferChange, Part, Reason, Request, Ticket,
        audit::{Event, Seq},
        stored,
    },
    ordering::{self, Answer, Consent},
    sentences::{self, Notice, disclosure, language_of_message, language_of_reply},
    store::{Commit, Reply, Turn},
    tools::ReplyExtras,
};

pub struct Draft<'a> {
    pub profile: &'a Profile,
    pub memory: Memory,
    pub commit: Commit,
    channel: Channel,
    paragraphs: Vec<String>,
    /// What the model's tools put with its answer. `None` unless the model answered.
    reply_extras: Option<ReplyExtras>,
    /// The request that the customer has been shown and has not answered.
    offer: Option<Offer>,
    /// Those that they have confirmed and staff have not decided.
    undecided: Vec<(Seq, Request)>,
    introduced: bool,
}

impl<'a> Draft<'a> {
    pub fn new(profile: &'a Profile, channel: Channel, turn: &Turn) -> Self {
        let mut memory = Memory::read(turn.memory.as_deref());
        if turn.lock_lifted {
            memory.proof.forget_older_phones();
        }
        Self {
            profile,
            memory,
            commit: Commit {
                reads: turn.reads(),
                saw_overflow: turn.overflowed,
                saw_lock_lifted: turn.lock_lifted,
                language: turn.language,
                ..Commit::default()
            },
            channel,
            paragraphs: Vec::new(),
            reply_extras: None,
            offer: turn.offer,
            undecided: turn.undecided(),
            introduced: turn.introduced,
        }
    }

    /// Takes up the language of the last of these messages that is clearly in one.
    pub fn note_language<'m>(&mut self, messages: impl Iterator<Item = &'m Content>) {
        let languages = messages.filter_map(|content| language_of_message(&content.text));
        self.commit.language = languages.last().or(self.commit.language);
    }

    pub fn is_by_model(&self) -> bool {
        self.reply_extras.is_some()
    }

    pub fn answer(&mut self, text: String, reply_extras: ReplyExtras) {
        self.paragraphs.push(text);
        self.reply_extras = Some(reply_extras);
        self.memory.answered();
    }

    /// The flag is raised every time; the sentence is not repeated.
    pub fn tell(&mut self, notice: Notice) {
        self.tell_with_note(notice, None);
    }

    pub fn apologise(&mut self, why: &Reason) {
        self.tell_with_note(Notice::Apology, Some(stored::write(why)));
    }

    /// Acts on the first waiting message if it answers a request. The others then get a turn of their own.
    pub fn settle_offer(&mut self, turn: &Turn) -> bool {
        let Some((content, sent_at)) = turn.first_message() else { return false };
        let Some(Consent { answer, tapped }) = Consent::in_message(&content) else { return false };
        // A button exists only on a summary that arrived. A typed word may have crossed it on the way.
        let answered = self.offer.filter(|offer| {
            tapped.map_or(sent_at > offer.shown_at, |ticket| ticket == offer.ticket)
        });
        let concerns_confirmed = tapped.is_none_or(|ticket| Some(ticket) == self.memory.confirmed);
        match (answered, answer, self.undecided.last()) {
            (Some(offer), Answer::Yes, _) if offer.eclipsed && tapped.is_none() => {
                self.tell(Notice::Noted)
            }
            (Some(offer), Answer::Yes, _) => {
                let replaces = self.replaced().filter(|_| offer.is_order);
                self.memory.confirmed = Some(offer.ticket);
                self.close_offer(
                    OfferChange::Confirm { request: offer.seq, replaces },
                    Notice::Confirmed,
                );
            }
            (Some(offer), ..) => {
                self.close_offer(OfferChange::Withdraw(offer.seq), Notice::Withdrawn)
            }
            (None, Answer::Cancel, Some(&(request, _)))
                if concerns_confirmed && self.offer.is_none() =>
            {
                self.close_offer(OfferChange::Withdraw(request), Notice::Withdrawn);
            }
            _ if tapped.is_some() && concerns_confirmed => self.tell(Notice::ConfirmedBefore),
            _ if tapped.is_some() || answer == Answer::Yes && turn.offer_lapsed => {
                self.tell(Notice::Lapsed)
            }
            _ => return false,
        }
        self.commit.reads.truncate(1);
        self.commit.saw_overflow = false;
        true
    }

    pub fn finish(mut self) -> Commit {
        let reply = (!self.paragraphs.is_empty()).then(|| self.compose());
        Commit { reply, memory: self.memory.write(), ..self.commit }
    }

    /// The customer's, or else the shop's.
    fn language(&self) -> Language {
        self.commit.language.unwrap_or(self.profile.language)
    }

    fn close_offer(&mut self, change: OfferChange, notice: Notice) {
        (self.commit.offer, self.offer) = (Some(change), None);
        self.tell(notice);
    }

    /// The undecided order that a new one takes the place of, so that a correction does not make two.
    fn replaced(&self) -> Option<Seq> {
        self.undecided
            .iter()
            .rev()
            .find(|(_, request)| matches!(request, Request::Order(_)))
            .map(|(seq, _)| *seq)
    }

    fn tell_with_note(&mut self, notice: Notice, note: Option<String>) {
        self.commit.effects.extend(notice.flag().map(|reason| Event::Handover { reason, note }));
        if self.memory.tell(notice) {
            self.paragraphs.push(notice.text(self.profile, self.language()));
        }
    }

    fn compose(&mut self) -> Reply {
        let (perishable, language) = (self.is_by_model(), self.language());
        let ReplyExtras { request, pictures } = self.reply_extras.take().unwrap_or_default();
        let body = self.paragraphs.join("\n\n");
        let opening = if self.introduced {
            String::new()
        } else {
            disclosure(
                self.profile,
                self.commit.language.unwrap_or_else(|| language_of_reply(&body)),
            )
        };
        let mut text = opening + &body;
        let mut parts = channel::split_for(self.channel, &text);

        // Last, because Messenger hides a message's buttons once another follows it.
        let question = match (request, self.offer) {
            (Some(request), _) => {
                let replaces = matches!(request, Request::Order(_)) && self.replaced().is_some();
                let (summary, ticket) =
                    (sentences::summary(&request, replaces, language), Ticket(fastrand::u32(..)));
                self.commit.offer = Some(OfferChange::Make(ticket, Box::new(request)));
                Some((summary, ticket))
            }
            (None, offer) => {
                offer.map(|offer| (sentences::reminder(language).to_owned(), offer.ticket))
            }
        };
        let (names, urls): (Vec<_>, Vec<_>) = pictures.into_iter().unzip();
        parts.extend(urls.into_iter().map(Part::picture));
        if let Some((words, ticket)) = question {
            parts.extend(channel::split_for(self.channel, &words));
            parts
                .last_mut()
                .into_iter()
                .for_each(|last| last.buttons = ordering::buttons(ticket, language));
            text = format!("{text}\n\n{words}");
        }
        Reply { text, pictures: names, parts, perishable }
    }
}
