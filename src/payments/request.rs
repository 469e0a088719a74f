//! Asking a customer to transfer what an order still costs.

use serde::Deserialize;

use super::{Payments, memo, vietqr};
use crate::{
    channel, crypto,
    domain::{AmountDue, BookedOrder, Channel, Dong, Language, Part},
    sentences,
    store::StoreError,
};

pub struct PaymentRequest {
    /// All the details, to copy into a bank's app.
    pub text: String,
    /// The QR code's address. `None` without `PUBLIC_URL`.
    pub picture: Option<String>,
    due: AmountDue,
}

impl PaymentRequest {
    /// The request as separate messages, so that it can be left out of a reply if the amount changes before
    /// that is sent.
    pub fn parts(&self, channel: Channel) -> impl Iterator<Item = Part> {
        let parts = channel::split_for(channel, &self.text).into_iter();
        let parts = parts.chain(self.picture.clone().map(Part::picture));
        parts.map(|part| Part { asks_for: Some(self.due.clone()), ..part })
    }
}

/// The parts of a QR code's address. The signature makes it one that nobody can guess or alter, and ties it to
/// the present account.
#[derive(Deserialize)]
pub struct QrLink {
    amount: Dong,
    memo: String,
    signature: String,
}

impl Payments<'_> {
    /// The transfer details and QR code for an order. `None` if the shop names no account, or nothing is left to pay.
    pub async fn request(
        &self,
        order: &BookedOrder,
        language: Language,
    ) -> Result<Option<PaymentRequest>, StoreError> {
        let amount = order.left_to_pay();
        let Some(account) = self.profile.payment.as_ref().filter(|_| amount > Dong(0)) else {
            return Ok(None);
        };
        let keyword = account.bank.sepay_keyword().filter(|_| self.has_sepay);
        let memo = keyword.map(|word| format!("{word} ")).unwrap_or_default()
            + &memo::for_order(&order.number);
        let mut picture = None;
        if let Some(url) = &self.settings.public_url {
            let signature = crypto::hmac_hex(
                &self.store.signing_key().await?,
                &vietqr::payload(account, amount, &memo),
            );
            picture = Some(format!(
                "{url}/pay/{}/{}/{signature}.png",
                amount.0,
                memo.replace(' ', "%20")
            ));
        }
        let text = sentences::payments::transfer_details(order, account, &memo, language);
        Ok(Some(PaymentRequest { text, picture, due: AmountDue::of(order) }))
    }

    /// Whether the order still has exactly the amount left to pay that was asked for.
    pub async fn is_still_due(&self, asked: &AmountDue) -> Result<bool, StoreError> {
        let order = self.store.booked(&asked.order).await?;
        Ok(order.is_some_and(|order| AmountDue::of(&order) == *asked))
    }

    /// The QR code as a PNG. `None` unless this shop made the link, for the account that it has now.
    pub async fn qr_code(&self, link: &QrLink) -> Result<Option<Vec<u8>>, StoreError> {
        let Some(account) = &self.profile.payment else { return Ok(None) };
        let payload = vietqr::payload(account, link.amount, &link.memo);
        let digest = crypto::hmac_sha256(&self.store.signing_key().await?, payload.as_bytes());
        Ok(crypto::is_digest(link.signature.as_bytes(), &digest).then(|| vietqr::png(&payload)))
    }
}
