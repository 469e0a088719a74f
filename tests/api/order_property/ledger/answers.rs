//! Each reply to a customer's answer must follow from an answer that counts, and has its effect on the book.

use jiff::SignedDuration;

use super::{
    Ledger,
    summary::{Subject, Summary},
};
use crate::{
    order_property::{
        Check,
        order::Status,
        told::{Ask, Obstacle, Said},
    },
    support::clock,
};

const CONFIRM_WITHIN: SignedDuration = SignedDuration::from_mins(30);

impl Ledger {
    pub(super) fn hear(&mut self, chat: usize, said: Said, repeats_draft: bool) -> Check {
        match said {
            Said::Summary { ask, number } => self.show(chat, ask, number, repeats_draft)?,
            Said::Placed(number) => self.place(chat, number, Status::Placed)?,
            Said::Accepted(number) if !self.book.contains_key(&number) => {
                self.place(chat, number, Status::BeingMade)?
            }
            Said::Cancelled(number) | Said::Finished(number)
                if !self.book[&number].status.is_open() =>
            {
                let is_its_draft =
                    self.drafts[chat].as_ref().and_then(Summary::number) == Some(&number);
                if is_its_draft && self.has_said_no(chat) {
                    self.drop_draft(chat)?;
                }
            }
            Said::Finished(number) => return Err(format!("{number} is still open")),
            Said::Cancelled(_) | Said::ChangedAtOnce => self.change_at_once(chat)?,
            Said::RequestSent => {
                let change = self.confirm(chat)?;
                ensure!(!self.is_made_at_once(&change), "staff were asked for {change:?}");
                self.replace_waiting(&change);
                self.waiting.push(change);
                self.outcomes.push("request sent");
            }
            Said::Withdrawn => {
                let withdrawal = self.confirm(chat)?;
                ensure!(withdrawal.ask == Ask::Withdrawal, "a request went for {withdrawal:?}");
                self.waiting.retain(|change| Some(change.id) != withdrawal.withdraws);
                self.outcomes.push("request withdrawn");
            }
            Said::Dropped => {
                let draft = self.drop_draft(chat)?;
                let is_decided = self.obstacles(&draft).contains(&Obstacle::AlreadyDecided);
                ensure!(!is_decided, "a request that staff have decided was said to stand");
            }
            Said::Refused(Obstacle::AlreadyDecided)
                if self.has_said_no(chat) || self.model_drops.contains(&chat) =>
            {
                let draft = self.drop_draft(chat)?;
                let is_decided = self.obstacles(&draft).contains(&Obstacle::AlreadyDecided);
                ensure!(is_decided, "a request that still waits was said to be decided");
            }
            Said::Refused(obstacle) => {
                let draft = self.answered(chat, true)?;
                let is_true = self.obstacles(&draft).contains(&obstacle);
                ensure!(is_true, "{obstacle:?} is no reason to refuse {draft:?}");
                use Obstacle::*;
                if matches!(obstacle, PriceChanged | Expired) {
                    self.consents[chat].clear();
                }
                self.drafts[chat]
                    .take_if(|_| matches!(obstacle, LeftTheShop | OrderChanged | AlreadyDecided));
                self.outcomes.push("yes refused or asked again");
            }
            Said::OldButton => self.outcomes.push("old button"),
            Said::Accepted(_) | Said::Entered(_) => {}
        }
        Ok(())
    }

    fn show(&mut self, chat: usize, ask: Ask, number: Option<String>, repeats: bool) -> Check {
        self.summaries_shown += 1;
        let (id, shown_at) = (self.summaries_shown, clock::now());
        let draft = match self.drafts[chat].take() {
            Some(earlier) if repeats => Summary { id, shown_at, ask, ..earlier },
            _ => {
                self.consents[chat].retain(|consent| consent.is_certain);
                ensure!(
                    self.consents[chat].is_empty(),
                    "a new summary came before the answer to the last"
                );
                let about_it = |change: &&Summary| change.number() == number.as_deref();
                let last_waiting = self.waiting_in(chat).filter(about_it).last();
                let cancels_again = ask == Ask::Cancellation
                    && self.waiting_in(chat).filter(about_it).any(|it| it.ask == Ask::Cancellation);
                ensure!(!cancels_again, "a second cancellation was offered while one waits");
                let subject = number.map(|number| Subject {
                    was: self.book[&number].clone(),
                    edits: self.edits_of(&number),
                    number,
                });
                let withdraws = last_waiting.map(|change| change.id);
                Summary { id, chat, ask, subject, withdraws, shown_at }
            }
        };
        ensure!(draft.is_consistent(), "this summary does not add up: {draft:?}");
        self.drafts[chat] = Some(draft);
        Ok(())
    }

