//! Reading the console's Status page.

use super::{Browser, between, wait_for};

pub fn part(browser: &Browser, name: &str) -> String {
    between(&browser.page("/console/status"), &format!("id=\"part-{name}\""), "</li>").to_owned()
}

pub fn faulty_part(browser: &Browser, name: &str) -> String {
    wait_for("the fault to be shown", || {
        Some(part(browser, name)).filter(|part| part.contains("<pre"))
    })
}
