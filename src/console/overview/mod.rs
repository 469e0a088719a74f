//! Today's figures, and charts of them by day.

mod chart;

use actix_web::web::Query;
use askama::Template;
use jiff::{ToSpan, civil::Date};
use serde::Deserialize;

use self::chart::{Chart, Series};
use super::{Frame, PageResult, Viewer, render};
use crate::{
    domain::{DayFigures, Dong, Language, Usd},
    ordering::{BestSeller, Sales},
    web::CurrentShop,
};

const PERIODS: [usize; 3] = [7, 14, 30];
const DEFAULT_PERIOD: usize = 14;
const BEST_SELLERS: usize = 10;

#[derive(Deserialize)]
pub struct Period {
    days: Option<usize>,
}

#[derive(Template)]
#[template(path = "console/overview/page.html")]
struct OverviewPage {
    page: Frame,
    /// Today first.
    days: Vec<Day>,
    budget: Usd,
}

struct Day {
    date: Date,
    figures: DayFigures,
    sales: Sales,
}

/// One thing that is counted by day.
struct Measure<'a> {
    title: &'static str,
    of: fn(&Day) -> Option<f64>,
    show: Box<dyn Fn(f64) -> String + 'a>,
    /// Formats a value for the chart, where `show` is too long for an axis.
    show_short: Option<fn(f64, Language) -> String>,
    /// Its chart's axis reaches at least this far.
    least_top: f64,
    budget: Option<f64>,
}

pub async fn show(shop: CurrentShop, page: Frame, period: Query<Period>) -> PageResult {
    let count = period.days.filter(|days| PERIODS.contains(days)).unwrap_or(DEFAULT_PERIOD);
    // A refresh shows only today and yesterday, and sales are added up from every order.
    let count = if page.is_refresh { 2 } else { count };
    let dates: Vec<_> = page.profile.today().series(-1.day()).take(count).collect();
    let figures = shop.store.day_figures(&dates).await?;
    let sales = Sales::by_day(&shop.store, &dates, &page.profile).await?;
    let days = dates.into_iter().zip(figures).zip(sales);
    let days = days.map(|((date, figures), sales)| Day { date, figures, sales }).collect();
    render(&OverviewPage { page, days, budget: shop.daily_budget() })
}

impl OverviewPage {
    /// Each group has its own row of tiles, charts and table.
    fn groups(&self) -> Vec<Vec<Measure<'_>>> {
        let sales = self.page.shows_orders().then(|| self.sales_measures());
        sales.into_iter().chain([self.chat_measures()]).collect()
    }

    fn best_sellers(&self) -> Vec<BestSeller> {
        Sales::best_sellers(self.days.iter().map(|day| &day.sales), BEST_SELLERS)
    }

    fn sales_measures(&self) -> Vec<Measure<'_>> {
        let page: &Viewer = &self.page;
        let money = |title, of| Measure {
            title,
            of,
            show: Box::new(|amount| Dong(amount as u64).to_string()),
            show_short: Some(short_amount),
            least_top: 100_000.0,
            budget: None,
        };
        vec![
            money(page.t("Doanh thu", "Revenue"), |day| Some(day.sales.revenue.0 as f64)),
            money(page.t("Bot bán được", "Sold by the bot"), |day| {
                Some(day.sales.by_bot.0 as f64)
            }),
            self.count(page.t("Đơn đã nhận", "Accepted orders"), |day| {
                Some(day.sales.orders as f64)
            }),
        ]
    }

    /// A measure in whole numbers.
    fn count(&self, title: &'static str, of: fn(&Day) -> Option<f64>) -> Measure<'_> {
        let page: &Viewer = &self.page;
        let show = Box::new(|count| page.number(count as u64));
        Measure { title, of, show, show_short: None, least_top: 4.0, budget: None }
    }

    fn chat_measures(&self) -> Vec<Measure<'_>> {
        let page: &Viewer = &self.page;
        vec![
            self.count(page.t("Hội thoại", "Conversations"), |day| {
                Some(day.figures.conversations as f64)
            }),
            Measure {
                title: page.t("Không cần nhân viên", "Needed no staff"),
                of: |day| day.figures.share_without_staff().map(|share| share * 100.0),
                show: Box::new(|percent| format!("{percent:.0}%")),
                show_short: None,
                least_top: 100.0,
                budget: None,
            },
            Measure {
                title: page.t("Chờ trung bình", "Average wait"),
                of: |day| day.figures.average_wait_ms(),
                show: Box::new(|ms| page.millis(ms as u64)),
                show_short: None,
                least_top: 1000.0,
                budget: None,
            },
            Measure {
                title: page.t("Chi phí AI", "AI cost"),
                of: |day| Some(day.figures.cost.0),
                show: Box::new(|usd| page.usd(Usd(usd))),
                show_short: None,
                least_top: 0.2,
                budget: Some(self.budget.0),
            },
        ]
    }

    /// A date without its year, for which a phone has no room.
    fn short_date(&self, date: &Date) -> String {
        date.strftime(self.page.t("%d/%m", "%-d %b")).to_string()
    }

    fn chart(&self, measure: &Measure) -> Chart {
        Chart::of(Series {
            title: measure.title,
            days: self
                .days
                .iter()
                .rev()
                .map(|day| (self.short_date(&day.date), (measure.of)(day)))
                .collect(),
            show: &|value| match measure.show_short {
                Some(short) => short(value, self.page.language),
                None => (measure.show)(value),
            },
            least_top: measure.least_top,
            limit: measure.budget.map(|budget| (budget, self.page.t("Ngân sách", "Budget"))),
        })
    }
}

impl Measure<'_> {
    fn on(&self, day: &Day) -> String {
        (self.of)(day).map_or("–".to_owned(), &self.show)
    }
}

/// `350k`, or `1,5tr` and `1.5M`.
fn short_amount(amount: f64, language: Language) -> String {
    if amount < 1e6 {
        return format!("{:.0}k", amount / 1e3);
    }
    let millions = ((amount / 1e5).round() / 10.0).to_string();
    language.pick(format!("{}tr", millions.replace('.', ",")), format!("{millions}M"))
}
