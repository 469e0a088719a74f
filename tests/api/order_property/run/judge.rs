//! Gathers what a step has brought about, and puts it to the ledger and the checks of agreement.

use super::{ChatState, Run};
use crate::{
    order_property::{
        Check, agreement,
        consent::LastSaid,
        customers::{CHATS, friend_of},
        ledger::{Event, Ledger},
        model::About,
        order::{Book, number_in},
        pages::Pages,
        told::{self, Ask, Obstacle, Said},
    },
    support::Sent,
};

impl Run {
    pub(super) fn judge(&mut self, chat: usize, is_orderly: bool) -> Check {
        self.pages = Pages::load(&self.owner, chat);
        let (before, book) = (self.ledger.clone(), self.pages.book());
        let messages = self.new_messages();
        let told = self.told(&messages, &book, is_orderly);
        self.ledger.model_drops = self.model.take_drops();
        self.ledger = self.explain(&told, &book)?;

        for (chat, due) in self.ledger.news_due.drain(..) {
            let mut theirs = messages.iter().filter(|(to, _)| *to == chat);
            let is_told = theirs.any(|(_, sent)| told::news(&sent.text).contains(&due));
            ensure!(is_told, "chat {chat} was not told {due:?}");
        }
        for (chat, sent) in &messages {
            self.beliefs.hear(*chat, &sent.text, &self.ledger)?;
        }
        self.beliefs.agree_with(&book)?;
        agreement::export_agrees(&self.pages, &book)?;
        agreement::cards_agree(&self.pages, &self.ledger)?;
        let active = Vec::from_iter(messages.iter().map(|(chat, _)| *chat).chain([chat]));
        for turn in self.world.model.take_turns() {
            agreement::model_agrees(&turn, &active, [&before, &self.ledger])?;
            let has_orders = !agreement::orders_shown_to_model(&turn, chat).is_empty();
            self.ledger.outcomes.extend(has_orders.then_some("model shown an order"));
        }
        Ok(())
    }

    /// What each chat has received in this step. A message that a kill made the bot send twice counts once.
    fn new_messages(&mut self) -> Vec<(usize, Sent)> {
        let delivered = self.world.platforms.delivered().split_off(self.heard);
        self.heard += delivered.len();
        let chat_of = |sent: &Sent| CHATS.iter().position(|chat| chat.id == sent.to).unwrap();
        let mut messages = Vec::from_iter(delivered.into_iter().map(|sent| (chat_of(&sent), sent)));
        messages.sort_by_key(|(chat, _)| *chat);
        messages.dedup_by_key(|(_, sent)| sent.body.clone());
        let lines = messages.iter().map(|(chat, sent)| format!("    to {chat}: {:?}", sent.text));
        self.trail.lines.extend(lines);
        messages
    }

    /// Reads the messages, and notes each chat's buttons and whether a summary came last.
    fn told(&mut self, messages: &[(usize, Sent)], book: &Book, is_orderly: bool) -> Vec<Event> {
        let (mut events, mut repeats_draft) = (Vec::new(), false);
        for &(chat, ref sent) in messages {
            let is_certain = is_orderly && !self.may_be_paused(chat);
            let state = &mut self.chats[chat];
            state.last_said = LastSaid::No;
            let mut said = told::said(&sent.text);
            if let Some(Said::Summary { ask, number }) = &mut said {
                state.last_said = if is_certain { LastSaid::Yes } else { LastSaid::Perhaps };
                state.summary_id = Some(sent.message_id.clone()).filter(|id| !id.is_empty());
                state.buttons.extend(sent.body["message"].get("quick_replies").cloned());
                if number.is_none() && !matches!(ask, Ask::Order { .. }) {
                    *number = state.order_asked_about(chat, book);
                }
            }
            let asks_again = match said {
                Some(Said::OldButton) => self.ledger.drafts[chat].is_some(),
                Some(Said::Refused(it)) => matches!(it, Obstacle::PriceChanged | Obstacle::Expired),
                _ => false,
            };
            events.extend(said.map(|said| Event::Told { chat, said, repeats_draft }));
            repeats_draft = asks_again;
        }
        events
    }

    /// The ledger after this step. Staff's tap may have come at any point among the messages.
    fn explain(&mut self, told: &[Event], book: &Book) -> Result<Ledger, String> {
        let Some((deed, words)) = self.done.take() else { return self.ledger.after(told, book) };
        let entered = told.iter().find_map(|event| match event {
            Event::Told { said: Said::Entered(number), .. } => Some(number.clone()),
            _ => None,
        });
        let done = [Event::Done { deed: deed.into(), new_number: entered.or(number_in(&words)) }];
        let mut faults = Vec::new();
        for place in 0..=told.len() {
            match self.ledger.after(&[&told[..place], &done, &told[place..]].concat(), book) {
                Ok(ledger) => return Ok(ledger),
                Err(fault) => faults.push(fault),
            }
        }
        faults.dedup();
        Err(faults.join("\nor else "))
    }

    /// Only the open conversation is known not to be.
    fn may_be_paused(&self, chat: usize) -> bool {
        self.is_shop_paused || chat != self.pages.chat || self.pages.is_taken_over()
    }
}

impl ChatState {
    fn order_asked_about(&self, chat: usize, book: &Book) -> Option<String> {
        match self.about.as_ref()? {
            About::Number(number) => Some(number.clone()),
            About::FriendsLatest => {
                let latest = book.iter().rfind(|(_, order)| order.chat == Some(friend_of(chat)));
                latest.map(|(number, _)| number.clone())
            }
        }
    }
}
