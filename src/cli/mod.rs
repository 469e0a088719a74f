//! The command line: one file a command.

mod account_link;
mod audit;
mod backup;
mod chat;
mod data;
mod demo;
mod doctor;
mod eval;
mod forget;
mod init;
mod orders;
mod products;
mod serve;
mod shop;
mod staff;
mod table_check;

use std::{io, process::ExitCode};

use anyhow::{bail, ensure};
use clap::Parser;
use tokio::signal::unix::{SignalKind, signal};
use tracing::Level;

use crate::{config::LogFormat, logging};

/// Answers a small shop's customers on Messenger, Instagram and Zalo.
///
/// Settings come from the environment and from .env in the current folder.
#[derive(Parser)]
#[command(name = "shopbot", version)]
enum Command {
    /// Run a sample shop with a chat page and the console; needs no key or account
    Demo,
    /// Write a starter shop.toml, orders.csv and .env
    Init(init::Args),
    /// Run the bot
    Serve,
    /// Talk to the bot in the terminal, and see its tool calls
    Chat(chat::Args),
    /// Export the shop's profile
    #[command(subcommand)]
    Shop(shop::Command),
    /// Check the shop's orders
    #[command(subcommand)]
    Orders(orders::Command),
    /// Check the shop's products
    #[command(subcommand)]
    Products(products::Command),
    /// Print the audit log, oldest first
    Audit(audit::Args),
    /// Erase one customer's chat, and their details in orders
    Forget(forget::Args),
    /// Add, remove and list the console's accounts
    Staff(staff::Args),
    /// Copy the shop's stored data to a file; safe while the bot runs
    Backup(backup::BackupArgs),
    /// Load a backup; stop the bot first
    Restore(backup::RestoreArgs),
    /// Check the set-up, and say how to mend it
    Doctor,
    /// Run a file of test conversations against the model
    Eval(eval::Args),
}

pub fn main() -> ExitCode {
    let command = Command::parse();
    // `serve` starts its own, in the format that its settings name.
    if !matches!(command, Command::Serve) {
        logging::start(Level::WARN, LogFormat::Text);
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    match runtime.map_err(Into::into).and_then(|runtime| runtime.block_on(run(command))) {
        Ok(()) => ExitCode::SUCCESS,
        // `shopbot audit | head` is no error.
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|io| io.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("shopbot: {error:#}");
            ExitCode::FAILURE
        }
    }
}

async fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Demo => demo::run().await,
        Command::Init(args) => init::run(args).await,
        Command::Serve => serve::run().await,
        Command::Chat(args) => chat::run(args).await,
        Command::Shop(command) => shop::run(command).await,
        Command::Orders(command) => orders::run(command).await,
        Command::Products(command) => products::run(command).await,
        Command::Audit(args) => audit::run(args).await,
        Command::Forget(args) => forget::run(args).await,
        Command::Staff(args) => staff::run(args).await,
        Command::Backup(args) => backup::back_up(args).await,
        Command::Restore(args) => backup::restore(args).await,
        Command::Eval(args) => eval::run(args).await,
        Command::Doctor => doctor::run().await,
    }
}

/// Resolves on SIGINT or SIGTERM. Either is caught from this call on, even before it is awaited.
pub fn stop_signal() -> impl Future<Output = ()> {
    let listen = |kind| signal(kind).expect("the runtime handles signals");
    let (mut interrupt, mut terminate) =
        (listen(SignalKind::interrupt()), listen(SignalKind::terminate()));
    async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }
}

/// Asks on standard input, and fails with `otherwise` unless the answer is yes.
fn confirm(question: &str, otherwise: &str) -> anyhow::Result<()> {
    eprint!("{question} [y/N] ");
    let mut answer = String::new();
    if io::stdin().read_line(&mut answer)? == 0 {
        eprintln!();
        bail!("{otherwise}, since no answer came; in a script, add --yes");
    }
    ensure!(matches!(&*answer.trim().to_lowercase(), "y" | "yes"), "{otherwise}");
    Ok(())
}
