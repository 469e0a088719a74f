//! Commenting on a post from the demo's page.

use actix_web::{HttpResponse, Result, error::ErrorServiceUnavailable, web};
use serde::Deserialize;

use super::{State, customer, started};
use crate::sandbox::Text;

#[derive(Deserialize)]
pub struct Comment {
    post: Text,
    text: Text,
}

pub async fn write(
    state: State,
    psid: web::Path<String>,
    comment: web::Json<Comment>,
) -> Result<HttpResponse> {
    let (customers, customer) = (started(&state)?, customer(&psid)?);
    let written = customers.comment(&customer, &comment.post, &comment.text).await;
    written.map_err(ErrorServiceUnavailable)?;
    Ok(HttpResponse::NoContent().finish())
}
