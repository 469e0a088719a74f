//! The one way from a request to shared state.

use std::{
    convert::Infallible,
    future::{Ready, ready},
    ops::Deref,
    sync::Arc,
};

use actix_web::{FromRequest, HttpRequest, dev::Payload};

use crate::{shop::Shop, worker::Worker};

/// The shop that a request is for. Handlers take it as an argument; the app holds it as `app_data`.
#[derive(Clone)]
pub struct CurrentShop {
    pub worker: Arc<Worker>,
}

impl CurrentShop {
    pub fn of(request: &HttpRequest) -> &Self {
        request.app_data().expect("the app holds a shop")
    }
}

impl Deref for CurrentShop {
    type Target = Arc<Shop>;

    fn deref(&self) -> &Arc<Shop> {
        &self.worker.shop
    }
}

impl FromRequest for CurrentShop {
    type Error = Infallible;
    type Future = Ready<Result<Self, Infallible>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(Ok(Self::of(request).clone()))
    }
}
