//! Mộc, the sample shop. `demo` runs it and `init` writes it out as a start.

use std::{fs, io, path::Path};

use jiff::{SignedDuration, Timestamp, tz::Offset};
use serde::Serialize;

use crate::config::Env;

pub const SHOP_FILE: &str = "shop.toml";
/// The Messenger id that order 1041 carries.
pub const KNOWN_CUSTOMER: &str = "2002";
pub const BANK: &str = "Vietcombank";
/// All zeros, so that the QR code pays nobody.
pub const ACCOUNT_NUMBER: &str = "0000000000";

#[derive(Serialize)]
pub struct SampleOrder {
    number: &'static str,
    phone: &'static str,
    items: &'static str,
    status: &'static str,
    minutes_ago: i64,
    total: u64,
    psid: Option<&'static str>,
}

pub const ORDERS: [SampleOrder; 2] = [
    SampleOrder {
        number: "1041",
        phone: "0901000001",
        items: "cà phê sữa; bánh mì trứng",
        status: "being made",
        minutes_ago: 10,
        total: 54_000,
        psid: Some(KNOWN_CUSTOMER),
    },
    SampleOrder {
        number: "1042",
        phone: "0901000002",
        items: "bạc xỉu",
        status: "out for delivery",
        minutes_ago: 25,
        total: 32_000,
        psid: None,
    },
];

/// The shop file that is named or at hand, which a trial then uses instead of the sample.
pub fn owners_shop_file(env: &Env) -> Option<&Path> {
    env.get("SHOP_FILE").map(Path::new).or(Some(Path::new(SHOP_FILE)).filter(|path| path.exists()))
}

/// Each file's name and text. The orders were placed a few minutes before this call.
pub fn files() -> [(&'static str, String); 2] {
    [(SHOP_FILE, include_str!("shop.toml").to_owned()), ("orders.csv", orders_csv())]
}

/// Writes the files with what `init` leaves out: the menu's picture, which needs `PUBLIC_URL`, replies to comments,
/// and a bank account, which no real customer must be asked to pay into.
pub fn write_for_sandbox(folder: &Path) -> io::Result<()> {
    let extras = toml::toml! {
        [pictures]
        menu = "menu.png"

        [comments]
        reply = true

        [payment]
        bank = BANK
        account = ACCOUNT_NUMBER
        holder = "DEMO - NOT A REAL ACCOUNT"
    };
    for (name, text) in files() {
        fs::write(
            folder.join(name),
            if name == SHOP_FILE { format!("{text}\n{extras}") } else { text },
        )?;
    }
    fs::write(folder.join("menu.png"), include_bytes!("menu.png"))
}

fn orders_csv() -> String {
    const VIETNAM: Offset = Offset::constant(7);
    let mut csv = "order_id,phone,items,status,placed_at,total,chat_id\n".to_owned();
    for SampleOrder { number, phone, items, status, minutes_ago, total, psid } in ORDERS {
        let placed_at = Timestamp::now() - SignedDuration::from_mins(minutes_ago);
        let placed_at = VIETNAM.to_datetime(placed_at).strftime("%F %R");
        let chat = psid.map(|psid| format!("messenger:{psid}")).unwrap_or_default();
        csv += &format!("{number},{phone},{items},{status},{placed_at},{total},{chat}\n");
    }
    csv
}
