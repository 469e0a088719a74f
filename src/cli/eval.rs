//! `shopbot eval`: runs a file of test conversations and reports on them.

use std::{fs, num::NonZeroUsize, path::PathBuf, time::Duration};

use anyhow::{bail, ensure};
use futures_util::{StreamExt, stream};
use tempfile::TempDir;

use super::data::{Data, env_with_stored_key};
use crate::{
    config::{ModelSettings, Profile, Settings},
    domain::{Language, audit::Event, text::for_terminal},
    eval::{Case, Suite, Trial},
    report,
    sandbox::{ShopCopy, sample},
};

#[derive(clap::Args)]
pub struct Args {
    file: PathBuf,
    /// Run each case this many times
    #[arg(long, short = 'k', default_value = "3")]
    repeat: NonZeroUsize,
    /// Only the cases whose name holds this
    #[arg(long, value_name = "TEXT", default_value = "")]
    only: String,
    /// How many conversations run at once
    #[arg(long, default_value = "4")]
    jobs: NonZeroUsize,
}

#[derive(Default)]
struct Totals {
    runs: usize,
    passed: usize,
    model_calls: usize,
    usd: f64,
    waits: Vec<Duration>,
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let mut env = env_with_stored_key().await?;
    // A fallback would pass the cases in place of a model that does not work.
    ["FALLBACK_MODEL", "FALLBACK_BASE_URL", "FALLBACK_API_KEY"]
        .iter()
        .for_each(|name| env.unset(name));
    let (suite, scratch) = (Suite::load(&args.file)?, TempDir::new()?);
    let cases: Vec<_> = suite.cases.iter().filter(|case| case.name.contains(&args.only)).collect();
    ensure!(!cases.is_empty(), "{} has no such case", args.file.display());
    let settings = Settings::from_env(&env)?;
    let owners = suite.shop.clone().or(sample::owners_shop_file(&env).map(Into::into));
    let copy = match suite.shop {
        Some(_) => None,
        None => Data::of(&env)?.peek(async |live| ShopCopy::of(live, owners.is_some()).await).await,
    };
    sample::write_for_sandbox(scratch.path())?;
    let shop_file = owners.unwrap_or(scratch.path().join(sample::SHOP_FILE));
    if let Some(copy) = copy.as_ref().filter(|_| shop_file.starts_with(scratch.path())) {
        // Only there to hold the suite's orders.
        fs::write(&shop_file, toml::toml! { name = (copy.profile.name.as_str()) }.to_string())?;
    }
    let of_file = Profile::load(&shop_file)?;
    let profile = copy.as_ref().map_or(of_file, |copy| copy.profile.clone());
    let shop_file = suite.stage(&shop_file, &profile, scratch.path())?;
    let model = match ModelSettings::is_usable_in(&env) {
        true => &settings.model.first.name,
        false => "the scripted model, which says nothing about Claude (set ANTHROPIC_API_KEY)",
    };
    eprintln!("{}", for_terminal(&format!("Testing {} with {model}", profile.name)));

    let runs = cases.iter().flat_map(|case| std::iter::repeat_n(*case, args.repeat.get()));
    let trials = stream::iter(runs)
        .map(async |case| Trial::run(case, &env, &shop_file, &profile, copy.as_ref()).await);
    let mut by_case = trials
        .buffered(args.jobs.get())
        .chunks(args.repeat.get())
        .take_until(Box::pin(super::stop_signal()));
    let mut totals = Totals::default();
    for (index, case) in cases.iter().enumerate() {
        let Some(trials) = by_case.next().await else { bail!("stopped") };
        let trials = trials.into_iter().collect::<anyhow::Result<Vec<_>>>()?;
        print_case(&format!("[{}/{}]", index + 1, cases.len()), case, &trials, &profile);
        trials.iter().for_each(|trial| totals.add(trial));
        ensure!(
            totals.usd <= settings.daily_budget_for(&profile).0,
            "stopped after spending DAILY_BUDGET_USD"
        );
    }
    totals.print();
    ensure!(totals.passed == totals.runs, "{} of the runs failed", totals.runs - totals.passed);
    Ok(())
}

fn print_case(progress: &str, case: &Case, trials: &[Trial], profile: &Profile) {
    let passed = trials.iter().filter(|trial| trial.faults.is_empty()).count();
    let verdict = if passed == trials.len() { "ok  " } else { "FAIL" };
    println!("{progress} {verdict} {passed}/{} {}", trials.len(), for_terminal(&case.name));
    let Some(failed) = trials.iter().find(|trial| !trial.faults.is_empty()) else { return };
    failed
        .faults
        .iter()
        .for_each(|fault| println!("    ! {}", for_terminal(&fault.words(Language::En))));
    for record in &failed.records {
        if matches!(record.event, Event::MessageIn(_) | Event::ToolCall(_) | Event::Reply { .. }) {
            println!("      {}", report::text_line(record, profile));
        }
    }
}

impl Totals {
    fn add(&mut self, trial: &Trial) {
        self.runs += 1;
        self.passed += usize::from(trial.faults.is_empty());
        self.model_calls += trial.model_calls().count();
        self.usd += trial.model_calls().map(|cost| cost.0).sum::<f64>();
        self.waits.extend(&trial.waits);
    }

    fn print(&self) {
        let Self { runs, passed, model_calls, usd, waits } = self;
        let answers = waits.len() as f64;
        println!(
            "\nPassed       {passed} of {runs} runs ({:.1}%)",
            100.0 * *passed as f64 / *runs as f64
        );
        println!("Model calls  {:.2} an answer", *model_calls as f64 / answers);
        let (mean, longest) = (
            waits.iter().sum::<Duration>().div_f64(answers),
            waits.iter().max().copied().unwrap_or_default(),
        );
        println!(
            "Wait         {:.2} s on average, {:.2} s at most",
            mean.as_secs_f64(),
            longest.as_secs_f64()
        );
        println!("Cost         ${usd:.4} in all, ${:.5} an answer", usd / answers);
    }
}
