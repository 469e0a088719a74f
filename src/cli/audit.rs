use std::{
    io::{BufWriter, Write, stdout},
    time::Duration,
};

use anyhow::Context;
use jiff::{Span, Timestamp, civil::DateTime};

use super::data::{Data, Usage};
use crate::{
    config::Profile,
    domain::{
        CustomerId,
        audit::{Record, Seq},
    },
    report,
    store::{AuditRange, Store, StoreError},
};

const FOLLOW_POLL: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "ID", help = format!("Only this customer: {}", CustomerId::formats()))]
    customer: Option<CustomerId>,
    /// From this long ago (30m, 2h, 7d), or this time on the shop's clock (2027-01-02, "2027-01-02 08:00")
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// Keep printing new events
    #[arg(long)]
    follow: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Jsonl,
    Csv,
}

/// How far the log has been read.
enum Cursor {
    Customer(CustomerId, Seq),
    Everyone(AuditRange),
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let data = Data::locate()?;
    data.with_store(Usage::Empty, async |store| {
        let profile = &data.profile(store).await;
        let since = args.since.as_deref().map(|when| parse_when(when, profile)).transpose()?;
        let mut cursor = match args.customer {
            Some(customer) => Cursor::Customer(customer, Seq(0)),
            None => Cursor::Everyone(AuditRange { since, ..AuditRange::default() }),
        };
        let mut out = BufWriter::new(stdout());
        if args.format == Format::Csv {
            out.write_all(report::CSV_HEADER.as_bytes())?;
        }
        loop {
            let (mut records, at_end) = match cursor.next_page(store).await {
                // A follower outlives a restart of Redis.
                Err(StoreError::Redis(_)) if args.follow => (Vec::new(), true),
                page => page?,
            };
            records.retain(|record| since.is_none_or(|since| record.time >= since));
            print(&records, args.format, profile, &mut out)?;
            if at_end {
                out.flush()?;
                if !args.follow {
                    return Ok(());
                }
                tokio::time::sleep(FOLLOW_POLL).await;
            }
        }
    })
    .await
}

impl Cursor {
    async fn next_page(&mut self, store: &Store) -> Result<(Vec<Record>, bool), StoreError> {
        match self {
            Self::Customer(customer, from) => {
                let records = store.conversation_log(customer, *from).await?;
                *from = records.last().map_or(*from, |last| Seq(last.seq.0 + 1));
                let at_end = records.is_empty();
                Ok((records, at_end))
            }
            Self::Everyone(range) => {
                let page = store.audit_page(range).await?;
                Ok((
                    page.groups.into_iter().flat_map(|(_, records)| records).collect(),
                    page.is_last,
                ))
            }
        }
    }
}

fn print(
    records: &[Record],
    format: Format,
    profile: &Profile,
    out: &mut impl Write,
) -> std::io::Result<()> {
    match format {
        Format::Text => records
            .iter()
            .try_for_each(|record| writeln!(out, "{}", report::text_line(record, profile))),
        Format::Jsonl => records
            .iter()
            .try_for_each(|record| writeln!(out, "{}", serde_json::to_string(record)?)),
        Format::Csv => out.write_all(&report::csv_rows(records, profile)),
    }
}

fn parse_when(when: &str, profile: &Profile) -> anyhow::Result<Timestamp> {
    let now = Timestamp::now().to_zoned_datetime(profile.time_zone.clone());
    let ago =
        || now.checked_sub(when.parse::<Span>().ok()?.abs()).ok().map(|time| time.timestamp());
    let local = || profile.time_zone.to_timestamp(when.parse::<DateTime>().ok()?).ok();
    when.parse()
        .ok()
        .or_else(local)
        .or_else(ago)
        .context("--since takes a time such as 2h, 7d, 2027-01-02 or \"2027-01-02 08:00\"")
}
