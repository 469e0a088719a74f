//! How prices and products are written in the shop file, and what is refused.

use shopbot::{config::Profile, domain::Dong};

fn load(lines: &str) -> Result<Profile, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shop.toml");
    std::fs::write(&path, format!("name = 'Trà'\n{lines}")).unwrap();
    Profile::load(&path).map_err(|error| error.to_string())
}

#[test]
fn a_price_is_read_as_people_write_it() {
    for (written, dong) in [
        ("35000", 35_000),
        ("35_000", 35_000),
        ("35.000", 35_000),
        ("35.500", 35_500),
        ("8.100", 8100),
        ("'35k'", 35_000),
        ("'35.000đ'", 35_000),
        ("'1.250.000'", 1_250_000),
        ("'500đ'", 500),
        ("0", 0),
    ] {
        for entry in [
            written.to_owned(),
            format!("{{ price = {written} }}"),
            format!("{{ variants.M = {written} }}"),
        ] {
            let profile = load(&format!("[menu]\ntea = {entry}")).unwrap();
            assert_eq!(profile.catalogue.menu()[0].variants[0].price, Some(Dong(dong)), "{entry}");
        }
    }
}

#[test]
fn a_mistake_is_refused_with_its_cause() {
    for (lines, words) in [
        ("[menu]\ntea = 35", "line 3: is this 35 đồng, or 35.000đ?"),
        ("[menu]\ntea = { variants = { M = '35' } }", "is this 35 đồng"),
        ("delivery_fee = 15", "is this 15 đồng"),
        ("[options.t]\nchoices = { a = 5 }", "is this 5 đồng"),
        ("[menu]\ntea = -1000", "negative"),
        ("[menu]\ntea = 1250.000", "not clear"),
        ("[menu]\ntea = '$3'", "not a price in đồng"),
        ("[menu]\ntea = { prize = 1000 }", "unknown field `prize`"),
        ("[menu]\ntea = { also = ['trà'] }", "\"tea\" has no price"),
        ("[menu]\ntea = { price = 1000, options = ['top'] }", "there is no [options.top]"),
        ("[menu]\ntea = { stock = 3, variants = { M = 1000 } }", "give each its own stock"),
        (
            "[menu]\na = { price = 1000, code = 'X' }\nb = { price = 1000, code = 'X' }",
            "repeats the code",
        ),
        ("[menu]\ntea = { price = 1000, picture = 'tea.jpg' }", "does not exist"),
        ("[options.t]\nchoices = { a = 0 }\nleast = 2\nmost = 1", "most must be at least 2"),
        ("delivery_fee = 1000\n[delivery_zones]\nnear = 1000", "remove one of them"),
        ("[promotions.A]\npercent = 120", "percent from 1 to 100"),
        ("[promotions.A]\npercent = 10\namount = 1000", "either a percent"),
        ("[menu]\ntea = 1000\ndelivery_fee = 20000", "move it above"),
        ("[menu]\ntea = 38k", "as in \"38k\""),
        ("[options.đường]", "in quotes"),
        ("documents = ['returns.docx']", "returns.docx"),
    ] {
        let error = load(lines).expect_err(lines);
        assert!(error.contains(words), "{lines}\ngave {error}");
    }
}
