//! `shopbot forget`: erasing one customer.

use anyhow::Context;

use super::{
    confirm,
    data::{Data, Usage},
};
use crate::{
    domain::{Actor, CustomerId, Language},
    ordering::effects_of_erasure,
};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "ID", help = CustomerId::formats())]
    customer: CustomerId,
    /// Do not ask first
    #[arg(long)]
    yes: bool,
}

pub async fn run(Args { customer, yes }: Args) -> anyhow::Result<()> {
    let data = Data::locate()?;
    data.with_store(Usage::InUse, async |store| {
        if !yes {
            let question = format!(
                "Erase {customer}? Their chat goes now, and each of their orders loses its phone, address and \
                 notes once it is delivered or cancelled and no refund is due. This cannot be undone."
            );
            confirm(&question, "nothing was erased")?;
        }
        // Erasing knows only where the current layout keeps a customer's words.
        store.migrate().await.context("cannot bring the stored data up to date")?;
        let orders = store.unfinished_orders_of(&customer).await?;
        let changes = store.waiting_changes_of(&customer).await?;
        if store.erase_records(Some(&customer), None, Actor::CommandLine).await? {
            println!("Erased {customer} from {data}. Backups made earlier still hold them.");
            println!("Any finished orders of theirs keep only items, totals and statuses.");
        } else {
            println!("Nothing is kept about {customer} in {data}.");
        }
        for effect in effects_of_erasure(&orders, &changes, Language::En) {
            println!("{effect}");
        }
        // Also when nothing was found, to finish an earlier run that was cut short.
        let purged = store.purge_deleted_text().await.map_err(anyhow::Error::from);
        if !purged.context("erased text is still in Redis's file; run this again")? {
            println!("This Redis rewrites its files on its own schedule; the text is in them until then.");
        }
        Ok(())
    })
    .await
}
