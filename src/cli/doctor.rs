//! `shopbot doctor`: checks each part of the set-up, and says how to mend what fails.

use std::{fmt::Display, sync::Arc};

use anyhow::{bail, ensure};
use strum::VariantArray;

use crate::{
    agent::Agent,
    alerts::is_anyone_alerted,
    app::Storage,
    channel::{Channels, Failure, Finding, host, picture_problem},
    config::{Connections, Env, KeySource, Profile, Settings, ShopFile},
    domain::{Channel, Fault, Reason, text::for_terminal},
    http,
    media::{self, Transcriber},
    model::{Model, Place, Tariff},
    orders::Orders,
    products::Source,
    shop::load_profile,
    store::{Disk, Durability, Replicas, Store},
    tools::Capabilities,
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
    let profile = check_profile(&settings, &mut report).await;
    let http = http::client()?;
    let storage = Storage::visit(&settings.store, profile.time_zone.clone()).await;
    let storage = report.check("Redis", storage, |_| "reached".to_owned());
    let stored = match &storage {
        // A Redis that cannot be read fails the checks below.
        Some(storage) => storage.store.secrets().await.unwrap_or_default(),
        None => Env::default(),
    };
    let connections = settings.connections.with_stored(&stored);
    check_model(&settings, &connections, &profile, &http, &mut report).await;
    check_transcription(&settings, &http, &mut report).await;
    let orders = async {
        let orders = match &storage {
            Some(storage) => {
                Orders::open_with_upload(&profile, &settings.env, &storage.store).await
            }
            None => Orders::open(&profile, &settings.env),
        };
        orders?.probe().await
    };
    report.check("orders", orders.await, String::clone);
    if let Some(config) = &profile.products {
        let read = async { Source::new(config, &profile, &settings.env)?.read().await };
        report.check("products", read.await, |read| format!("{} read", read.products.len()));
    }
    if let Some(storage) = storage {
        check_store(&storage.store, &mut report).await;
        check_replicas(&storage.store, &mut report).await;
        check_faults(&storage.store, &profile, &mut report).await;
        let channels = Channels::new(&connections.channels, http, storage.store.clone());
        check_alerts(&settings, &channels, &storage.store, &mut report).await;
        if let Some(problem) =
            picture_problem(&profile, &channels.enabled(), settings.public_url.as_deref())
        {
            report.line("warn", "pictures", problem);
        }
        check_channels(&channels, &settings, &profile, &mut report).await;
        storage.close().await;
    } else if settings.store.url.is_none() {
        // A full disk may be why the private Redis does not start.
        check_disk(Disk::of(&settings.store.data_dir).as_ref(), &mut report);
    }
    ensure!(report.failures == 0, "{} of the checks failed", report.failures);
    Ok(())
}

async fn check_model(
    settings: &Settings,
    connections: &Connections,
    profile: &Profile,
    http: &reqwest::Client,
    report: &mut Report,
) {
    let models = &settings.model;
    let agent = Agent::new(Model::new(models, connections.claude.as_ref(), http.clone()), 1);
    let checks = [
        (Place::First, Some(&models.first), "model", "MODEL_PRICES"),
        (Place::Fallback, models.fallback.as_ref(), "fallback model", "FALLBACK_MODEL_PRICES"),
    ];
    for (place, server, part, prices) in checks {
        let Some(server) = server else { continue };
        if !agent.model().is_set_up(place) {
            let fix = "add one at /console/setup, or set ANTHROPIC_API_KEY";
            match server.key {
                KeySource::Claudes => report.fail(part, format!("{}; {fix}", Reason::NoApiKey)),
                KeySource::Own(_) => report.fail(part, "it has no key; set FALLBACK_API_KEY"),
            }
            continue;
        }
        let outcome = agent.probe(place, profile, Capabilities::of(profile, None)).await;
        report.check(part, outcome.map_err(|error| error.in_full()), |()| {
            format!("{} answered a look-ahead request", server.name)
        });
        let counts_as = match Tariff::of(server) {
            Tariff::Known(_) => continue,
            Tariff::OwnServer => "as free",
            Tariff::Unknown => "at the highest price",
        };
        let note = format!("unless its server reports a cost, it counts {counts_as}; see {prices}");
        report.line("note", part, note);
    }
}

async fn check_transcription(settings: &Settings, http: &reqwest::Client, report: &mut Report) {
    let Some(service) = &settings.transcription else { return };
    let heard = Transcriber::new(service.clone(), http.clone()).probe().await;
    report.check("voice notes", heard, |()| format!("{} took a test recording", service.model));
    if !media::has_ffmpeg() {
        report.line("warn", "voice notes", "those from Zalo go to staff until ffmpeg is installed");
    }
}

/// Gives the stored profile, or else the shop file's.
async fn check_profile(settings: &Settings, report: &mut Report) -> Arc<Profile> {
    let describe = |profile: &Profile| {
        format!("{}; menu items: {}", profile.name, profile.catalogue.menu().len())
    };
    let file = report.check("shop file", ShopFile::find(settings), |file| {
        file.as_ref().map_or("none, and none is needed".to_owned(), |file| describe(&file.profile))
    });
    let of_file = file.flatten().map_or_else(|| Arc::new(Profile::unnamed()), |file| file.profile);
    // A Redis that cannot be reached has a check of its own.
    let Ok(storage) = Storage::visit(&settings.store, of_file.time_zone.clone()).await else {
        return of_file;
    };
    let stored = load_profile(&storage.store, &of_file).await.transpose();
    storage.close().await;
    stored.and_then(|it| report.check("profile", it, describe)).map_or(of_file, Arc::new)
}