    /// The chat's draft, which the customer must have given this answer to.
    fn answered(&mut self, chat: usize, confirms: bool) -> Result<Summary, String> {
        let draft = self.drafts[chat].clone().ok_or("a draft was settled that does not stand")?;
        let consents = &mut self.consents[chat];
        let is_given = consents.first().is_some_and(|consent| consent.confirms == confirms);
        ensure!(is_given, "no answer that counts settled {draft:?}");
        consents.remove(0);
        Ok(draft)
    }

    fn has_said_no(&self, chat: usize) -> bool {
        self.consents[chat].first().is_some_and(|consent| !consent.confirms)
    }

    /// Takes the chat's draft away, which needs the customer's no or the model's call.
    fn drop_draft(&mut self, chat: usize) -> Result<Summary, String> {
        if !self.has_said_no(chat) && self.model_drops.remove(&chat) {
            self.outcomes.push("draft dropped by the model");
        } else {
            self.answered(chat, false)?;
            self.outcomes.push("draft dropped");
        }
        self.drafts[chat].take().ok_or("a draft was dropped that does not stand".to_owned())
    }

    /// Spends the chat's draft on the customer's yes.
    fn confirm(&mut self, chat: usize) -> Result<Summary, String> {
        let draft = self.answered(chat, true)?;
        let obstacles = self.obstacles(&draft);
        ensure!(obstacles.is_empty(), "a yes was taken despite {obstacles:?}: {draft:?}");
        self.drafts[chat] = None;
        Ok(draft)
    }

    /// Every reason to refuse a yes to this summary now, or to ask again.
    fn obstacles(&self, draft: &Summary) -> Vec<Obstacle> {
        let (shop, added) = (&self.shop, draft.added_units());
        let is_sold_out = added.0.keys().any(|item| shop.sold_out.contains(&**item));
        let is_mispriced = added
            .0
            .iter()
            .any(|(item, units)| units.amount != units.quantity * shop.prices[&**item]);
        let subject = draft.subject.as_ref();
        let has_left = subject.is_some_and(|it| !self.book[&it.number].status.is_in_shop());
        let is_withdrawal = draft.ask == Ask::Withdrawal;
        let is_decided = self.waiting.iter().all(|change| Some(change.id) != draft.withdraws);
        let all = [
            (Obstacle::SoldOut, is_sold_out),
            (Obstacle::PriceChanged, is_mispriced),
            (Obstacle::Expired, clock::now().duration_since(draft.shown_at) > CONFIRM_WITHIN),
            (Obstacle::LeftTheShop, has_left && !is_withdrawal),
            (Obstacle::OrderChanged, self.is_outdated(draft)),
            (Obstacle::AlreadyDecided, is_decided && is_withdrawal),
        ];
        all.into_iter().filter_map(|(obstacle, holds)| holds.then_some(obstacle)).collect()
    }

    fn place(&mut self, chat: usize, number: String, status: Status) -> Check {
        let draft = self.confirm(chat)?;
        let is_automatic = status == Status::BeingMade;
        self.book_draft(draft, number.clone(), status)?;
        let is_small = self.book[&number].bill.total < self.shop.auto_accept_under;
        ensure!(is_small || !is_automatic, "{number} is too large to accept automatically");
        self.outcomes.push(if is_automatic { "accepted automatically" } else { "placed" });
        Ok(())
    }

    fn is_made_at_once(&self, change: &Summary) -> bool {
        let order = change.number().map(|number| &self.book[number]);
        order.is_some_and(|order| order.status == Status::Placed && order.chat == Some(change.chat))
    }

    fn change_at_once(&mut self, chat: usize) -> Check {
        let change = self.confirm(chat)?;
        ensure!(self.is_made_at_once(&change), "staff were not asked for {change:?}");
        self.outcomes.push("changed at once");
        self.replace_waiting(&change);
        self.make(&change, None)
    }
}
