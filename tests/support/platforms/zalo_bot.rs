use serde_json::{Value, json};

use super::{
    Channel, PUBLIC_URL, Request, Response, Sent, State, Verdict, Webhook, new_id, now_ms,
};

pub const TOKEN: &str = "8080:bot-hushhush";
/// The same bot's token after a reset.
pub const NEW_TOKEN: &str = "8080:new-bot-hushhush";
pub const SECRET: &str = "zalo-bot-hushhush";

/// A private chat's event, where `kind` is `text`, `image`, `sticker`, `voice` or `unsupported`.
pub fn event(chat_id: &str, kind: &str, mut message: Value) -> Value {
    message["message_id"] = new_id().into();
    message["date"] = now_ms().into();
    message["from"] = json!({"id": chat_id, "display_name": "Khách", "is_bot": false});
    message["chat"] = json!({"id": chat_id, "chat_type": "PRIVATE"});
    json!({"event_name": format!("message.{kind}.received"), "message": message})
}

pub fn text(chat_id: &str, text: &str) -> Value {
    event(chat_id, "text", json!({"text": text}))
}

/// Zalo reports failures inside a 200.
pub fn error(code: u16) -> Response {
    Response::new(200, json!({"ok": false, "error_code": code, "description": "Zalo error"}))
}

pub(super) fn seal(body: &Value, secret: &str) -> (&'static str, String, String) {
    ("x-bot-api-secret-token", secret.to_owned(), body.to_string())
}

pub(super) fn judge(request: &Request, state: &State) -> Verdict {
    let (channel, body) = (Channel::ZaloBot, request.json());
    let token = if state.reset_tokens.contains(&channel) { NEW_TOKEN } else { TOKEN };
    let method = match request.url.path()["/bot".len()..].split_once('/') {
        Some((given, method)) if given == token => method,
        Some((TOKEN, _)) => return Verdict::Answer(error(401)),
        _ => return Verdict::Refuse("wrong bot token", error(401)),
    };
    let verdict = match method {
        "sendMessage" | "sendPhoto" => Sent::new(
            channel,
            &body["chat_id"],
            &body[if method == "sendPhoto" { "photo" } else { "text" }],
            &body,
        )
        .map(|sent| {
            let receipt = json!({"ok": true, "result": {"message_id": new_id(), "date": now_ms()}});
            Verdict::Send { sent, receipt, echo: None }
        }),
        "sendChatAction" => (body["chat_id"].as_str())
            .filter(|_| body["action"] == "typing")
            .map(|to| Verdict::Typing { channel, to: to.to_owned(), receipt: json!({"ok": true}) }),
        "setWebhook" => (body["url"].as_str().zip(body["secret_token"].as_str()))
            .filter(|(url, secret)| {
                url.starts_with("https://") && (8..=256).contains(&secret.len())
            })
            .map(|(url, secret)| Webhook { url: url.to_owned(), secret: secret.to_owned() })
            .map(|webhook| Verdict::SetWebhook(channel, webhook)),
        "getMe" | "getWebhookInfo" => {
            let url = state.webhooks.get(&channel).map_or(PUBLIC_URL, |webhook| &webhook.url);
            let result = json!({"ok": true, "result": {"url": url}});
            Some(Verdict::Answer(Response::new(200, result)))
        }
        _ => Some(Verdict::Answer(error(404))),
    };
    verdict.unwrap_or_else(|| Verdict::Refuse("bad send", error(400)))
}
