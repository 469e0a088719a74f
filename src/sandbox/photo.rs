//! The photos that the demo's customers send. The stand-in for Messenger hosts them, as Meta does.

use actix_web::{HttpResponse, http::header::ContentType, web};
use serde::Deserialize;

/// Serve it with [`serve`].
pub const ROUTE: &str = "/demo/photos/{photo}.jpg";

#[derive(Clone, Copy, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum SamplePhoto {
    MilkTea,
    Spilled,
}

impl SamplePhoto {
    pub fn path(self) -> String {
        ROUTE.replace("{photo}", &self.to_string())
    }
}

pub async fn serve(photo: web::Path<SamplePhoto>) -> HttpResponse {
    let jpeg: &[u8] = match *photo {
        SamplePhoto::MilkTea => include_bytes!("sample/milk-tea.jpg"),
        SamplePhoto::Spilled => include_bytes!("sample/spilled.jpg"),
    };
    HttpResponse::Ok().content_type(ContentType::jpeg()).body(jpeg)
}
