//! The access rule: from a customer's proof and an order to a view of it. Tools see only views.

mod proof;
mod view;

use std::{
    collections::HashMap,
    sync::{
        Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use jiff::SignedDuration;

use crate::{
    config::Profile,
    domain::{
        BookedOrder, CustomerId, Guess, GuessVerdict, Link, Order, OrderNumber, Phone,
        StaffSettings, audit::ProofKind,
    },
    orders::{AllOrders, OrdersError},
    store::{BookIndex, Store, StoreError},
};

pub use self::{proof::Proof, view::View};

/// The id of a chat's own latest order. `latest-1` stands for that of the phone typed last, and so on.
pub const LATEST: &str = "latest";
const MAX_OWN_ORDERS: usize = 5;
const PHONE_ALONE_REACHES: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Denied {
    /// No such order, or not this customer's. The two must look the same.
    NoMatch,
    NoRecentOrder,
    PhoneNotTyped,
    /// For an order: neither typed, nor that of an earlier order.
    PhoneNotTheirs,
    PhoneLookupOff,
    /// The shop tells it to anyone, so it proves nothing.
    ShopsOwnPhone,
    TooManyGuesses,
    /// Too many wrong numbers were tried with the phone, perhaps by strangers.
    PhoneClosed,
    /// Look-ahead would have taken a last guess. The model is not shown this.
    Deferred,
    GroupChat,
    /// A phone alone may only add items.
    NeedsNumber,
    LeftTheShop,
    /// The order system or Redis is down, which says nothing about the order.
    CannotCheck,
}

impl From<OrdersError> for Denied {
    fn from(_: OrdersError) -> Self {
        Self::CannotCheck
    }
}

impl From<StoreError> for Denied {
    fn from(_: StoreError) -> Self {
        Self::CannotCheck
    }
}

/// Who is asking.
pub struct Asker<'a> {
    pub customer: &'a CustomerId,
    pub proof: Proof,
    /// Their latest messages, for a number that `proof` could not tell from ordinary words.
    pub texts: Vec<&'a str>,
    pub links: &'a [Link],
    pub in_group: bool,
}

/// One customer's way to the orders, for one turn.
pub struct Access<'a> {
    customer: &'a CustomerId,
    texts: Vec<&'a str>,
    links: &'a [Link],
    in_group: bool,
    profile: &'a Profile,
    staff_settings: &'a StaffSettings,
    orders: AllOrders<'a>,
    store: &'a Store,
    proof: Mutex<Proof>,
    looks_ahead: AtomicBool,
    counts_guesses: bool,
    /// Following a stand-in id needs no second lookup. Boxed, so that the map's empty slots stay small.
    by_phone: Mutex<HashMap<Phone, Box<Result<View, Denied>>>>,
}

impl<'a> Access<'a> {
    pub fn new(
        asker: Asker<'a>,
        profile: &'a Profile,
        staff_settings: &'a StaffSettings,
        orders: AllOrders<'a>,
        store: &'a Store,
    ) -> Self {
        let Asker { customer, proof, texts, links, in_group } = asker;
        Self {
            customer,
            texts,
            links,
            in_group,
            profile,
            staff_settings,
            looks_ahead: AtomicBool::default(),
            counts_guesses: true,
            orders,
            store,
            proof: proof.into(),
            by_phone: Mutex::default(),
        }
    }

    /// Only for an owner's trial chat is this false, since a wrong guess also counts against the phone's real holder.
    pub fn counting_guesses(self, counts_guesses: bool) -> Self {
        Self { counts_guesses, ..self }
    }

