//! For a proxy or a supervisor.

use actix_web::{HttpResponse, web::Data};

use crate::worker::Intake;

pub async fn alive() -> &'static str {
    "ok"
}

pub async fn ready(intake: Data<Intake>) -> HttpResponse {
    if intake.is_ready().await {
        HttpResponse::Ok().body("ok")
    } else {
        HttpResponse::ServiceUnavailable().body("Messages cannot be stored now.")
    }
}
