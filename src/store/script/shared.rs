//! The names and numbers that Rust and Lua both use. Each is replaced by its value when a script is assembled, so
//! luacheck and Redis refuse a misspelt one.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::json_text;
use crate::{
    domain::{
        ConversationState, FlagReason, Hiding, LeftBecause, Reason, Role, Sink,
        audit::{DeliveryOutcome, SEARCH_SHOP},
        stored,
    },
    store::{
        LEASE,
        comments::{COMMENT_LEASE, MAX_KEPT_COMMENTS},
    },
};

macro_rules! names {
    ($($name:ident = $text:literal;)*) => {
        $(pub const $name: &str = $text;)*
        const NAMES: &[(&str, &str)] = &[$((stringify!($name), $name)),*];
    };
}

names! {
    // Keys, and the starts of keys. The table in `store/mod.rs` says what each holds.
    KEY_ACCOUNT_LINKS = "account-links";
    KEY_ACCOUNTS = "accounts";
    KEY_ALERTS = "alerts";
    KEY_ALIASES = "aliases";
    KEY_AUDIT = "audit";
    KEY_BACKUP = "backup";
    KEY_CASES = "cases";
    KEY_CHANGES_BY = "changes:by";
    KEY_COMMENTS = "comments";
    KEY_COPIES = "copies";
    KEY_COPY = "copy";
    KEY_DAY = "day";
    KEY_DEVICES = "devices";
    KEY_DUE = "due";
    KEY_FAULTS = "faults";
    KEY_FILE = "file";
    KEY_FLAGGED = "flagged";
    KEY_IDS = "ids";
    KEY_LOG = "log";
    KEY_NEW_ORDER = "new-order";
    KEY_ORDERS = "orders";
    KEY_OPEN_ORDERS = "orders:open";
    KEY_ORDERS_OF = "orders:of";
    KEY_OVERDUE = "orders:overdue";
    KEY_PHOTO = "photo";
    KEY_PHOTOS = "photos";
    KEY_PRODUCTS_UPLOAD = "products-upload";
    KEY_PROFILE = "profile";
    KEY_REFUNDS = "orders:refund-due";
    KEY_RESTORING = "restoring";
    KEY_REVIEW = "review";
    KEY_REWRITE_AT = "rewrite-at";
    KEY_SECRETS = "secrets";
    KEY_SERIAL = "serial";
    KEY_SESSION = "session";
    KEY_SETTINGS = "desk";
    KEY_SETUP = "setup";
    KEY_STATE = "c";
    KEY_STOCK = "stock";
    KEY_TERMS = "terms";
    KEY_TRANSFER = "transfer";
    KEY_TRANSFERS = "transfers";
    KEY_TRIAL = "trial";
    KEY_UPLOAD = "upload";

    // Fields of `KEY_SETTINGS`.
    SETTING_PAUSED = "paused";
    SETTING_VERSION = "version";
    SETTING_HAS_BOOK = "has_approvals";

    // Fields of `KEY_PROFILE`.
    PROFILE_VERSION = "version";
    PROFILE_DATA = "data";

    // Fields of `KEY_DAY`.
    FIGURE_CONVERSATIONS = "conversations";
    FIGURE_NEEDED_STAFF = "needed_staff";
    FIGURE_ANSWERS = "answers";
    FIGURE_WAIT_MS = "wait_ms";
    FIGURE_MICRO_USD = "micro_usd";
    FIGURE_COMMENTS_MICRO_USD = "comments_micro_usd";
    FIGURE_DEAREST_COMMENT = "dearest_comment_micro_usd";

    // Stands for the customer in the log of the whole shop.
    SHOP = "shop";
    // Starts the id of an alert that reminds staff of a conversation.
    ALERT_REMINDER = "reminder";
    // Start the ids of the alerts for an approval, and for other news of an order.
    ALERT_APPROVED = "approved";
    ALERT_ORDER = "order";
    ALERT_REFUND = "refund_due";
    ALERT_BANK_ACCOUNT = "bank_account";
    // Starts the id of the alert that comments are listed for staff.
    ALERT_COMMENTS = "comments";
}