    pub fn proof(&self) -> MutexGuard<'_, Proof> {
        self.proof.lock().expect("no holder panics")
    }

    /// Runs `lookups` as look-ahead, which never takes a customer's last guess.
    pub async fn looking_ahead<T>(&self, lookups: impl Future<Output = T>) -> T {
        self.looks_ahead.store(true, Relaxed);
        let outcome = lookups.await;
        self.looks_ahead.store(false, Relaxed);
        outcome
    }

    /// The order with this number or stand-in id.
    pub async fn order(&self, id: &str) -> Result<View, Denied> {
        self.refuse_groups()?;
        if id == LATEST {
            return self.own_latest().await;
        }
        if let Some(place) =
            id.strip_prefix(LATEST).and_then(|rest| rest.strip_prefix('-')?.parse::<usize>().ok())
        {
            let phone = self.proof().phones().get(place.wrapping_sub(1)).cloned();
            return self.latest_by_phone(&phone.ok_or(Denied::NoMatch)?).await;
        }
        self.by_number(&id.parse().map_err(|_| Denied::NoMatch)?).await
    }

    /// The newest order that this chat may see without another guess.
    pub async fn own_latest(&self) -> Result<View, Denied> {
        self.refuse_groups()?;
        let mut candidates = vec![self.orders.latest_by_chat(self.customer).await?];
        let rest = self.add_proven(&mut candidates).await;
        let views = candidates
            .iter()
            .flatten()
            .filter_map(|order| Some((order.placed_at, self.settled_view(order)?)));
        let newest = views.max_by_key(|(placed_at, _)| *placed_at).map(|(_, view)| view);
        // An order of the built-in book can be told while the shop's own source is down.
        newest.ok_or(rest.map_or_else(Denied::from, |()| Denied::NoMatch))
    }

    /// The newest of the book's orders that were placed from this chat. Only these are shown with their address.
    pub async fn own_booked(&self) -> Result<Vec<BookedOrder>, Denied> {
        self.refuse_groups()?;
        let Some(book) = self.orders.book else { return Ok(Vec::new()) };
        Ok(book.book(BookIndex::Chat(self.customer), None, None, MAX_OWN_ORDERS).await?)
    }

    /// The order of the book that a view shows, whole. The caller must show no more of it than the proof allows.
    pub async fn booked(&self, view: &View) -> Result<BookedOrder, Denied> {
        self.store.booked(&view.number).await?.ok_or(Denied::NoMatch)
    }

    /// Checks that the customer typed this phone, or has ordered with it here. The model cannot make one up.
    pub async fn check_own_phone(&self, phone: &Phone) -> Result<(), Denied> {
        let is_typed = self.proof().phones().contains(phone);
        let has_ordered_with = |order: &BookedOrder| order.details.phone.as_ref() == Some(phone);
        let is_own = is_typed || self.own_booked().await?.iter().any(has_ordered_with);
        is_own.then_some(()).ok_or(Denied::PhoneNotTheirs)
    }

    /// Stops at the first error, so that a source that is down is not waited for again and again.
    async fn add_proven(&self, orders: &mut Vec<Option<Order>>) -> Result<(), OrdersError> {
        let last_proven = self.proof().last_proven().cloned();
        if let Some(number) = last_proven {
            orders.push(self.orders.by_number(&number).await?);
        }
        for link in self.links {
            orders.push(match link {
                Link::Phone(phone) => self.orders.latest_by_phone(phone).await?,
                Link::Order { number, .. } => self.orders.by_number(number).await?,
            });
        }
        Ok(())
    }

    pub async fn latest_by_phone(&self, phone: &Phone) -> Result<View, Denied> {
        self.refuse_groups()?;
        let known = self.by_phone.lock().expect("no holder panics").get(phone).cloned();
        if let Some(outcome) = known {
            return *outcome;
        }
        let outcome = self.look_up_phone(phone).await;
        if !matches!(outcome, Err(Denied::Deferred)) {
            self.by_phone
                .lock()
                .expect("no holder panics")
                .insert(phone.clone(), outcome.clone().into());
        }
        outcome
    }

    async fn look_up_phone(&self, phone: &Phone) -> Result<View, Denied> {
        let place = self
            .proof()
            .phones()
            .iter()
            .position(|typed| typed == phone)
            .ok_or(Denied::PhoneNotTyped)?;
        if self.is_public(phone) {
            return Err(Denied::ShopsOwnPhone);
        }
        let order = self.orders.latest_by_phone(phone).await?;
        if let Some(view) = order.as_ref().and_then(|order| self.settled_view(order)) {
            return Ok(view);
        }
        if !self.profile.phone_lookup {
            return Err(Denied::PhoneLookupOff);
        }
        self.admit(std::slice::from_ref(phone), None, None).await?;
        let view = order.map(|order| {
            View::status_only(format!("{LATEST}-{}", place + 1), &order, self.profile)
        });
        view.filter(|view| view.is_younger_than(PHONE_ALONE_REACHES)).ok_or(Denied::NoRecentOrder)
    }

    async fn by_number(&self, number: &OrderNumber) -> Result<View, Denied> {
        let order = self.orders.by_number(number).await?;
        if let Some(view) = order.as_ref().and_then(|order| self.settled_view(order)) {
            return Ok(view);
        }
        let phones = self.phones_to_try(number);
        if phones.is_empty() {
            return Err(Denied::NoMatch);
        }
        let hit = order.and_then(|order| {
            Some((phones.iter().find(|phone| order.phones.contains(phone))?, order))
        });
        self.admit(&phones, Some(number), hit.as_ref().map(|(phone, _)| *phone)).await?;
        let (phone, order) = hit.ok_or(Denied::NoMatch)?;
        self.proof().prove(order.number.clone(), phone.clone());
        Ok(View::full(&order, ProofKind::NumberAndPhone, self.profile))
    }

    /// The phones that a guess at `number` rests on; none unless the customer typed the number.
    fn phones_to_try(&self, number: &OrderNumber) -> Vec<Phone> {
        let proof = self.proof();
        // Where a shop numbers its orders by phone, typing that is one fact and not two.
        let as_phone = number.as_str().parse::<Phone>().ok();
        let phones = proof
            .recent_phones()
            .iter()
            .filter(|&phone| !self.is_public(phone) && Some(phone) != as_phone.as_ref());
        let phones: Vec<_> = phones.cloned().collect();
        let is_typed =
            || proof.has_number(number) || self.texts.iter().any(|text| number.is_written_in(text));
        if !phones.is_empty() && is_typed() { phones } else { Vec::new() }
    }

    fn is_public(&self, phone: &Phone) -> bool {
        self.profile.phones().contains(phone) || self.staff_settings.phones().contains(phone)
    }

    /// The view of an order that is already known to be this customer's. No cap applies to it.
    fn settled_view(&self, order: &Order) -> Option<View> {
        let proof = if order.chat.as_ref() == Some(self.customer) {
            ProofKind::ChatId
        } else if self.links.iter().any(|link| link.covers(order)) {
            ProofKind::StaffLink
        } else if self.proof().proving_phones(order).any(|phone| !self.is_public(phone)) {
            ProofKind::NumberAndPhone
        } else {
            return None;
        };
        Some(View::full(order, proof, self.profile))
    }

    async fn admit(
        &self,
        phones: &[Phone],
        number: Option<&OrderNumber>,
        hit: Option<&Phone>,
    ) -> Result<(), Denied> {
        if !self.counts_guesses {
            return Ok(());
        }
        let looks_ahead = self.looks_ahead.load(Relaxed);
        let guess = Guess { customer: self.customer, phones, number, hit, looks_ahead };
        match self.store.count_guess(&guess).await? {
            GuessVerdict::Allowed => Ok(()),
            GuessVerdict::Deferred => Err(Denied::Deferred),
            GuessVerdict::Locked => Err(Denied::TooManyGuesses),
            GuessVerdict::PhoneClosed => Err(Denied::PhoneClosed),
        }
    }

    fn refuse_groups(&self) -> Result<(), Denied> {
        if self.in_group { Err(Denied::GroupChat) } else { Ok(()) }
    }
}
