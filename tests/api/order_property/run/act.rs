//! Carries a step out.

use std::sync::atomic::Ordering::SeqCst;

use jiff::SignedDuration;
use serde_json::Value;

use super::Run;
use crate::{
    order_property::{
        consent::{self, LastSaid, Meaning},
        customers::CHATS,
        order::dong,
        shop::ITEMS,
        staff::{Action, Deed, Staff, Tap},
        steps::{Kill, Message, Step},
    },
    support::{Signal, World, between, clock, get, until},
};

/// How long the bot waits for the echo of a send that a kill cut short.
const ECHO_WAIT: SignedDuration = SignedDuration::from_secs(5);

impl Run {
    pub(super) fn act(&mut self, chat: usize, step: &Step) {
        match step {
            Step::Send(messages) => {
                let webhooks = self.write(chat, messages);
                webhooks.iter().for_each(|webhook| post(&self.world, chat, webhook));
            }
            Step::Redeliver => {
                let recent = self.chats[chat].webhooks.iter().rev().take(4);
                self.rng.choice(recent).into_iter().for_each(|it| post(&self.world, chat, it));
            }
            Step::Staff(action) => {
                if let Some(tap) = self.prepare(*action, chat) {
                    self.submit(tap);
                }
            }
            Step::OpenPage(action) => {
                let tap = self.prepare(*action, chat);
                self.old_pages.extend(tap);
            }
            Step::TapOnOldPage => {
                if let Some(tap) = self.rng.choice(self.old_pages.iter().rev().take(3)).cloned() {
                    self.submit(tap);
                    self.ledger.outcomes.extend(self.done.is_none().then_some("old page refused"));
                }
            }
            Step::Race(yes, action) => self.race(chat, *yes, *action),
            Step::RaisePrice => self.raise_price(chat),
            Step::PassHalfAnHour => self.world.advance_clock(SignedDuration::from_mins(31)),
        }
    }

    pub(super) fn act_with_kill(&mut self, chat: usize, step: &Step, kill: Kill) {
        if kill == Kill::BeforeTheStep || matches!(step, Step::PassHalfAnHour) {
            self.kill_and_restart(|| {});
            return self.act(chat, step);
        }
        let gate = match kill {
            Kill::InTheModelCall => Some(self.world.model.hold()),
            Kill::InTheSend { .. } => Some(self.world.platforms.hold()),
            _ => None,
        };
        self.act(chat, step);
        if let Some(gate) = &gate {
            until("the bot to reach the gate, or be idle", || gate.arrived() > 0 || self.is_idle());
        }
        let is_at_gate = gate.as_ref().is_some_and(|gate| gate.arrived() > 0);
        self.ledger.outcomes.extend(is_at_gate.then_some("kill with work under way"));
        self.loses_sends.store(is_at_gate && kill == Kill::InTheSend { arrives: false }, SeqCst);
        self.kill_and_restart(|| drop(gate));
        // The platform may not have had its 200.
        self.chats[chat].webhooks.last().into_iter().for_each(|it| post(&self.world, chat, it));
    }

    fn kill_and_restart(&mut self, while_down: impl FnOnce()) {
        self.world.stop_bot(self.world.bots.len() - 1, Signal::SIGKILL);
        while_down();
        self.world.lapse_leases();
        self.world.start_bot();
        let owner = std::mem::replace(&mut self.owner, self.world.browser());
        self.owner = owner.moved_to(&self.world.url(""));
        until("the lapsed leases to be taken up", || self.due_within(0) == 0);
        self.world.advance_clock(ECHO_WAIT);
    }

    /// Makes the webhooks for these messages, and notes whether they answer the chat's draft.
    fn write(&mut self, chat: usize, messages: &[Message]) -> Vec<Value> {
        let (webhooks, meanings): (Vec<_>, Vec<_>) =
            messages.iter().map(|&message| self.message(chat, message)).unzip();
        // A message without words, in a chat that staff have, may be an answer to them.
        let is_for_staff = self.pages.is_taken_over()
            && messages
                .iter()
                .any(|it| matches!(it, Message::Typed("👍", _) | Message::Photo { .. }));
        let state = &mut self.chats[chat];
        if is_for_staff && state.last_said == LastSaid::Yes {
            state.last_said = LastSaid::Perhaps;
        }
        if let Some(draft) = &self.ledger.drafts[chat] {
            let together = CHATS[chat].sends_bursts_whole();
            let consents = consent::among(&meanings, &draft.ask, state.last_said, together);
            let is_void = consents.is_empty() && meanings.contains(&Meaning::Yes);
            self.ledger.consents[chat] = consents;
            self.ledger.outcomes.extend(is_void.then_some("yes that does not count"));
        }
        if meanings.iter().any(|&meaning| meaning != Meaning::Thanks) {
            state.last_said = LastSaid::No;
        }
        let webhooks = CHATS[chat].burst(webhooks);
        state.webhooks.extend(webhooks.clone());
        webhooks
    }

