//! A platform's events, from the request into Redis.

use std::sync::Arc;

use actix_web::{HttpRequest, HttpResponse, http::header::HeaderValue, web::Bytes};
use tokio::sync::Semaphore;

use super::{CurrentShop, adapters::read_with_any};
use crate::{
    blocking,
    channel::{Adapter, LARGE_BODY_BYTES, Notice, Rejection, rules},
    domain::{Channel, Reason},
    http::client_address,
    store::StoreError,
};

/// Large bodies are read one at a time, so that they take one core at most.
static LARGE_BODY_PERMIT: Semaphore = Semaphore::const_new(1);

/// Every channel's webhook. A 200 promises an answer, and a 503 asks the platform to deliver again.
pub async fn webhook(
    channel: Channel,
    request: HttpRequest,
    body: Bytes,
    shop: CurrentShop,
) -> HttpResponse {
    let proof = request.headers().get(rules(channel).proof_header);
    let read = async |adapter| Some(read(adapter, proof.cloned(), body.clone()).await);
    // An adapter finds nothing in the events of another account, which may be the shop's new one.
    match read_with_any(&shop, channel, read, |notices| !notices.is_empty()).await {
        Ok(Some(Ok(notices))) if notices.is_empty() => HttpResponse::Ok().finish(),
        Ok(Some(Ok(notices))) => {
            match shop.store.replicated(async || store(&shop, notices.clone()).await).await {
                Ok(()) => HttpResponse::Ok().finish(),
                Err(_) => HttpResponse::ServiceUnavailable().finish(),
            }
        }
        Ok(Some(Err(rejection))) => reject(&shop, channel, rejection, &request),
        Ok(None) => HttpResponse::NotFound().finish(),
        Err(_) => HttpResponse::ServiceUnavailable().finish(),
    }
}

/// Verifies and parses a body. A large one is read off this thread, which all customers share.
async fn read(
    adapter: Arc<dyn Adapter>,
    proof: Option<HeaderValue>,
    body: Bytes,
) -> Result<Vec<Notice>, Rejection> {
    let is_large = body.len() > LARGE_BODY_BYTES;
    let receive = move || adapter.receive(proof.as_ref().map(HeaderValue::as_bytes), &body);
    if !is_large {
        return receive();
    }
    let permit = LARGE_BODY_PERMIT.acquire().await;
    let reading = blocking::run(move || {
        // Held in here, since the work goes on even if the sender hangs up.
        let _permit = permit;
        receive()
    });
    reading.await
}

/// The conversations' events are stored all in one write. Comments come after them, and so delay none.
async fn store(shop: &CurrentShop, notices: Vec<Notice>) -> Result<(), StoreError> {
    let (mut events, mut comments) = (Vec::new(), Vec::new());
    for notice in notices {
        match notice {
            Notice::Event(event) => events.push(event),
            Notice::Comment(comment) => comments.push(comment),
            Notice::Withdrawal { customer, alias, platform } => {
                shop.withdraw(customer, alias, platform).await?
            }
            Notice::Policy(notice) => shop.note_policy(notice).await?,
        }
    }
    shop.worker.take_comment_echoes(&mut events).await?;
    shop.worker.accept(events).await?;
    shop.worker.accept_comments(comments).await
}

fn reject(
    shop: &CurrentShop,
    channel: Channel,
    rejection: Rejection,
    request: &HttpRequest,
) -> HttpResponse {
    if rejection == Rejection::Forged {
        let address = client_address(request, &shop.settings.trusted_proxies).to_string();
        shop.note_bad_signature(Reason::BadSignature { channel, address });
    }
    match rejection {
        _ if rules(channel).acknowledges_rejected => HttpResponse::Ok().finish(),
        Rejection::Malformed => {
            HttpResponse::BadRequest().body("The body is not this platform's JSON.")
        }
        Rejection::Forged | Rejection::Unsigned => {
            HttpResponse::Forbidden().body("The signature or secret is missing or wrong.")
        }
    }
}
