//! Banks' webhooks, and the QR codes that the platforms fetch.

use actix_web::{
    HttpRequest, HttpResponse,
    web::{Bytes, Path},
};
use serde_json::json;

use super::CurrentShop;
use crate::{
    domain::Reason,
    http::client_address,
    payments::{BankService, QrLink, Unreadable},
};

/// One transfer is well under a kilobyte.
pub const MAX_BODY_BYTES: usize = 64 << 10;

/// A 200 promises that the transfer is stored, and a 503 asks the service to deliver it again.
pub async fn webhook(
    service: BankService,
    request: HttpRequest,
    body: Bytes,
    shop: CurrentShop,
) -> HttpResponse {
    // Transfers are few, so a secret from the console is read afresh for each.
    let is_on_server = service.secret(&shop.settings.connections).is_some();
    if !is_on_server && shop.refresh_connections().await.is_err() {
        return HttpResponse::ServiceUnavailable().finish();
    }
    let connections = shop.connections();
    let Some(secret) = service.secret(&connections) else {
        return HttpResponse::NotFound().finish();
    };
    let header = |name: &str| request.headers().get(name)?.to_str().ok();
    let transfer = match service.receive(secret, header, &body) {
        Ok(transfer) => transfer,
        Err(Unreadable::Malformed) => {
            return HttpResponse::BadRequest().body("The body is not this service's JSON.");
        }
        Err(unsigned) => {
            if unsigned == Unreadable::BadSignature {
                let address = client_address(&request, &shop.settings.trusted_proxies);
                let cause = Reason::BankBadSignature {
                    service: service.to_string(),
                    address: address.to_string(),
                };
                shop.note_bad_signature(cause);
            }
            return HttpResponse::Forbidden().body("The signature is missing, wrong or too old.");
        }
    };
    let profile = shop.profile.load_full();
    let has_paid = match transfer {
        Some(transfer) => {
            let payments = shop.payments(&profile);
            shop.store.replicated(async || payments.receive(transfer.clone()).await).await
        }
        None => Ok(false),
    };
    shop.wake_worker();
    match has_paid {
        // SePay shows `success` to staff as a verdict, while Casso takes it to mean received.
        Ok(has_paid) => HttpResponse::Ok()
            .json(json!({ "success": has_paid || matches!(service, BankService::Casso) })),
        Err(error) => {
            tracing::error!(%service, "a transfer could not be stored: {error}");
            shop.note_store_error(&error);
            HttpResponse::ServiceUnavailable().finish()
        }
    }
}

pub async fn qr_code(link: Path<QrLink>, shop: CurrentShop) -> HttpResponse {
    match shop.payments(&shop.profile.load_full()).qr_code(&link).await {
        Ok(Some(png)) => HttpResponse::Ok().content_type("image/png").body(png),
        Ok(None) => HttpResponse::NotFound().body("There is no such picture."),
        Err(_) => HttpResponse::ServiceUnavailable().finish(),
    }
}
