//! The demo's chat page, and the JSON that it polls.

mod comment;
mod trace;

use std::sync::OnceLock;

use actix_web::{
    Error, HttpResponse, Result,
    body::MessageBody,
    dev::{ServiceRequest, ServiceResponse},
    error::{ErrorBadRequest, ErrorForbidden, ErrorNotFound, ErrorServiceUnavailable},
    http::header,
    middleware::{DefaultHeaders, Next, from_fn},
    web,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::next_step::NextStep;
use crate::{
    domain::{Channel, CustomerId, Language, audit::Seq},
    http::is_loopback,
    sandbox::{
        Conversation, Customers, Thread,
        photo::{self, SamplePhoto},
        sample,
    },
};

const SCRIPT: &str = "text/javascript; charset=utf-8";
const STYLE: &str =
    concat!(include_str!("../../console/assets/palette.css"), include_str!("page.css"));
/// Each file's path, content type and text.
const FILES: [(&str, &str, &str); 7] = [
    ("/", "text/html; charset=utf-8", include_str!("index.html")),
    ("/demo/page.css", "text/css; charset=utf-8", STYLE),
    ("/demo/icon.svg", "image/svg+xml", include_str!("icon.svg")),
    ("/demo/page.js", SCRIPT, include_str!("page.js")),
    ("/demo/draw.js", SCRIPT, include_str!("draw.js")),
    ("/demo/words.js", SCRIPT, include_str!("words.js")),
    ("/demo/suggestions.json", "application/json", include_str!("suggestions.json")),
];

/// Empty until the bot has started.
type State = web::Data<OnceLock<Customers>>;

#[derive(Deserialize)]
struct Message {
    text: String,
    /// The payload of the quick reply that was tapped.
    payload: Option<String>,
    photo: Option<SamplePhoto>,
}

#[derive(Deserialize)]
struct ChatQuery {
    /// The first record that the page does not have yet.
    #[serde(default)]
    from: Seq,
    language: Option<Language>,
}

#[derive(Serialize)]
struct Chat {
    #[serde(flatten)]
    thread: Thread,
    records: Vec<Value>,
    next: Option<NextStep>,
}

pub fn routes(config: &mut web::ServiceConfig) {
    let resource = |path| {
        let headers = DefaultHeaders::new()
            .add((header::CONTENT_SECURITY_POLICY, "default-src 'self'; frame-ancestors 'none'"))
            .add((header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
            .add((header::CACHE_CONTROL, "no-store"));
        web::resource(path).wrap(from_fn(only_from_this_machine)).wrap(headers)
    };
    for (path, content_type, text) in FILES {
        let file = move || async move { HttpResponse::Ok().content_type(content_type).body(text) };
        config.service(resource(path).route(web::get().to(file)));
    }
    config.service(resource(photo::ROUTE).route(web::get().to(photo::serve)));
    config.service(resource("/demo/about").route(web::get().to(about))).service(
        resource("/demo/conversations/{psid}")
            .route(web::get().to(conversation))
            .route(web::post().to(say)),
    );
    config.service(resource("/demo/conversations/{psid}/pay").route(web::post().to(pay)));
    config.service(
        resource("/demo/conversations/{psid}/comment").route(web::post().to(comment::write)),
    );
}

/// Refuses a request unless it is from the demo's own page at a loopback address. Another site open in the
/// same browser could otherwise spend the owner's API key, by posting here or by pointing a name of its own
/// at 127.0.0.1.
async fn only_from_this_machine(
    request: ServiceRequest,
    next: Next<impl MessageBody>,
) -> Result<ServiceResponse<impl MessageBody>, Error> {
    let headers = request.headers();
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let same_origin =
        headers.get(header::ORIGIN).is_none_or(|origin| *origin == format!("http://{host}"));
    if !is_loopback(host) || !same_origin {
        return Err(ErrorForbidden("The demo answers only its own page, at a loopback address."));
    }
    next.call(request).await
}

async fn about(state: State) -> Result<HttpResponse> {
    let claude = &started(&state)?.claude;
    Ok(HttpResponse::Ok().json(json!({
        "scripted": claude.is_none(),
        "model": claude,
        "known_customer": sample::KNOWN_CUSTOMER,
        "orders": sample::ORDERS,
    })))
}

async fn conversation(
    state: State,
    psid: web::Path<String>,
    query: web::Query<ChatQuery>,
) -> Result<HttpResponse> {
    let (customers, customer) = (started(&state)?, customer(&psid)?);
    let conversation = customers.conversation(&customer, query.from).await;
    let Conversation { thread, records } = conversation.map_err(ErrorServiceUnavailable)?;
    let language = query.language.unwrap_or(Language::En);
    let records = records.iter().map(|record| trace::in_words(record, language)).collect();
    let next = customers.next_step(&customer).await.map_err(ErrorServiceUnavailable)?;
    Ok(HttpResponse::Ok().json(Chat { thread, records, next }))
}

async fn say(
    state: State,
    psid: web::Path<String>,
    message: web::Json<Message>,
) -> Result<HttpResponse> {
    let text = message.text.parse().map_err(ErrorBadRequest)?;
    let (customers, customer) = (started(&state)?, customer(&psid)?);
    let sent = match (&message.payload, message.photo) {
        (Some(payload), _) => customers.tap(&customer, &text, payload).await,
        (_, Some(photo)) => customers.show(&customer, photo, &text).await,
        _ => customers.say(&customer, &text).await,
    };
    sent.map_err(ErrorServiceUnavailable)?;
    Ok(HttpResponse::NoContent().finish())
}

/// Plays the bank for the chat's newest QR code.
async fn pay(state: State, psid: web::Path<String>) -> Result<HttpResponse> {
    let customers = started(&state)?;
    let transfer = customers.transfer_asked_of(&customer(&psid)?);
    let transfer = transfer.ok_or_else(|| ErrorNotFound("This chat has no QR code."))?;
    customers.pay(&transfer).await.map_err(ErrorServiceUnavailable)?;
    Ok(HttpResponse::NoContent().finish())
}

fn started(state: &State) -> Result<&Customers> {
    state.get().ok_or_else(|| ErrorServiceUnavailable("The demo is starting."))
}

fn customer(psid: &str) -> Result<CustomerId> {
    CustomerId::new(Channel::Messenger, psid).map_err(ErrorNotFound)
}
