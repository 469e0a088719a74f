//! `shopbot staff`: the console's accounts.

use std::io::{self, IsTerminal};

use anyhow::{Context, ensure};

use super::{
    account_link, confirm,
    data::{Data, Usage},
};
use crate::{
    config::{Env, Settings},
    console::Password,
    domain::{Account, Actor, Role, StaffName},
};

const UNCHANGED: &str = "nothing was changed";

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// Do not ask before replacing a password or leaving the console with no owner
    #[arg(long, global = true)]
    yes: bool,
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
    /// Print a one-time link that makes the first owner, or with NAME, that sets a new password
    Link { name: Option<StaffName> },
    /// Remove an account, and sign it out everywhere
    Remove { name: StaffName },
    /// Print each account's name and role
    List,
}

pub async fn run(Args { command, yes }: Args) -> anyhow::Result<()> {
    match command {
        Command::Add { name, password_stdin, role } => {
            let password = if password_stdin { read_password()? } else { ask_password()? };
            add(name, role, password, yes).await
        }
        Command::Link { name } => link(name).await,
        Command::Remove { name } => remove(name, yes).await,
        Command::List => list().await,
    }
}

async fn add(
    name: StaffName,
    role: Option<Role>,
    password: Password,
    yes: bool,
) -> anyhow::Result<()> {
    let (password_hash, data) = (password.hash()?, Data::locate()?);
    data.with_store(Usage::Empty, async |store| {
        let accounts = store.accounts().await?;
        let earlier = accounts.iter().find(|account| account.name.key() == name.key());
        let usual = if accounts.is_empty() { Role::Owner } else { Role::Staff };
        let role = role.or(earlier.map(|account| account.role)).unwrap_or(usual);
        if !yes && role != Role::Owner && is_last_owner(&accounts, &name) {
            confirm_no_owner(&name, "Make them staff, with this password?")?;
        } else if !yes && earlier.is_some() && io::stdin().is_terminal() {
            // Only a person is asked: piping a password in is how a script resets one.
            let question =
                format!("{name} already has an account. Replace its password and sign it out?");
            confirm(&question, UNCHANGED)?;
        }
        store
            .put_account(&Account::new(name.clone(), role, password_hash), Actor::CommandLine)
            .await?;
        match earlier {
            Some(_) => println!("{name} ({role}) has a new password and is signed out everywhere."),
            None => println!("Added {name} ({role}), who can now sign in at /console/."),
        }
        Ok(())
    })
    .await
}

async fn link(name: Option<StaffName>) -> anyhow::Result<()> {
    let settings = Settings::from_env(&Env::load()?)?;
    let base = account_link::base_url(settings.public_url.as_deref(), settings.bind);
    let data = Data::locate()?;
    let link = data.with_store(Usage::Empty, async |store| {
        let Some(name) = name else {
            return account_link::make(store, &base, None).await?.context(
                "there is an account already; `shopbot staff link NAME` resets its password",
            );
        };
        let account = store.account(&name).await?.with_context(|| no_account(&name))?;
        let link = account_link::make(store, &base, Some(&account)).await?;
        link.context("that account has just changed; try again")
    });
    println!("{}", link.await?);
    Ok(())
}

async fn remove(name: StaffName, yes: bool) -> anyhow::Result<()> {
    let data = Data::locate()?;
    let removed = data.with_store(Usage::SetUp, async |store| {
        if !yes && is_last_owner(&store.accounts().await?, &name) {
            confirm_no_owner(&name, "Remove them?")?;
        }
        Ok(store.remove_account(&name, Actor::CommandLine).await?)
    });
    ensure!(removed.await?, no_account(&name));
    println!("Removed {name}, who is now signed out everywhere.");
    Ok(())
}

async fn list() -> anyhow::Result<()> {
    let data = Data::locate()?;
    let accounts = data.with_store(Usage::Empty, async |store| Ok(store.accounts().await?)).await?;
    if accounts.is_empty() {
        eprintln!("There is no account in {data} yet; `shopbot staff add NAME` makes one.");
    }
    accounts.iter().for_each(|account| println!("{}\t{}", account.name, account.role));
    Ok(())
}

fn no_account(name: &StaffName) -> String {
    format!("no account is named {name}; `shopbot staff list` shows them")
}

fn is_last_owner(accounts: &[Account], name: &StaffName) -> bool {
    let owners = accounts.iter().filter(|account| account.is_owner());
    owners.map(|owner| owner.name.key()).eq([name.key()])
}

fn confirm_no_owner(name: &StaffName, question: &str) -> anyhow::Result<()> {
    let warning = "Without one, nobody can teach the bot, export or erase in the console.";
    confirm(&format!("{name} is the last owner. {warning} {question}"), UNCHANGED)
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
