//! The shop that a [`World`](super::World) starts with.
//!
//! No ordered item is on the menu, so one that reaches the model has come from an order.
//!
//! | Order | Phone | Items | Status | Chat |
//! |---|---|---|---|---|
//! | 1041 | 0901000001 | coconut mocha, sesame bun | being made | |
//! | 1042 | 0901000002 | mango lassi | out for delivery | |
//! | 1043 | 0901000003 | ginger soda | delivered | messenger:7003 |

use jiff::{SignedDuration, tz::TimeZone};

use super::clock;

pub const FILE: &str = r#"name = "Mộc"
language = "en"
time_zone = "Asia/Ho_Chi_Minh"
info = """
Open every day from 6:30 to 22:00.
We deliver within 5 km.
"""

[menu]
"black coffee" = 25000
"egg banh mi" = 25000

[orders]
file = "orders.csv"
"#;

pub const COLUMNS: &str = "order_id,phone,items,status,placed_at,total,chat_id";

/// What the phones of tests share, in the local and the international form.
pub const PHONE_STEM: &str = "9010000";

pub fn orders() -> String {
    let [first, second, third] = [15, 40, 120].map(minutes_ago);
    format!(
        "{COLUMNS}
1041,0901000001,coconut mocha; sesame bun,being made,{first},54000,
1042,0901000002,mango lassi,out for delivery,{second},32000,
1043,0901000003,ginger soda,delivered,{third},41000,messenger:7003
"
    )
}

/// On the shop's clock, as an orders file writes it.
pub fn minutes_ago(minutes: i64) -> String {
    let time = clock::now() - SignedDuration::from_mins(minutes);
    TimeZone::get("Asia/Ho_Chi_Minh").unwrap().to_datetime(time).strftime("%F %R").to_string()
}
