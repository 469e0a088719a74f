use anyhow::ensure;

use crate::domain::CustomerId;

#[derive(clap::Args)]
pub struct Args {
    /// messenger:<psid>, zalo-oa:<user id> or zalo-bot:<chat id>
    #[arg(value_name = "ID")]
    customer: CustomerId,
    /// Do not ask first
    #[arg(long)]
    yes: bool,
}

pub async fn run(Args { customer, yes }: Args) -> anyhow::Result<()> {
    if !yes {
        eprint!("Erase everything kept about {customer}? This cannot be undone. [y/N] ");
        let mut answer = String::new();
        std::io::stdin().read_line(&mut answer)?;
        ensure!(matches!(&*answer.trim().to_lowercase(), "y" | "yes"), "nothing was erased");
    }
    let erase = super::with_store(async |store, _| {
        Ok(store.erase(Some(&customer), None, "the command line").await?)
    });
    match erase.await? {
        true => println!("Erased {customer}. Backups made earlier still hold them."),
        false => println!("Nothing is kept about {customer}."),
    }
    Ok(())
}
