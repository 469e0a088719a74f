//! A platform's events, from the request into Redis.

use std::{net::IpAddr, panic::resume_unwind};

use actix_web::{
    HttpRequest, HttpResponse,
    http::{StatusCode, header::HeaderValue},
    web::Bytes,
};
use tokio::{sync::Semaphore, task::spawn_blocking};

use super::CurrentShop;
use crate::{
    channel::{
        LARGE_BODY_BYTES, Rejection, messenger, zalo_bot,
        zalo_oa::{self, Notice},
    },
    config::ChannelSettings,
    crypto::is_secret,
    domain::Channel,
    http::client_address,
    store::StoreError,
};

/// Large bodies are read one at a time, so that they take one core at most.
static LARGE_BODY_TURN: Semaphore = Semaphore::const_new(1);

pub async fn messenger(request: HttpRequest, body: Bytes, shop: CurrentShop) -> HttpResponse {
    let signature = header(&request, messenger::SIGNATURE_HEADER);
    let received = read(&shop, body, move |channels, body| {
        let page = channels.messenger.as_ref()?;
        let events = messenger::receive(page, bytes(&signature), body);
        Some(events.map(|events| (events, messenger::policy_notices(page, body))))
    });
    let store = async |(events, notices)| {
        for notice in notices {
            shop.note_policy(notice).await?;
        }
        shop.worker.accept(events).await
    };
    respond(&request, &shop, Channel::Messenger, received.await, store).await
}

pub async fn zalo_oa(request: HttpRequest, body: Bytes, shop: CurrentShop) -> HttpResponse {
    let signature = header(&request, zalo_oa::SIGNATURE_HEADER);
    let received = read(&shop, body, move |channels, body| {
        Some(zalo_oa::receive(channels.zalo_oa.as_ref()?, bytes(&signature), body))
    });
    let store = async |notice| match notice {
        None => Ok(()),
        Some(Notice::Event(event)) => shop.worker.accept(vec![event]).await,
        Some(Notice::Withdrawal { customer, alias }) => shop.withdraw(customer, alias).await,
    };
    respond(&request, &shop, Channel::ZaloOa, received.await, store).await
}

pub async fn zalo_bot(request: HttpRequest, body: Bytes, shop: CurrentShop) -> HttpResponse {
    let secret = header(&request, zalo_bot::SECRET_HEADER);
    let received = read(&shop, body, move |channels, body| {
        let (bot, secret) = (channels.zalo_bot.as_ref()?, bytes(&secret));
        if body.len() > LARGE_BODY_BYTES && !is_secret(secret.unwrap_or_default(), &bot.secret) {
            return Some(Err(Rejection::Unsigned));
        }
        Some(zalo_bot::receive(bot, secret, body))
    });
    let store = async |event| shop.worker.accept(Vec::from_iter(event)).await;
    respond(&request, &shop, Channel::ZaloBot, received.await, store).await
}

fn header(request: &HttpRequest, name: &str) -> Option<HeaderValue> {
    request.headers().get(name).cloned()
}

fn bytes(header: &Option<HeaderValue>) -> Option<&[u8]> {
    header.as_ref().map(HeaderValue::as_bytes)
}

/// Verifies and parses a body with `receive`: a large one off the thread, which all customers share.
async fn read<T: Send + 'static>(
    shop: &CurrentShop,
    body: Bytes,
    receive: impl FnOnce(&ChannelSettings, &[u8]) -> T + Send + 'static,
) -> T {
    if body.len() <= LARGE_BODY_BYTES {
        return receive(&shop.settings.channels, &body);
    }
    let (turn, shop) = (LARGE_BODY_TURN.acquire().await, shop.clone());
    let reading = spawn_blocking(move || {
        // Held in here, since the work goes on even if the sender hangs up.
        let _turn = turn;
        receive(&shop.settings.channels, &body)
    });
    reading.await.unwrap_or_else(|error| resume_unwind(error.into_panic()))
}

/// `received` is `None` for a channel that is not set up.
async fn respond<T>(
    request: &HttpRequest,
    shop: &CurrentShop,
    channel: Channel,
    received: Option<Result<T, Rejection>>,
    store: impl AsyncFnOnce(T) -> Result<(), StoreError>,
) -> HttpResponse {
    match received {
        None => HttpResponse::NotFound().finish(),
        Some(Ok(events)) => acknowledge(store(events).await),
        Some(Err(rejection)) => reject(
            shop,
            channel,
            rejection,
            client_address(request, &shop.settings.trusted_proxies),
        ),
    }
}

/// A 200 promises an answer. A 503 asks the platform to deliver again.
fn acknowledge(stored: Result<(), StoreError>) -> HttpResponse {
    HttpResponse::new(stored.map_or(StatusCode::SERVICE_UNAVAILABLE, |()| StatusCode::OK))
}

fn reject(
    shop: &CurrentShop,
    channel: Channel,
    rejection: Rejection,
    from: IpAddr,
) -> HttpResponse {
    if rejection == Rejection::Forged {
        shop.note_bad_signature(channel, from);
    }
    match (channel, rejection) {
        // Zalo saves a webhook's address only if its probe, which is unsigned, gets a 200.
        (Channel::ZaloOa, _) => HttpResponse::Ok().finish(),
        (_, Rejection::Malformed) => {
            HttpResponse::BadRequest().body("The body is not this platform's JSON.")
        }
        _ => HttpResponse::Forbidden().body("The signature or secret is missing or wrong."),
    }
}
