//! The owner's pages for the shop's profile: a hub, a form for each [`Section`], and the history.

mod after_24_hours;
mod budget;
mod catalogue;
mod comments;
mod fees;
mod form;
mod history;
mod hours;
mod hub;
mod information;
mod payment;
mod promotions;
mod section;
mod versions;
mod words;

use actix_web::web::{self, ServiceConfig};

use self::section::route;
pub use self::words::change_words;

pub fn routes(config: &mut ServiceConfig) {
    config
        .route("/shop", web::get().to(hub::show))
        .configure(catalogue::routes)
        .service(route::<after_24_hours::After24HoursPage>())
        .service(route::<budget::BudgetPage>())
        .service(route::<comments::CommentsPage>())
        .service(route::<fees::FeesPage>())
        .service(route::<hours::HoursPage>())
        .service(route::<information::InformationPage>())
        .service(route::<payment::PaymentPage>())
        .service(route::<promotions::PromotionsPage>())
        .route("/shop/history", web::get().to(history::show))
        .route("/shop/history/undo", web::post().to(history::undo));
}