    fn message(&mut self, chat: usize, message: Message) -> (Value, Meaning) {
        let (customer, state) = (&CHATS[chat], &mut self.chats[chat]);
        let other =
            |webhook: Option<Value>| (webhook.unwrap_or(customer.text("hmm")), Meaning::Other);
        match message {
            Message::Typed(text, meaning) => (customer.text(text), meaning),
            Message::Ask(call) => {
                let (words, about) = self.model.plan(call, chat, &self.ledger, &mut self.rng);
                (state.about, state.delayed_yes) = (about, Some(customer.text("ok")));
                other(Some(customer.text(&words)))
            }
            Message::Tap { confirms, is_newest } => {
                let recent = state.buttons.iter().rev().take(if is_newest { 1 } else { 4 });
                let Some(buttons) = self.rng.choice(recent) else {
                    return (customer.text("ok"), Meaning::Yes);
                };
                let is_current =
                    self.ledger.drafts[chat].is_some() && state.buttons.last() == Some(buttons);
                let meaning = if is_current { Meaning::Tap { confirms } } else { Meaning::Other };
                (customer.tap(&buttons[usize::from(!confirms)]), meaning)
            }
            Message::Photo { caption } => {
                let lapsed = self.world.platforms.host(crate::support::Response::new(403, ""));
                other(Some(customer.photo(caption, &lapsed)))
            }
            Message::EditedYes => other(customer.edited_yes()),
            Message::YesQuotingAnother => other(customer.yes_quoting("older")),
            Message::YesQuotingTheSummary => {
                let quoting = state.summary_id.as_ref().and_then(|id| customer.yes_quoting(id));
                (quoting.unwrap_or(customer.text("ok")), Meaning::Yes)
            }
            Message::DelayedYes => other(state.delayed_yes.take()),
        }
    }

    fn prepare(&mut self, action: Action, chat: usize) -> Option<Tap> {
        let Self { owner: browser, pages, ledger, rng, .. } = self;
        Staff { browser, pages, ledger, rng }.prepare(action, chat)
    }

    fn submit(&mut self, tap: Tap) {
        // The console has no words for a reply that it has sent.
        let unspoken = matches!(tap.deed, Deed::LeavesOrdersAlone).then(String::new);
        let words = tap.form.submit(&self.owner).or(unspoken);
        self.trail.lines.push(format!("    {} {:?}: {words:?}", tap.form.path, tap.deed));
        if let Deed::PauseShop(paused) = tap.deed {
            self.is_shop_paused = paused;
        }
        self.done = words.map(|words| (tap.deed.clone(), words));
        self.old_pages.push(tap);
    }

    fn race(&mut self, chat: usize, yes: Message, action: Action) {
        let tap = self.prepare(action, chat);
        let (webhook, courier) =
            (self.write(chat, &[yes]).remove(0), self.world.platforms.courier());
        // Staff's tap takes longer to reach its write, so the yes sets off after a few pages of its own.
        let (head_start, health) = (self.rng.u8(..6), self.world.url("/readyz"));
        let customer = clock::spawn(move || {
            (0..head_start).for_each(|_| _ = get(&health));
            courier.deliver(CHATS[chat].channel, &webhook)
        });
        if let Some(tap) = tap {
            self.submit(tap);
            self.ledger.outcomes.push("race");
        }
        assert!(customer.join().unwrap());
        if self.done.is_some() {
            self.ledger.consents[chat].iter_mut().for_each(|consent| consent.is_certain = false);
        }
    }

    fn raise_price(&mut self, chat: usize) {
        let item = self.ledger.item_in_draft(chat).unwrap_or(ITEMS[0]);
        let price = self.ledger.shop.raise_price(item);
        self.world.write("shop.new", self.ledger.shop.file());
        std::fs::rename(self.world.path("shop.new"), self.world.path("shop.toml")).unwrap();
        until("the new price", || {
            let menu = self.owner.page("/console/menu");
            dong(between(&menu, &format!("<b>{item}</b>"), "</small>")) == price
        });
    }
}

fn post(world: &World, chat: usize, webhook: &Value) {
    world.platforms.post(CHATS[chat].channel, webhook).assert_ok();
}
