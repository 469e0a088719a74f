//! The member of staff whom a request comes from.

use std::{
    future::{Ready, ready},
    ops::Deref,
};

use actix_web::{FromRequest, HttpMessage, HttpRequest, dev::Payload};
use askama::filters::Safe;

use super::{Problem, Viewer};
use crate::{domain::Role, ordering::StaffOrdering, shop::Shop};

/// The signed-in member of staff. It is also a [`Viewer`].
#[derive(Clone)]
pub struct Staff {
    pub name: String,
    pub role: Role,
    /// The CSRF token. It is derived from the session's token, so it lasts as long as the session.
    pub csrf: String,
    pub viewer: Viewer,
}

impl Staff {
    pub fn is_owner(&self) -> bool {
        self.role == Role::Owner
    }

    /// The operations on requests and orders, which are logged under this person's name.
    pub fn ordering<'a>(&'a self, shop: &'a Shop) -> StaffOrdering<'a> {
        let (store, orders) = (&shop.store, &*shop.orders);
        StaffOrdering {
            store,
            orders,
            profile: &self.profile,
            payments: shop.payments(&self.profile),
            staff: &self.name,
        }
    }

    pub fn require_owner(&self) -> Result<(), Problem> {
        self.is_owner().then_some(()).ok_or(Problem::OwnerOnly)
    }

    /// The hidden input with the CSRF token, which every form that posts must hold.
    pub fn csrf_field(&self) -> Safe<String> {
        Safe(format!(r#"<input type="hidden" name="csrf" value="{}">"#, self.csrf))
    }
}

impl Deref for Staff {
    type Target = Viewer;

    fn deref(&self) -> &Viewer {
        &self.viewer
    }
}

impl FromRequest for Staff {
    type Error = Problem;
    type Future = Ready<Result<Self, Problem>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(request.extensions().get().cloned().ok_or(Problem::NotFound))
    }
}
