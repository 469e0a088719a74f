//! `shopbot staff`: the console's accounts.

use std::io::{self, IsTerminal};

use anyhow::ensure;

use super::with_store;
use crate::{
    console::Password,
    domain::{Account, Role, StaffName},
};

const BY: &str = "the command line";

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Make an account, or give one a new password, which signs it out everywhere
    Add {
        name: StaffName,
        /// Read the password from the first line of standard input
        #[arg(long)]
        password_stdin: bool,
        /// [default: owner for the first account, staff for later ones]
        #[arg(long)]
        role: Option<Role>,
    },
    /// Remove an account, and sign it out everywhere
    Remove { name: StaffName },
    /// Print each account's name and role
    List,
}

pub async fn run(Args { command }: Args) -> anyhow::Result<()> {
    match command {
        Command::Add { name, password_stdin, role } => {
            let password = if password_stdin { read_password()? } else { ask_password()? };
            add(name, role, password).await
        }
        Command::Remove { name } => {
            let removed = with_store(async |store, _| Ok(store.remove_account(&name, BY).await?));
            ensure!(removed.await?, "no account is named {name}; `shopbot staff list` shows them");
            println!("Removed {name}, who is now signed out everywhere.");
            Ok(())
        }
        Command::List => {
            let accounts = with_store(async |store, _| Ok(store.accounts().await?)).await?;
            if accounts.is_empty() {
                eprintln!("There is no account yet; `shopbot staff add NAME` makes one.");
            }
            accounts.iter().for_each(|account| println!("{}\t{}", account.name, account.role));
            Ok(())
        }
    }
}

async fn add(name: StaffName, role: Option<Role>, password: Password) -> anyhow::Result<()> {
    let password_hash = password.hash()?;
    with_store(async |store, _| {
        let accounts = store.accounts().await?;
        let earlier = accounts.iter().find(|account| account.name.key() == name.key());
        let usual = if accounts.is_empty() { Role::Owner } else { Role::Staff };
        let role = role.or(earlier.map(|account| account.role)).unwrap_or(usual);
        store.put_account(&Account { name: name.clone(), role, password_hash }, BY).await?;
        match earlier {
            Some(_) => println!("{name} ({role}) has a new password and is signed out everywhere."),
            None => println!("Added {name} ({role}), who can now sign in at /console/."),
        }
        Ok(())
    })
    .await
}

fn read_password() -> anyhow::Result<Password> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    Ok(Password::new(line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n'])))
}

fn ask_password() -> anyhow::Result<Password> {
    ensure!(io::stdin().is_terminal(), "there is no terminal to ask on; add --password-stdin");
    let typed = rpassword::prompt_password("Password: ")?;
    ensure!(rpassword::prompt_password("Once more: ")? == typed, "the two passwords differ");
    Ok(Password::new(&typed))
}