async fn check_store(store: &Store, report: &mut Report) {
    match store.check_durability().await {
        Ok(Durability::Full) => report.line("ok", "Redis", "syncs every write and evicts nothing"),
        Ok(Durability::Unsure(caveat)) => report.line("warn", "Redis", caveat),
        Err(error) => report.fail("Redis", error),
    }
    let folder = store.local_folder().await;
    match store.memory_shortage(folder.is_some()).await {
        Ok(Some(shortage)) => report.line("warn", "memory", shortage),
        Ok(None) => report.line("ok", "memory", "Redis is not near a limit"),
        Err(error) => report.fail("memory", error),
    }
    let disk = folder.as_deref().and_then(Disk::of);
    check_disk(disk.as_ref(), report);
    // Redis exits at a write that does not fit.
    if !disk.is_some_and(|disk| disk.is_full()) {
        let advice = "cannot store a message; give it more memory or disk, or use the primary";
        let written = store.test_write().await.map_err(|error| format!("{advice}: {error}"));
        report.check("Redis", written, |()| "stored a test write".to_owned());
    }
}

/// Reports Redis's replicas, unless it was never meant to have any.
async fn check_replicas(store: &Store, report: &mut Report) {
    match store.check_replicas().await {
        Ok(Replicas::Following(count)) => {
            report.line("ok", "replica", format!("{count} following the primary"))
        }
        Ok(Replicas::Missing(cause)) if store.has_sentinels() => {
            report.line("warn", "replica", format!("{cause}, so none can take over from it"))
        }
        // A Redis that cannot be asked has failed the checks above.
        Ok(Replicas::Missing(_)) | Err(_) => {}
    }
}

fn check_disk(disk: Option<&Disk>, report: &mut Report) {
    match disk {
        Some(disk) if disk.is_full() => {
            report.fail("disk", format!("{disk}, so no message can be stored"))
        }
        Some(disk) => report.line(if disk.is_low() { "warn" } else { "ok" }, "disk", disk),
        None => report.line(
            "warn",
            "disk",
            "Redis's disk cannot be seen from here; watch it where Redis runs",
        ),
    }
}

/// What Status shows. The bot's real attempts can fail where these checks pass, as a used-up quota does.
async fn check_faults(store: &Store, profile: &Profile, report: &mut Report) {
    let faults = match store.faults().await {
        Ok(faults) => faults,
        Err(error) => return report.fail("faults", error),
    };
    // These were just measured.
    let measured = [Fault::Disk, Fault::Memory, Fault::Pictures, Fault::Products];
    for fault in Fault::VARIANTS.iter().filter(|fault| !measured.contains(fault)) {
        let Some(found) = faults.get(fault) else { continue };
        let words = format!(
            "the bot reported at {}: {}\nOnce that is mended, start the bot or see its Status page",
            profile.local_time(found.last_failure()),
            found.cause
        );
        match fault.is_warning() {
            true => report.line("warn", fault.into(), words),
            false => report.fail(fault.into(), words),
        }
    }
}

async fn check_alerts(
    settings: &Settings,
    channels: &Channels,
    store: &Store,
    report: &mut Report,
) {
    match is_anyone_alerted(&settings.alerts, channels, store).await {
        Ok(true) => report.line("ok", "alerts", "someone would be alerted"),
        Ok(false) => report.line(
            "warn",
            "alerts",
            "nobody would be alerted of an order, a waiting customer or a fault\n\
             Turn notifications on at /console/notifications, or fill in the ALERT_ lines in .env",
        ),
        Err(error) => report.fail("alerts", error),
    }
}

async fn check_channels(
    channels: &Channels,
    settings: &Settings,
    profile: &Profile,
    report: &mut Report,
) {
    let enabled = channels.enabled();
    if enabled.is_empty() {
        report.fail("channels", "none is set up; connect one at /console/setup, or in .env");
    }
    if settings.alerts.chat.is_some() && !enabled.contains(&Channel::ZaloBot) {
        report.fail(
            "alerts",
            "ALERT_ZALO_CHAT_ID needs the Zalo Bot; connect it, or set ZALO_BOT_TOKEN",
        );
    }
    for (channel, adapter) in channels.all() {
        let mut findings = adapter.examine().await;
        // A platform that cannot be reached fails every check in the same words.
        findings.dedup();
        for finding in findings {
            report.finding(channel.into(), finding);
        }
        if let Some(comments) = adapter.comments().filter(|_| profile.comments.is_on()) {
            for finding in comments.examine(&profile.comments).await {
                report.finding("comments", finding);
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
        println!("  {:<18} {base}/webhooks/{}", format!("{channel} webhook"), host(channel));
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

    fn finding(&mut self, part: &str, finding: Finding) {
        match finding {
            Ok(words) => self.line("ok", part, words),
            Err(error) if error.kind == Failure::Credentials => self.fail(part, error),
            Err(error) if matches!(error.kind, Failure::Wait(_) | Failure::Unknown) => {
                self.fail(part, format!("gave no answer; try again: {error}"))
            }
            Err(error) => self.line("warn", part, format!("could not check; try again: {error}")),
        }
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
