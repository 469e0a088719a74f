//! Today's figures, and charts of them by day.

mod chart;

use actix_web::web::Query;
use askama::Template;
use jiff::{ToSpan, civil::Date};
use serde::Deserialize;

use self::chart::{Chart, Series};
use super::{Frame, PageResult, Viewer, render};
use crate::{
    domain::{DayFigures, Usd},
    web::CurrentShop,
};

const PERIODS: [usize; 3] = [7, 14, 30];
const USUAL_PERIOD: usize = 14;

#[derive(Deserialize)]
pub struct Period {
    days: Option<usize>,
}

#[derive(Template)]
#[template(path = "console/overview/page.html")]
struct OverviewPage {
    page: Frame,
    /// Today first.
    days: Vec<(Date, DayFigures)>,
    budget: Usd,
}

/// One thing that is counted by day.
struct Measure<'a> {
    title: &'static str,
    of: fn(&DayFigures) -> Option<f64>,
    show: Box<dyn Fn(f64) -> String + 'a>,
    /// Its chart's axis reaches at least this far.
    least_top: f64,
    budget: Option<f64>,
}

pub async fn show(shop: CurrentShop, page: Frame, period: Query<Period>) -> PageResult {
    let count = period.days.filter(|days| PERIODS.contains(days)).unwrap_or(USUAL_PERIOD);
    let dates: Vec<_> = page.profile.today().series(-1.day()).take(count).collect();
    let figures = shop.store.day_figures(&dates).await?;
    let days = dates.into_iter().zip(figures).collect();
    render(&OverviewPage { page, days, budget: shop.settings.daily_budget })
}

impl OverviewPage {
    fn measures(&self) -> [Measure<'_>; 4] {
        let page: &Viewer = &self.page;
        [
            Measure {
                title: page.t("Hội thoại", "Conversations"),
                of: |day| Some(day.conversations as f64),
                show: Box::new(|count| page.number(count as u64)),
                least_top: 4.0,
                budget: None,
            },
            Measure {
                title: page.t("Không cần nhân viên", "Needed no staff"),
                of: |day| day.share_without_staff().map(|share| share * 100.0),
                show: Box::new(|percent| format!("{percent:.0}%")),
                least_top: 100.0,
                budget: None,
            },
            Measure {
                title: page.t("Chờ trung bình", "Average wait"),
                of: DayFigures::average_wait_ms,
                show: Box::new(|ms| page.millis(ms as u64)),
                least_top: 1000.0,
                budget: None,
            },
            Measure {
                title: page.t("Chi phí AI", "AI cost"),
                of: |day| Some(day.cost.0),
                show: Box::new(|usd| page.usd(Usd(usd))),
                least_top: 0.2,
                budget: Some(self.budget.0),
            },
        ]
    }

    /// Without its year, for which a phone has no room.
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
                .map(|(date, day)| (self.short_date(date), (measure.of)(day)))
                .collect(),
            show: &measure.show,
            least_top: measure.least_top,
            limit: measure.budget.map(|budget| (budget, self.page.t("Ngân sách", "Budget"))),
        })
    }
}

impl Measure<'_> {
    fn on(&self, day: &DayFigures) -> String {
        (self.of)(day).map_or("–".to_owned(), &self.show)
    }
}
