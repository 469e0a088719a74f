//! The guard that fails any test in which a program panicked.

use std::{
    env,
    panic::{AssertUnwindSafe, catch_unwind},
    process::Command,
};

use shopbot::{config::LogFormat, logging};

use crate::support::{Process, assert_has, assert_lacks};

const NAME: &str = "panic_guard::a_panic_that_a_program_survives_fails_the_test";
const AS_PROGRAM: &str = "PANIC_IN_LOG_FORMAT";

/// The program is this test, run again: it starts the bot's log, panics, and goes on as the bot would.
#[test]
fn a_panic_that_a_program_survives_fails_the_test() {
    if let Ok(format) = env::var(AS_PROGRAM) {
        let format = if format == "json" { LogFormat::Json } else { LogFormat::Text };
        logging::start(tracing::Level::INFO, format);
        return drop(catch_unwind(|| panic!("a customer's words")));
    }
    for format in ["text", "json"] {
        let mut command = Command::new(env::current_exe().unwrap());
        let mut program = Process::spawn(command.args(["--exact", NAME]).env(AS_PROGRAM, format));
        assert_has(&program.finish().success(), "1 passed");
        assert_lacks(&program.stderr(), "a customer's words");

        let guard = catch_unwind(AssertUnwindSafe(|| drop(program)));

        assert!(guard.is_err(), "a panic in a {format} log went unnoticed");
    }
}
