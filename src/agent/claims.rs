//! Holding what a reply says of an order against the chat's orders and the turn's lookups.

use crate::{
    domain::{
        Activity, Claim, Mentions, OrderFacts, PaymentStatus, Statement, audit::Event,
        speaks_of_a_balance, statements_in, text::shorten,
    },
    tools::Context,
};

const MAX_LOGGED_CHARS: usize = 300;

/// A sentence of a reply that no order bears out.
pub struct Unfounded<'a>(Statement<'a>);

pub fn unfounded<'a>(reply: &'a str, context: &Context) -> Vec<Unfounded<'a>> {
    let statements = statements_in(reply);
    if statements.is_empty() {
        return Vec::new();
    }
    let mut orders = context.reply_extras().looked_up.clone();
    orders.extend(context.chat.open.iter().map(OrderFacts::from));
    let evidence = Evidence { reply, orders, has_draft: context.chat.draft.is_some() };
    statements.into_iter().filter(|it| !evidence.bears_out(it)).map(Unfounded).collect()
}

/// For the words beside a call that ends the turn. Code's own sentence follows them, so they need no rewriting.
pub fn without_unfounded(text: &str, context: &Context, events: &mut Vec<Event>) -> String {
    unfounded(text, context).iter().fold(text.to_owned(), |kept, claim| {
        events.push(claim.withheld());
        kept.replacen(claim.0.sentence, "", 1)
    })
}

impl Unfounded<'_> {
    pub fn withheld(&self) -> Event {
        let sentence = shorten(self.0.sentence.trim(), MAX_LOGGED_CHARS);
        Event::Activity { what: Activity::ClaimWithheld { sentence } }
    }

    /// What the model is told, so that it writes its reply again.
    pub fn correction(&self) -> String {
        format!(
            "[That reply was not sent. It says that an order is {}, and neither this chat's orders nor this turn's \
             lookups show that. Call the tool that does it or checks it, or write the reply again without saying so]",
            self.0.claim
        )
    }
}

struct Evidence<'a> {
    reply: &'a str,
    orders: Vec<OrderFacts>,
    has_draft: bool,
}

impl Evidence<'_> {
    /// A sentence that names orders is held against those alone.
    fn bears_out(&self, statement: &Statement) -> bool {
        let is_named = |order: &&OrderFacts| order.number.is_written_in(statement.sentence);
        let fits = |order| self.fits(statement.claim, order);
        match statement.claim {
            // The reply flags the chat, which makes it true.
            Claim::Person => true,
            _ if self.orders.iter().any(|order| is_named(&order)) => {
                self.orders.iter().filter(is_named).any(fits)
            }
            _ if self.names_an_unknown_order(statement.sentence) => false,
            // It would be taken to mean the summary that has yet to be confirmed.
            Claim::Placed if self.has_draft => false,
            _ => self.orders.iter().any(fits),
        }
    }

    /// A number counts as known if it is a part of one, since replies shorten DH1041 to 1041.
    fn names_an_unknown_order(&self, sentence: &str) -> bool {
        let is_known =
            |typed: &String| self.orders.iter().any(|it| it.number.as_str().contains(typed));
        !Mentions::in_text(sentence).marked.iter().all(is_known)
    }

    fn fits(&self, claim: Claim, order: &OrderFacts) -> bool {
        let says_cancelled =
            || statements_in(self.reply).iter().any(|it| it.claim == Claim::Cancelled);
        match claim {
            Claim::Person => true,
            Claim::Placed => !order.is_called_off || says_cancelled(),
            Claim::Changed => order.is_changed,
            Claim::Cancelled => order.is_called_off,
            Claim::Paid => match order.payment {
                PaymentStatus::Unpaid => false,
                PaymentStatus::PartPaid => speaks_of_a_balance(self.reply),
                PaymentStatus::Paid | PaymentStatus::RefundDue | PaymentStatus::Refunded => true,
            },
        }
    }
}
