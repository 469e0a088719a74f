//! `shopbot doctor`: checks each part of the set-up, and says how to mend what fails.

use std::{fmt::Display, sync::Arc};

use anyhow::{bail, ensure};
use arc_swap::ArcSwap;

use crate::{
    agent::Agent,
    app::Storage,
    channel::{Channels, Failure},
    config::{Env, Settings, Shop},
    domain::text::for_terminal,
    http,
    model::Model,
    orders::Orders,
    store::{Durability, Store},
};

#[derive(Default)]
struct Report {
    failures: usize,
}

pub async fn run() -> anyhow::Result<()> {
    let mut report = Report::default();
    let settings =
        Env::load().map_err(anyhow::Error::from).and_then(|env| Ok(Settings::from_env(&env)?));
    let Some(settings) = report.check("settings", settings, |_| "read".to_owned()) else {
        bail!("the other checks need the settings");
    };
    let shop = report.check("shop file", Shop::load(&settings.shop_file), |shop| {
        format!("{}, with {} menu items", shop.name, shop.menu.items().len())
    });
    let shop = Arc::new(shop.unwrap_or_else(Shop::unnamed));
    let orders = async { Orders::open(&shop, &settings.env)?.probe().await };
    report.check("orders", orders.await, String::clone);

    let http = http::client()?;
    check_model(&settings, &shop, &http, &mut report).await;
    let storage = Storage::visit(&settings.store, Arc::new(ArcSwap::new(shop))).await;
    if let Some(storage) = report.check("Redis", storage, |_| "reached".to_owned()) {
        check_store(&storage.store, &mut report).await;
        let channels = Channels::new(&settings.channels, http, storage.store.clone());
        check_channels(&channels, &settings, &mut report).await;
        storage.close().await;
    }
    ensure!(report.failures == 0, "{} of the checks failed", report.failures);
    Ok(())
}

async fn check_model(
    settings: &Settings,
    shop: &Shop,
    http: &reqwest::Client,
    report: &mut Report,
) {
    let probe = async {
        let agent = Agent::new(Model::new(&settings.model, http.clone())?, 1);
        agent.probe(shop).await.map_err(|error| anyhow::anyhow!(error.in_full()))
    };
    report.check("model", probe.await, |()| {
        format!("{} answered a look-ahead request", settings.model.name)
    });
}

async fn check_store(store: &Store, report: &mut Report) {
    match store.check_durability().await {
        Ok(Durability::Full) => report.line("ok", "Redis", "syncs every write and evicts nothing"),
        Ok(Durability::Unsure(caveat)) => report.line("warn", "Redis", caveat),
        Err(error) => report.fail("Redis", error),
    }
    if let Err(error) = store.check_writable().await {
        report.fail(
            "Redis",
            format!("takes no writes; give it more memory, or use the primary: {error}"),
        );
    }
    for (fault, found) in store.faults().await.unwrap_or_default() {
        report.line("warn", &fault.to_string(), format!("the bot last reported: {}", found.cause));
    }
}

async fn check_channels(channels: &Channels, settings: &Settings, report: &mut Report) {
    let enabled = channels.enabled();
    if enabled.is_empty() {
        report.fail("channels", "none is set up; fill in Messenger's or Zalo's lines in .env");
    }
    for &channel in &enabled {
        for finding in channels.examine(channel).await {
            match finding {
                Ok(words) => report.line("ok", channel.into(), words),
                Err(error) if error.kind == Failure::Credentials => {
                    report.fail(channel.into(), error)
                }
                Err(error) => report.line(
                    "warn",
                    channel.into(),
                    format!("could not check; try again: {error}"),
                ),
            }
        }
    }
    channels.settle().await;
    let base = settings.public_url.as_deref().unwrap_or("https://YOUR-DOMAIN");
    println!(
        "\nAddresses to paste{}:",
        if settings.public_url.is_some() { "" } else { " (set PUBLIC_URL to fill them in)" }
    );
    for channel in enabled {
        println!("  {:<18} {base}/webhooks/{channel}", format!("{channel} webhook"));
    }
    println!("  {:<18} {base}/privacy", "privacy, deletion");
}

impl Report {
    fn check<T, E: Display>(
        &mut self,
        part: &str,
        outcome: Result<T, E>,
        describe: impl Fn(&T) -> String,
    ) -> Option<T> {
        match &outcome {
            Ok(value) => self.line("ok", part, describe(value)),
            Err(error) => self.fail(part, error),
        }
        outcome.ok()
    }

    fn fail(&mut self, part: &str, words: impl Display) {
        self.failures += 1;
        self.line("FAIL", part, words);
    }

    fn line(&self, verdict: &str, part: &str, words: impl Display) {
        let lines: Vec<_> = format!("{words:#}").lines().map(for_terminal).collect();
        println!("{verdict:<5} {part:<10} {}", lines.join("\n                 "));
    }
}
