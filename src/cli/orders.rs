//! `shopbot orders check`.

use std::path::PathBuf;

use super::table_check;
use crate::{
    config::{Env, Profile},
    domain::Order,
    orders::{self, Checked, Preview},
};

const MASKED: &str = "A masked phone proves nothing, so the bot cannot tell these customers about \
    their orders, even with the right number and phone. Use an export with whole phones, or let \
    them ask in the marketplace's app.";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show what is understood of the orders: columns, a few orders, and what is skipped
    Check {
        /// A CSV, TSV or xlsx file; by default, the source that the shop file names
        file: Option<PathBuf>,
    },
}

pub async fn run(Command::Check { file }: Command) -> anyhow::Result<()> {
    let env = Env::load()?;
    let profile = table_check::profile(&env, file.is_some()).await?;
    let checked = match file {
        Some(file) => orders::check_file(&file, &profile)?,
        None if profile.orders.is_some() => orders::check_source(&profile, &env).await?,
        None => anyhow::bail!("the shop file has no [orders]; add it, or name a FILE to check"),
    };
    let lines = match checked {
        Checked::Table(preview) => describe(&preview, &profile),
        Checked::Other(words) => words.lines().map(str::to_owned).collect(),
    };
    table_check::print(&lines)
}

fn describe(Preview { report, count, samples }: &Preview, profile: &Profile) -> Vec<String> {
    let mut lines = table_check::columns(&report.columns);
    let notes = [
        (report.lacks_items(), "No column holds items."),
        (report.lacks_times(), "No column holds placed_at, so a phone alone finds nothing."),
        (report.masked > 0, &*format!("Orders with a masked phone: {}. {MASKED}", report.masked)),
        (report.month_first, "Dates are read month first, because some cannot be day first."),
    ]
    .map(|(applies, note)| applies.then(|| note.to_owned()));
    lines.extend(notes.into_iter().flatten());

    lines.extend([String::new(), format!("Orders: {count}")]);
    lines.extend(samples.iter().map(|order| format!("  {}", on_one_line(order, profile))));
    lines.extend(table_check::remarks("Rows skipped", &report.skipped));
    lines.extend(table_check::remarks("Cells not read", &report.unread));
    lines
}

fn on_one_line(order: &Order, profile: &Profile) -> String {
    let phones: Vec<_> = order.phones.iter().map(|phone| phone.as_str()).collect();
    let parts = [
        Some(order.label.clone()),
        Some(if phones.is_empty() { "no phone".to_owned() } else { phones.join(", ") }),
        Some(order.status.clone()),
        order.placed_at.map(|time| profile.local_time(time)),
        order.total.as_ref().map(ToString::to_string),
        Some(order.items.join("; ")).filter(|items| !items.is_empty()),
        order.payment.status.as_ref().map(|status| format!("payment: {status}")),
        order.payment.paid.as_ref().map(|paid| format!("paid: {paid}")),
        order.payment.cod.as_ref().map(|cod| format!("to collect: {cod}")),
        order.courier.clone(),
        order.tracking_code.as_ref().map(|code| format!("tracking: {code}")),
        order.eta.clone(),
        order.chat.as_ref().map(ToString::to_string),
    ];
    table_check::on_one_line(parts)
}
