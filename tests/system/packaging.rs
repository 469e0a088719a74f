//! The tarball, and the files that no test can run for real.

use std::{fs, process::Command};

use crate::{
    servers::{DEPLOY, run, shipped},
    support::{Process, assert_has},
};

const BINARY: &str = env!("CARGO_BIN_EXE_shopbot");

#[test]
fn the_tarball_has_a_binary_that_runs_and_an_image_that_compiles_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let tarball = run(folder.path(), &[&format!("{DEPLOY}/pack.sh"), BINARY, "dist"]);
    run(folder.path(), &["tar", "-xzf", tarball.trim(), "--strip-components=1"]);
    let path = |name| folder.path().join(name);

    assert_has(&tarball, "-glibc2.");
    let version = run(folder.path(), &[path("shopbot").to_str().unwrap(), "--version"]);
    assert_has(&version, env!("CARGO_PKG_VERSION"));
    assert_has(&fs::read_to_string(path("deploy/Dockerfile")).unwrap(), "ARG ORIGIN=tarball");
    for name in [
        ".env.example",
        "deploy/install.sh",
        "deploy/install-caddy.sh",
        "deploy/shopbot.service",
        "docs/operations.md",
    ] {
        assert!(path(name).is_file(), "{name} is missing");
    }
}

#[test]
fn a_binary_that_needs_a_later_glibc_than_promised_is_not_packed() {
    let folder = tempfile::tempdir().unwrap();
    let mut pack = Command::new(format!("{DEPLOY}/pack.sh"));
    pack.args([BINARY, "dist", "2.9"]).current_dir(&folder);

    assert_has(&Process::spawn(&mut pack).finish().failure(), "later than 2.9");
    assert!(!folder.path().join("dist").exists());
}

#[test]
fn systemd_accepts_the_unit_and_rates_its_exposure_under_2_of_10() {
    let folder = tempfile::tempdir().unwrap();
    let unit = shipped("shopbot.service", &[("/usr/local/lib/shopbot/shopbot", BINARY)]);
    fs::write(folder.path().join("shopbot.service"), unit).unwrap();
    let analyze = |words: &[&str]| {
        run(folder.path(), &[&["systemd-analyze"], words, &["./shopbot.service"]].concat())
    };

    // A misspelt setting is only a warning.
    assert_eq!(analyze(&["verify"]), "");
    analyze(&["security", "--offline=true", "--threshold=19"]);
}

#[test]
fn compose_accepts_its_file_and_fills_the_domain_in() {
    let folder = tempfile::tempdir().unwrap();
    let file = format!("{DEPLOY}/compose.yaml");

    let config = run(
        folder.path(),
        &["env", "SHOPBOT_DOMAIN=bot.example.com", "docker-compose", "-f", &file, "config"],
    );

    assert_has(&config, "PUBLIC_URL: https://bot.example.com");
}
