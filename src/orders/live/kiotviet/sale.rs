//! What a customer calls an order. KiotViet keeps it as an order, as invoices made from one, or as an invoice alone.

use super::record::{Record, is_same};
use crate::{
    config::OrderField::{self, *},
    domain::{Stage, Status},
    orders::{
        from_table::StatusCells,
        live::hit::Hit,
        status_words::{PAID, UNKNOWN},
    },
};

pub struct Sale<'a> {
    /// The record that was found, which gives the sale its number, time and buyer.
    head: &'a Record,
    /// Its invoices that stand, newest first. Empty for an order that has none.
    invoices: Vec<&'a Record>,
    /// Whether `head` is an order that its invoices cover only in part so far.
    is_partly_invoiced: bool,
}

impl<'a> Sale<'a> {
    /// Each sale once: an invoice that belongs to one of `orders`, or was replaced, is none of its own.
    pub fn all(orders: &'a [Record], invoices: &'a [Record]) -> impl Iterator<Item = Self> {
        let alone = invoices.iter().filter(|invoice| {
            !orders.iter().any(|order| invoice.is_invoice_of(order))
                && !invoices.iter().any(|other| other.replaces(invoice))
        });
        (orders.iter().map(|order| Self::of_order(order, invoices)))
            .chain(alone.map(|invoice| Self::of_invoice(invoice, invoices)))
    }

    /// `invoices` may hold those of other orders too.
    pub fn of_order(order: &'a Record, invoices: &'a [Record]) -> Self {
        let stands = |invoice: &&Record| invoice.is_invoice_of(order) && !invoice.is_cancelled();
        let invoices: Vec<_> = invoices.iter().filter(stands).collect();
        let is_open = order.status().and_then(|it| Status::of(&it)) != Some(Status::Delivered);
        let invoiced: f64 = invoices.iter().map(|invoice| invoice.units()).sum();
        Self { head: order, invoices, is_partly_invoiced: is_open && invoiced < order.units() }
    }

    /// `others` may hold the invoice that replaced it.
    pub fn of_invoice(invoice: &'a Record, others: &'a [Record]) -> Self {
        let current = others.iter().find(|other| other.replaces(invoice)).unwrap_or(invoice);
        Self { head: invoice, invoices: vec![current], is_partly_invoiced: false }
    }

    /// `customers` may hold the buyer. Nothing of any other customer is used.
    pub fn hit(&self, customers: &[Record]) -> Hit {
        let head = self.head;
        let buyer = customers.iter().find(|customer| is_same(customer.id(), head.buyer_id()));
        let of_buyer = |pointer| buyer.and_then(|buyer| buyer.text(pointer));
        let (parcel, status) = (self.parcel(), self.status());
        let contents = self.sole_invoice().unwrap_or(head);
        let recipients = self.invoices.iter().chain([&head]);
        let cells = [
            // An invoice goes by its order's number, so that staff's links and approved changes hold for both.
            (OrderId, head.text("/orderCode").or_else(|| head.code())),
            (DisplayId, head.code()),
            (Phone, of_buyer("/contactNumber")),
            (Psid, of_buyer("/psidFacebook")),
            (PlacedAt, head.text("/purchaseDate")),
            (Currency, Some("VND".to_owned())),
            (Total, contents.text("/total")),
            (Courier, parcel.delivery("partnerDelivery/name")),
            (TrackingCode, parcel.delivery("deliveryCode")),
        ];
        let cells = (cells.into_iter())
            .chain(recipients.map(|record| (RecipientPhone, record.delivery("contactNumber"))))
            .chain(self.payment(Stage::of(&status)).into_iter().flatten())
            .chain([(OrderField::Status, Some(status))]);
        let mut hit = Hit::new(cells.map(|(field, cell)| (field, cell.unwrap_or_default())));
        contents.items().for_each(|item| hit.add_item(item));
        hit
    }

    /// The invoice that is the whole sale. It is later than the order, and may differ from it.
    fn sole_invoice(&self) -> Option<&'a Record> {
        match self.invoices[..] {
            [invoice] if !self.is_partly_invoiced => Some(invoice),
            _ => None,
        }
    }

    /// The record to track: the newest invoice that has not arrived, or else the newest.
    fn parcel(&self) -> &'a Record {
        let on_its_way = self.invoices.iter().find(|invoice| !has_arrived(invoice));
        on_its_way.or(self.invoices.first()).unwrap_or(&self.head)
    }

    fn status(&self) -> String {
        if self.invoices.is_empty() {
            let words = self.head.status().unwrap_or_else(|| UNKNOWN.to_owned());
            // An order is "completed" once it is invoiced, which says nothing of its arrival.
            return Status::in_place_of(&words, true).map_or(words, |it| it.words().to_owned());
        }
        if self.is_partly_invoiced && has_arrived(self.parcel()) {
            return Status::PartlyDelivered.words().to_owned();
        }
        invoice_status(self.parcel())
    }

    /// `None` where the payments are spread over several records.
    fn payment(&self, stage: Option<Stage>) -> Option<[(OrderField, Option<String>); 3]> {
        let record = if self.invoices.is_empty() { self.head } else { self.sole_invoice()? };
        let total = record.amount("/total");
        let is_paid = total > 0.0 && record.amount("/totalPayment") >= total;
        let awaits_cod = !is_paid && record.text("/usingCod").is_some_and(|it| it == "true");
        let is_over = matches!(stage, Some(Stage::Delivered | Stage::Cancelled));
        // KiotViet counts what the courier has collected only once the shop has received it.
        let is_with_courier = awaits_cod && stage == Some(Stage::Delivered);
        let cod = record.delivery("priceCodPayment").filter(|amount| amount != "0");
        Some([
            (PaymentStatus, is_paid.then(|| PAID.to_owned())),
            (PaidAmount, record.text("/totalPayment").filter(|_| !is_with_courier)),
            (CodAmount, cod.filter(|_| awaits_cod && !is_over)),
        ])
    }
}

/// An invoice's own status or its delivery's, whichever prevails in an export too.
fn invoice_status(invoice: &Record) -> String {
    let status = invoice.status();
    let cells = StatusCells {
        status: status.as_deref(),
        delivery: invoice.delivery_status(),
        ..StatusCells::default()
    };
    cells.prevailing().unwrap_or(UNKNOWN).to_owned()
}

fn has_arrived(invoice: &Record) -> bool {
    Status::of(&invoice_status(invoice)) == Some(Status::Delivered)
}
