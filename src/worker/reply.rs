//! A reply in the making: the model's text, fixed sentences, pictures, payment details and a request's summary.

use std::mem::take;

use indexmap::IndexMap;

use super::{memory::Memory, photos::Photos};
use crate::{
    channel,
    config::Profile,
    domain::{
        Channel, ChatOrders, Content, Dong, FlagReason, Language, OrderUpdate, Part, Reason,
        Request, Ticket, audit::Event, promise_in, stored, text::shorten,
    },
    ordering::Outcome,
    payments::PaymentRequest,
    sentences::{self, Notice, disclosure, language_of_message, language_of_reply},
    store::{Commit, Reply, Turn},
    tools::ReplyExtras,
};

const MAX_NOTE_CHARS: usize = 300;

pub struct ReplyBuilder<'a> {
    pub profile: &'a Profile,
    pub memory: Memory,
    pub commit: Commit,
    pub chat: ChatOrders,
    /// The customer's, for the model to see.
    pub photos: Photos,
    /// What has been paid for the order that the summary would change.
    pub paid_before: Dong,
    channel: Channel,
    paragraphs: Vec<String>,
    /// Each picture's URL, by its name.
    pictures: IndexMap<String, String>,
    payment_requests: Vec<PaymentRequest>,
    summary: Option<(Request, Ticket)>,
    is_by_model: bool,
    introduced: bool,
}

