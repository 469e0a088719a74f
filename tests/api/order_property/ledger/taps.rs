//! Each of staff's taps that was carried out must have met what their page showed, and has its effect on the book.

use super::{Ledger, summary::Summary};
use crate::order_property::{
    Check,
    order::{Order, Status},
    staff::Deed,
    told::{Ask, News},
};

impl Ledger {
    pub(super) fn staff_did(&mut self, deed: Deed, new_number: Option<String>) -> Check {
        let new_number = new_number.ok_or("nobody was told the new order's number");
        match deed {
            Deed::SetStatus { number, shown, status } => {
                ensure!(self.book[&number] == shown, "{number} was no longer as staff saw it");
                let decides = shown.status == Status::Placed;
                self.outcomes.push(if decides { "order decided" } else { "order moved" });
                self.book.insert(number, Order { status, ..shown });
            }
            Deed::Edit { number, shown, bill, address } => {
                let order = self.book[&number].clone();
                let is_as_shown = (&order.bill, &order.address) == (&shown.bill, &shown.address);
                ensure!(is_as_shown, "the edit of {number} undid another change");
                self.rewrite(&number, Order { bill, address, ..order });
                self.outcomes.push("order edited");
            }
            Deed::Enter { order, draft, nonce, known } => {
                let gained = self.book.iter().find(|(number, it)| {
                    it.chat.is_some()
                        && it.chat == order.chat
                        && it.status.is_open()
                        && !known.contains(number)
                });
                ensure!(gained.is_none(), "staff entered an order without having seen {gained:?}");
                ensure!(self.forms_saved.insert(nonce), "one form made two orders");
                draft.map(|id| self.take_draft(id)).transpose()?;
                self.add_order(new_number?, order)?;
                self.outcomes.push("order entered");
            }
            Deed::DecideChange { id, approves, on_card } => {
                let place = self.waiting.iter().position(|change| change.id == id);
                let change = self.waiting.remove(place.ok_or("that change no longer waited")?);
                if approves {
                    self.make(&change, on_card)?;
                    self.outcomes.push("change approved");
                } else {
                    self.decline(&change);
                }
            }
            Deed::ConfirmDraft { id, on_card } => {
                let draft = self.take_draft(id)?;
                self.outcomes.push("draft confirmed by staff");
                if draft.subject.is_none() {
                    return self.book_draft(draft, new_number?, Status::BeingMade);
                }
                self.replace_waiting(&draft);
                self.make(&draft, on_card)?;
            }
            Deed::SoldOut(item, true) => _ = self.shop.sold_out.insert(item),
            Deed::SoldOut(item, false) => _ = self.shop.sold_out.remove(item),
            Deed::PauseShop(_) | Deed::LeavesOrdersAlone => {}
        }
        Ok(())
    }

    /// The asker is told how the order stands, unless they had only a phone.
    fn decline(&mut self, change: &Summary) {
        if let Some(number) = change.number().filter(|_| !matches!(change.ask, Ask::Addition(_))) {
            let status = Some(self.book[number].status);
            self.news_due
                .push((change.chat, News { number: number.to_owned(), status, ..News::default() }));
        }
        self.outcomes.push("change declined");
    }

    fn take_draft(&mut self, id: usize) -> Result<Summary, String> {
        let draft = self.drafts.iter_mut().find_map(|draft| draft.take_if(|it| it.id == id));
        draft.ok_or("staff confirmed a draft that no longer stood".to_owned())
    }
}
