//! A platform's events, from the request into Redis.

use std::net::IpAddr;

use actix_web::{
    HttpRequest, HttpResponse,
    http::{StatusCode, header::HeaderValue},
    web::{Bytes, Data},
};

use crate::{
    channel::{
        Rejection, messenger, zalo_bot,
        zalo_oa::{self, Notice},
    },
    config::Settings,
    domain::{Channel, Inbound},
    http::client_address,
    store::StoreError,
    worker::Intake,
};

pub async fn messenger(
    request: HttpRequest,
    body: Bytes,
    settings: Data<Settings>,
    intake: Data<Intake>,
) -> HttpResponse {
    let Some(channel) = &settings.channels.messenger else {
        return HttpResponse::NotFound().finish();
    };
    match messenger::receive(channel, header(&request, messenger::SIGNATURE_HEADER), &body) {
        Ok(events) => accept(&intake, events).await,
        Err(rejection) => reject(
            &intake,
            Channel::Messenger,
            rejection,
            client_address(&request, &settings.trusted_proxies),
        ),
    }
}

pub async fn zalo_oa(
    request: HttpRequest,
    body: Bytes,
    settings: Data<Settings>,
    intake: Data<Intake>,
) -> HttpResponse {
    let Some(channel) = &settings.channels.zalo_oa else {
        return HttpResponse::NotFound().finish();
    };
    match zalo_oa::receive(channel, header(&request, zalo_oa::SIGNATURE_HEADER), &body) {
        Ok(None) => HttpResponse::Ok().finish(),
        Ok(Some(Notice::Event(event))) => accept(&intake, vec![event]).await,
        Ok(Some(Notice::Withdrawal { customer, alias })) => {
            acknowledge(intake.withdraw(customer, alias).await)
        }
        Err(rejection) => reject(
            &intake,
            Channel::ZaloOa,
            rejection,
            client_address(&request, &settings.trusted_proxies),
        ),
    }
}

pub async fn zalo_bot(
    request: HttpRequest,
    body: Bytes,
    settings: Data<Settings>,
    intake: Data<Intake>,
) -> HttpResponse {
    let Some(channel) = &settings.channels.zalo_bot else {
        return HttpResponse::NotFound().finish();
    };
    match zalo_bot::receive(channel, header(&request, zalo_bot::SECRET_HEADER), &body) {
        Ok(event) => accept(&intake, Vec::from_iter(event)).await,
        Err(rejection) => reject(
            &intake,
            Channel::ZaloBot,
            rejection,
            client_address(&request, &settings.trusted_proxies),
        ),
    }
}

fn header<'a>(request: &'a HttpRequest, name: &str) -> Option<&'a [u8]> {
    request.headers().get(name).map(HeaderValue::as_bytes)
}

async fn accept(intake: &Intake, events: Vec<Inbound>) -> HttpResponse {
    acknowledge(if events.is_empty() { Ok(()) } else { intake.accept(events).await })
}

/// A 200 promises an answer. A 503 asks the platform to deliver again.
fn acknowledge(stored: Result<(), StoreError>) -> HttpResponse {
    HttpResponse::new(stored.map_or(StatusCode::SERVICE_UNAVAILABLE, |()| StatusCode::OK))
}

fn reject(intake: &Intake, channel: Channel, rejection: Rejection, from: IpAddr) -> HttpResponse {
    if rejection == Rejection::Forged {
        intake.forged(channel, from);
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
