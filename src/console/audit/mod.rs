//! The audit log across customers, on screen and as CSV.

mod filter;
mod words;

use std::{collections::HashSet, time::Duration};

use actix_web::web::{self, Form, Query, ServiceConfig};
use askama::Template;
use jiff::Timestamp;
use strum::VariantNames;

use self::filter::Filter;
use super::{Frame, PageResult, Staff, download, paths::AUDIT, render, with_query};
use crate::{
    domain::audit::{Event, Record, StaffAction},
    model::ToolSpec,
    report,
    store::{AuditRange, Conversation},
    tools,
    web::CurrentShop,
};

const PAGE_SIZE: usize = 50;
/// How long one page scans the log. A filter that matches little then gives a short page and a link to
/// search further, not a slow page.
const SCAN_TIMEOUT: Duration = Duration::from_millis(25);

pub fn routes(config: &mut ServiceConfig) {
    config.route("/audit", web::get().to(show)).route("/audit/export", web::post().to(export));
}

#[derive(Template)]
#[template(path = "console/audit/page.html")]
struct AuditPage {
    page: Frame,
    filter: Filter,
    /// The tools that the filter offers.
    tools: Vec<&'static ToolSpec>,
    records: Vec<Record>,
    conversations: Vec<Conversation>,
    newest: Option<String>,
    older: Option<String>,
    /// How far back a search got before it ran out of time.
    reached: Option<Timestamp>,
}

impl AuditPage {
    fn conversation_of(&self, record: &Record) -> Option<&Conversation> {
        let customer = record.customer.as_ref()?;
        self.conversations.iter().find(|conversation| conversation.customer == *customer)
    }

    fn days(&self) -> impl Iterator<Item = &[Record]> {
        self.records.chunk_by(|a, b| self.page.date_of(a.time) == self.page.date_of(b.time))
    }
}

async fn show(shop: CurrentShop, page: Frame, Query(mut filter): Query<Filter>) -> PageResult {
    let after = filter.after.take();
    let newest = after.is_some().then(|| with_query(AUDIT, &filter));
    let range = AuditRange { newest_first: true, after, ..filter.range(&page)? };
    let (records, after) = shop.store.search_audit(range, PAGE_SIZE, SCAN_TIMEOUT).await?;
    let customers: HashSet<_> =
        records.iter().filter_map(|record| record.customer.clone()).collect();
    let conversations = shop.store.conversations_of(&Vec::from_iter(customers)).await?;
    let reached =
        after.as_ref().filter(|_| records.len() < PAGE_SIZE).and_then(|after| after.time());
    let older = after.is_some().then(|| with_query(AUDIT, &Filter { after, ..filter.clone() }));
    let tools = tools::offered(shop.capabilities());
    render(&AuditPage { page, filter, tools, records, conversations, newest, older, reached })
}

/// Downloads the filtered log as CSV, oldest first.
async fn export(shop: CurrentShop, staff: Staff, Form(filter): Form<Filter>) -> PageResult {
    staff.require_owner()?;
    let range = filter.range(&staff)?;
    let exported = Event::by_staff(&staff.name, StaffAction::Export, filter.describe());
    shop.store.log(&exported).await?;

    let profile = staff.profile.clone();
    Ok(download::csv("audit", &staff.profile, report::CSV_HEADER, range, async move |mut range| {
        let page = shop.store.audit_page(&mut range).await?;
        let rows = report::csv_rows(page.groups.iter().flat_map(|(_, records)| records), &profile);
        Ok((rows, (!page.is_last).then_some(range)))
    }))
}
