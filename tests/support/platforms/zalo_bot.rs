use serde_json::{Value, json};

use super::{Channel, Request, Response, Sent, Verdict, new_id, now_ms};

pub const TOKEN: &str = "8080:bot-hushhush";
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

pub(super) fn judge(request: &Request) -> Verdict {
    let Some(method) = request.url.path().strip_prefix(&format!("/bot{TOKEN}/")) else {
        return Verdict::Refuse("wrong bot token", error(401));
    };
    let (channel, body) = (Channel::ZaloBot, request.json());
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
        "getMe" | "getWebhookInfo" => {
            let result = json!({"ok": true, "result": {"url": "https://bot.example.com"}});
            Some(Verdict::Answer(Response::new(200, result)))
        }
        _ => Some(Verdict::Answer(error(404))),
    };
    verdict.unwrap_or_else(|| Verdict::Refuse("bad send", error(400)))
}
