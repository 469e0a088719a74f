//! The figures of docs/performance.md, as Markdown tables. Arguments name the parts to run.

mod common;
mod parts;
#[path = "../tests/support/mod.rs"]
mod support;

use clap::{Parser, ValueEnum};

#[derive(Parser)]
struct Args {
    #[arg(default_values = ["answers", "day", "wide", "console", "payments", "photos", "inputs", "search", "catalogue", "comments"])]
    parts: Vec<Part>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, ValueEnum)]
enum Part {
    Answers,
    Day,
    Wide,
    Console,
    Payments,
    Photos,
    Inputs,
    Search,
    Catalogue,
    Comments,
    Soak,
    Commands,
    Capacity,
}

fn main() {
    for part in Args::parse().parts {
        match part {
            Part::Answers => parts::answers::run(),
            Part::Day => parts::day::run(),
            Part::Wide => {
                parts::messages::run();
                parts::sources::run();
                parts::commands::run();
            }
            Part::Console => parts::console::run(),
            Part::Payments => parts::payments::run(),
            Part::Photos => parts::photos::run(),
            Part::Inputs => parts::inputs::run(),
            Part::Search => parts::search::run(),
            Part::Catalogue => parts::catalogue::run(),
            Part::Comments => parts::comments::run(),
            Part::Commands => parts::commands::run(),
            Part::Capacity => parts::capacity::run(),
            Part::Soak => parts::soak::run(),
        }
    }
}
