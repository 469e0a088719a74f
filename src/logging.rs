//! The process log. It never holds a secret, a message's text or a phone; those belong in the audit log.

use crate::config::LogFormat;
use tracing::Level;
use tracing_subscriber::{
    Layer, filter::Targets, fmt, layer::SubscriberExt, util::SubscriberInitExt,
};

/// What the log says of a panic.
pub const PANIC_MESSAGE: &str = "a bug caused a panic";

/// Logs to standard error from `level` up.
pub fn start(level: Level, format: LogFormat) {
    // Libraries log URLs and paths, which may hold tokens.
    let ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), level);
    let lines = fmt::layer().with_target(false).with_writer(std::io::stderr);
    let lines = match format {
        LogFormat::Text => lines.boxed(),
        LogFormat::Json => lines.json().flatten_event(true).with_span_list(false).boxed(),
    };
    tracing_subscriber::registry().with(lines).with(ours).init();
    // A panic's message may quote the text that caused it.
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(at = panic.location().map(tracing::field::display), "{PANIC_MESSAGE}");
    }));
}
