//! The owner's pages for the shop's profile: a hub, a form for each [`Section`], and the history.

mod budget;
mod fees;
mod form;
mod history;
mod hours;
mod hub;
mod information;
mod payment;
mod promotions;
mod section;
mod words;

use actix_web::web::{self, ServiceConfig};

use self::section::route;
pub use self::words::change_words;

pub fn routes(config: &mut ServiceConfig) {
    config
        .route("/shop", web::get().to(hub::show))
        .service(route::<budget::BudgetPage>())
        .service(route::<fees::FeesPage>())
        .service(route::<hours::HoursPage>())
        .service(route::<information::InformationPage>())
        .service(route::<payment::PaymentPage>())
        .service(route::<promotions::PromotionsPage>())
        .route("/shop/history", web::get().to(history::show))
        .route("/shop/history/undo", web::post().to(history::undo));
}