impl<'a> ReplyBuilder<'a> {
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
                open_orders_seen: turn.open_order_count(),
                language: turn.language,
                ..Commit::default()
            },
            photos: Photos::default(),
            paid_before: Dong(0),
            channel,
            paragraphs: Vec::new(),
            pictures: IndexMap::new(),
            payment_requests: Vec::new(),
            summary: None,
            is_by_model: false,
            chat: turn.chat_orders(),
            introduced: turn.introduced,
        }
    }

    /// Takes up the language of the last of these messages that is clearly in one.
    pub fn note_language<'m>(&mut self, messages: impl Iterator<Item = &'m Content>) {
        let languages = messages.filter_map(|content| language_of_message(&content.words()));
        self.commit.language = languages.last().or(self.commit.language);
    }

    pub fn is_by_model(&self) -> bool {
        self.is_by_model
    }

    /// With a summary, `text` is what the model wrote before it asked for that, and may be empty.
    pub fn answer(&mut self, text: String, extras: ReplyExtras) {
        let ends_turn = extras.ends_turn();
        let ReplyExtras {
            request,
            drops_draft,
            pictures,
            has_called_staff,
            has_left_one_out,
            has_unseen_photos,
            ..
        } = extras;
        if let Some(sentence) = promise_in(&text).filter(|_| !has_called_staff) {
            let note = Some(shorten(sentence, MAX_NOTE_CHARS));
            self.commit.effects.push(Event::Handover { reason: FlagReason::Promised, note });
        }
        self.paragraphs.extend(Some(text).filter(|text| !text.trim().is_empty()));
        (self.pictures, self.is_by_model) = (pictures, true);
        self.memory.answered();
        if let (None, true, Some(draft)) = (&request, drops_draft, &self.chat.draft) {
            let dropped =
                sentences::checkout::draft_dropped(&draft.request, &self.chat, self.language());
            let lines = [vec![dropped], sentences::checkout::standing(&self.chat, self.language())];
            self.paragraphs.push(lines.concat().join("\n"));
            self.commit.drops_draft = Some(draft.seq);
            self.commit.effects.push(Event::RequestWithdrawn { request: draft.seq });
        }
        if has_unseen_photos {
            self.tell(Notice::Attachment);
        }
        if let Some(request) = request {
            self.show(request, None);
        } else if let Some(phone) = self.memory.heard_phone() {
            // A summary reads the phone back itself, and a yes to that places the order.
            self.paragraphs.push(sentences::phone_read_back(phone, self.language()));
        }
        if ends_turn {
            // The turn ended before the model could say these.
            for (notice, applies) in
                [(Notice::StaffCalled, has_called_staff), (Notice::OneAtATime, has_left_one_out)]
            {
                if applies {
                    self.tell(notice);
                }
            }
        }
    }

    pub fn ask_to_pay(&mut self, request: PaymentRequest) {
        self.payment_requests.push(request);
    }

    /// The reply to a customer's answer to a summary, and what to store with it.
    pub fn settlement(
        mut self,
        outcome: Outcome,
        payment: Option<PaymentRequest>,
    ) -> (OrderUpdate, Reply) {
        self.paragraphs.push(outcome.lines.join("\n"));
        self.payment_requests.extend(payment);
        if let Some((request, ticket)) = outcome.summary {
            self.show(request, ticket);
        }
        (outcome.update, self.compose())
    }

    /// The flag is raised every time; the sentence is not repeated.
    pub fn tell(&mut self, notice: Notice) {
        let is_receipt = notice == Notice::Attachment && self.photos.has_receipt;
        self.tell_with_note(notice, is_receipt.then(|| stored::write(&Reason::MayBeReceipt)));
    }

    pub fn apologise(&mut self, why: &Reason) {
        self.tell_with_note(Notice::Apology, Some(stored::write(why)));
    }

    /// For a shop with no Claude key. It is no question that the bot could be taught.
    pub fn leave_to_staff(&mut self) {
        self.commit.is_outage = true;
        self.tell_with_note(Notice::NoModel, Some(stored::write(&Reason::NoApiKey)));
    }

    pub fn finish(mut self) -> Commit {
        let is_silent = self.paragraphs.is_empty()
            && self.payment_requests.is_empty()
            && self.summary.is_none();
        let reply = (!is_silent).then(|| self.compose());
        Commit { reply, memory: self.memory.write(), ..self.commit }
    }

    /// The customer's, or else the shop's.
    pub fn language(&self) -> Language {
        self.commit.language.unwrap_or(self.profile.language)
    }

    fn show(&mut self, request: Request, ticket: Option<Ticket>) {
        self.summary = Some((request, ticket.unwrap_or_else(|| Ticket(fastrand::u32(..)))));
    }

    fn tell_with_note(&mut self, notice: Notice, note: Option<String>) {
        self.commit.effects.extend(notice.flag().map(|reason| Event::Handover { reason, note }));
        if self.memory.tell(notice) {
            self.paragraphs.push(notice.text(self.profile, self.language()));
        }
    }

    fn compose(&mut self) -> Reply {
        let (language, body) = (self.language(), self.paragraphs.join("\n\n"));
        let summary = self.summary.as_ref().map(|(request, _)| {
            sentences::summary(request, &self.chat, self.paid_before, language)
        });
        let opening = match (self.introduced, self.commit.language, &*body) {
            (true, ..) => String::new(),
            (_, None, body) if self.is_by_model && !body.is_empty() => {
                disclosure(self.profile, language_of_reply(body, self.profile.language))
            }
            _ => disclosure(self.profile, language),
        };
        let (mut names, urls): (Vec<_>, Vec<_>) = take(&mut self.pictures).into_iter().unzip();
        let requests = take(&mut self.payment_requests);

        // The summary comes last, because Messenger hides a message's buttons once another follows it.
        let (first, last) = match summary {
            Some(summary) if body.is_empty() && urls.is_empty() && requests.is_empty() => {
                (String::new(), opening + &summary)
            }
            summary => (opening + &body, summary.unwrap_or_default()),
        };
        let mut parts = channel::split_for(self.channel, &first);
        parts.extend(urls.into_iter().map(Part::picture));
        let mut text = first.trim().to_owned();
        for request in requests {
            parts.extend(request.parts(self.channel));
            text = format!("{text}\n\n{}", request.text);
            names.extend(request.picture.map(|_| format!("VietQR {}", names.len() + 1)));
        }
        parts.extend(channel::split_for(self.channel, &last));
        if let (Some((request, ticket)), Some(last)) = (&self.summary, parts.last_mut()) {
            last.buttons = sentences::buttons(request, *ticket, language);
        }
        Reply {
            text: [text, last].join("\n\n").trim().to_owned(),
            pictures: names,
            parts,
            perishable: self.is_by_model,
            summary: self.summary.take(),
        }
    }
}
