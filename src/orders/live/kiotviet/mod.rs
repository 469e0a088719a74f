//! Orders and invoices in KiotViet.
//!
//! A lookup takes two rounds of requests, since the buyer's phone and an order's invoice are records of their own.
//! The second round is made even when the first finds nothing, so that both cases take as long and fail alike.

mod record;
mod sale;

use futures_util::future::{try_join, try_join_all};
use indexmap::IndexSet;

use self::{record::Record, sale::Sale};
use super::{hit::Hit, spelling::Spelling};
use crate::{
    config::{Env, KiotVietConfig},
    domain::{OrderNumber, Phone, Reason},
    orders::key::Key,
    systems::{
        kiotviet::{Failure, KiotViet, MAX_PAGE_SIZE, Page},
        request::escaped,
    },
};

/// The id to ask for when the first round found none. A 0 could be taken for "no filter".
const STAND_IN_ID: &str = "1";
/// How the codes start that KiotViet gives to orders and to invoices.
const OWN_PREFIXES: [&str; 2] = ["DH", "HD"];
const NEWEST: &str = "orderBy=purchaseDate&orderDirection=Desc&pageSize=20";

pub struct Sales(KiotViet);

impl Sales {
    pub fn new(config: &KiotVietConfig, env: &Env) -> Result<Self, Reason> {
        KiotViet::new(config, env).map(Self)
    }

    /// `None` for a chat, by which KiotViet cannot search.
    pub async fn hits(&self, key: Key<'_>) -> Result<Option<Vec<Hit>>, Reason> {
        match key {
            Key::Number(number) => Ok(Some(Vec::from_iter(self.by_number(number).await?))),
            Key::Phone(phone) => self.by_phone(phone).await.map(Some),
            Key::Chat(_) => Ok(None),
        }
    }

    async fn by_number(&self, number: &OrderNumber) -> Result<Option<Hit>, Reason> {
        let (order, invoice) =
            try_join(self.by_code("orders", number), self.by_code("invoices", number)).await?;
        let buyer_id = order.as_ref().or(invoice.as_ref()).and_then(Record::buyer_id);
        let buyer_id = buyer_id.as_deref().unwrap_or(STAND_IN_ID);
        let related = match order.as_ref().and_then(Record::id) {
            Some(id) => format!("orderId={}", escaped(&id)),
            None => format!("customerIds={}", escaped(buyer_id)),
        };
        let buyer = format!("/customers/{}", escaped(buyer_id));
        let (buyer, invoices) = try_join(self.one(&buyer), self.invoices(&related)).await?;
        let sale = (order.as_ref().map(|order| Sale::of_order(order, &invoices)))
            .or_else(|| Some(Sale::of_invoice(invoice.as_ref()?, &invoices)));
        Ok(sale.map(|sale| sale.hit(buyer.as_slice())))
    }

    /// Finds the buyer's sales only, since KiotViet cannot search by a recipient's phone.
    async fn by_phone(&self, phone: &Phone) -> Result<Vec<Hit>, Reason> {
        // The tail finds a phone that was saved with +84.
        let spellings = [Spelling::Phone, Spelling::PhoneTail];
        let searches = spellings.iter().filter_map(|it| it.of(Key::Phone(phone), None)).map(|it| {
            let query = format!("includeCustomerSocial=true&pageSize={MAX_PAGE_SIZE}");
            self.list(format!("/customers?contactNumber={}&{query}", escaped(&it)))
        });
        let found = try_join_all(searches).await?.into_iter().flatten();
        let buyers: Vec<_> = found.filter(|customer| customer.has_phone(phone)).collect();
        let ids: IndexSet<_> = buyers.iter().filter_map(Record::id).collect();
        let ids = Vec::from_iter(ids.iter().map(|id| escaped(id).to_string())).join(",");
        let filter = format!("customerIds={}", if ids.is_empty() { STAND_IN_ID } else { &ids });
        let orders = self.list(format!("/orders?{filter}&includeOrderDelivery=true&{NEWEST}"));
        let (orders, invoices) = try_join(orders, self.invoices(&filter)).await?;
        Ok(Sale::all(&orders, &invoices).map(|sale| sale.hit(&buyers)).collect())
    }

    /// The record of `resource` with this very number.
    async fn by_code(
        &self,
        resource: &str,
        number: &OrderNumber,
    ) -> Result<Option<Record>, Reason> {
        let paths: Vec<_> = codes(number)
            .iter()
            .map(|code| format!("/{resource}/code/{}", escaped(code)))
            .collect();
        let found = try_join_all(paths.iter().map(|path| self.one(path))).await?;
        Ok(found.into_iter().flatten().find(|record| record.has_number(number)))
    }

    async fn invoices(&self, filter: &str) -> Result<Vec<Record>, Reason> {
        self.list(format!("/invoices?{filter}&includeInvoiceDelivery=true&{NEWEST}")).await
    }

    async fn one(&self, path: &str) -> Result<Option<Record>, Reason> {
        match self.0.get::<Record>(path).await {
            // An error that came with status 200 must not pass for a record that does not match.
            Ok(record) if record.id().is_none() => Err(Reason::AnswerNotJson),
            Ok(record) => Ok(Some(record)),
            Err(Failure::NotFound(_) | Failure::OrderingOff) => Ok(None),
            Err(Failure::Other(cause)) => Err(cause),
        }
    }

    async fn list(&self, path: String) -> Result<Vec<Record>, Reason> {
        match self.0.get::<Page<Record>>(&path).await {
            Ok(page) => Ok(page.data),
            Err(Failure::OrderingOff) => Ok(Vec::new()),
            Err(failure) => Err(failure.into_reason()),
        }
    }
}

/// The ways in which KiotViet may hold a number: as `HD000123.01`, as it was typed, or as a shop's own `A-1001`.
fn codes(number: &OrderNumber) -> IndexSet<String> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let typed = Some(number.as_written().to_uppercase()).filter(|it| it.chars().all(is_plain));
    let is_shops_own = !OWN_PREFIXES.iter().any(|prefix| number.as_str().starts_with(prefix));
    let dashed = Spelling::NumberDashed.of(Key::Number(number), None).filter(|_| is_shops_own);
    [Some(number.as_str().replace('-', ".")), typed, dashed].into_iter().flatten().collect()
}