/// Each name with its value as JSON, which for a word or a number is Lua too.
fn constants() -> impl Iterator<Item = (&'static str, String)> {
    let values = [
        ("LEASE", json_text(&LEASE.as_millis())),
        ("FLAG_STAFF_CALLED", json_text(&FlagReason::StaffCalled)),
        ("FLAG_PROMISED", json_text(&FlagReason::Promised)),
        ("FLAG_LATE", json_text(&FlagReason::Late)),
        ("FLAG_DELAYED", json_text(&FlagReason::Delayed)),
        ("FLAG_UNDELIVERED", json_text(&FlagReason::Undelivered)),
        ("FLAG_UNANSWERED", json_text(&FlagReason::Unanswered)),
        ("FLAG_STANDBY", json_text(&FlagReason::Standby)),
        ("FLAG_GUESSING", json_text(&FlagReason::Guessing)),
        ("FLAG_FLOOD", json_text(&FlagReason::Flood)),
        ("FLAG_NOT_KEPT", json_text(&FlagReason::NotKept)),
        ("FLAG_REFUND", json_text(&FlagReason::Refund)),
        ("FLAG_REQUEST", json_text(&FlagReason::Request)),
        ("DELIVERY_DELIVERED", json_text(&DeliveryOutcome::Delivered)),
        ("DELIVERY_FAILED", json_text(&DeliveryOutcome::Failed)),
        ("DELIVERY_RETRYING", json_text(&DeliveryOutcome::Retrying)),
        ("DELIVERY_PICTURE_FAILED", json_text(&DeliveryOutcome::PictureFailed)),
        ("DELIVERY_NOT_DUE", json_text(&DeliveryOutcome::NotDue)),
        ("DELIVERY_CANCELLED", json_text(&DeliveryOutcome::Cancelled)),
        ("DELIVERY_STALE", json_text(&DeliveryOutcome::Stale)),
        ("REASON_STOPPED_DURING_SEND", json_text(&stored::write(&Reason::StoppedDuringSend))),
        ("REASON_NO_SEND_CONFIRMED", json_text(&stored::write(&Reason::NoSendConfirmed))),
        ("COMMENT_LEASE", json_text(&COMMENT_LEASE.as_millis())),
        ("MAX_KEPT_COMMENTS", json_text(&MAX_KEPT_COMMENTS)),
        ("HIDING_WAITING", json_text(&Hiding::Waiting)),
        ("HIDING_FAILED", json_text(&Hiding::Failed)),
        ("LEFT_PICTURE", json_text(&LeftBecause::Picture)),
        ("LEFT_TURNED_OFF", json_text(&LeftBecause::TurnedOff)),
        ("LEFT_SHOP_PAUSED", json_text(&LeftBecause::ShopPaused)),
        ("LEFT_IN_CHAT", json_text(&LeftBecause::InChat)),
        ("LEFT_WITH_STAFF", json_text(&LeftBecause::WithStaff)),
        ("LEFT_REPEAT", json_text(&LeftBecause::Repeat)),
        ("LEFT_RATE_LIMIT", json_text(&LeftBecause::RateLimit)),
        ("LEFT_BUDGET", json_text(&LeftBecause::Budget)),
        ("LEFT_RESTRICTED", json_text(&LeftBecause::Restricted)),
        ("LEFT_WAITED_TOO_LONG", json_text(&LeftBecause::WaitedTooLong)),
        ("LEFT_NO_ANSWER", json_text(&LeftBecause::NoAnswer)),
        ("LEFT_UNDELIVERED", json_text(&LeftBecause::Undelivered)),
        ("TOOL_SEARCH_SHOP", json_text(&SEARCH_SHOP)),
        ("ROLE_OWNER", json_text(&Role::Owner)),
        ("SINK_CHAT", json_text(&Sink::Chat)),
        ("SINK_TELEGRAM", json_text(&Sink::Telegram)),
        ("SINK_URL", json_text(&Sink::Url)),
        ("STATE_FLAGGED", json_text(&ConversationState::Flagged)),
        ("STATE_PAUSED", json_text(&ConversationState::Paused)),
        ("STATE_BLOCKED", json_text(&ConversationState::Blocked)),
        ("STATE_BOT", json_text(&ConversationState::Bot)),
    ];
    NAMES.iter().map(|(name, text)| (*name, json_text(text))).chain(values)
}

/// The value of a shared constant, as Lua.
pub(super) fn value_of(name: &str) -> Option<&'static str> {
    static VALUES: LazyLock<HashMap<&str, String>> = LazyLock::new(|| constants().collect());
    VALUES.get(name).map(String::as_str)
}
