//! `shopbot demo`: the sample shop with a chat page and the console, with no keys or accounts.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};

use super::stop_signal;
use crate::{
    config::Env,
    demo::{self, ACCOUNT},
    domain::text::for_terminal,
    sandbox::{ANY_LOCAL_PORT, Sandbox},
};

pub async fn run() -> anyhow::Result<()> {
    let env = Env::load()?;
    let stop = stop_signal();
    let sandbox = demo::start(&env, address(&env)?).await?;
    let outcome = greet(&sandbox).await;
    if outcome.is_ok() {
        stop.await;
    }
    sandbox.stop().await;
    outcome
}

async fn greet(sandbox: &Sandbox) -> anyhow::Result<()> {
    let (bot, password) = (sandbox.customers.bot, sandbox.customers.open_console().await?);
    println!("Mộc, a sample coffee shop, is open at http://{bot}");
    println!(
        "Its staff console is at http://{bot}/console/ (name: {ACCOUNT}, password: {password})"
    );
    match &sandbox.customers.claude {
        Some(model) => println!("Answers come from {}, on your API key.", for_terminal(model)),
        None => {
            println!("Answers come from a scripted model. Set ANTHROPIC_API_KEY to use Claude.")
        }
    }
    println!("Nothing is kept. Press Ctrl-C to stop.");
    Ok(())
}

/// `BIND` if it is on loopback, since the page has no login, and any free port if that one is taken.
fn address(env: &Env) -> anyhow::Result<SocketAddr> {
    let bind = env.parse("BIND", "an address and port, such as 127.0.0.1:8080", |_| true)?;
    let on_loopback = bind.filter(|address: &SocketAddr| address.ip().is_loopback());
    let wanted = on_loopback.unwrap_or((Ipv4Addr::LOCALHOST, 8080).into());
    Ok(if TcpListener::bind(wanted).is_ok() { wanted } else { ANY_LOCAL_PORT })
}
