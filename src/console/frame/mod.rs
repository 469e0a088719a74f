//! What surrounds every page: navigation, banners, language and errors.

pub(super) mod cookies;
mod pager;
mod respond;
mod staff;
mod viewer;

use std::ops::Deref;

use actix_web::{FromRequest, HttpRequest, HttpResponse, dev::Payload, web::Query};
use askama::Template;
use futures_util::future::LocalBoxFuture;
use serde::Deserialize;
use strum::VariantArray;

use super::{HOME, paths, setup};
use crate::{
    domain::{Fault, Language},
    web::CurrentShop,
};

pub use self::{
    pager::{Offset, Pager},
    respond::{
        Flash, PageResult, Problem, finish_response, redirect, render, render_refused,
        render_with_status, with_query, with_status, within_console,
    },
    staff::Staff,
    viewer::Viewer,
};

/// What `base.html` shows around a page. It is also the [`Staff`] and the [`Viewer`].
pub struct Frame {
    pub flagged: u64,
    /// How many comments are listed for staff.
    pub listed_comments: u64,
    /// The bot is paused for the whole shop.
    pub paused: bool,
    pub faults: Vec<Fault>,
    /// How many steps of the setup checklist are left. 0 for staff, and once the owner has hidden the banner.
    pub setup_steps_left: usize,
    pub flash: Option<Flash>,
    /// When a customer placed an order, if that was just now. The script chimes once for each.
    pub new_order_time: Option<u64>,
    /// The page's path and query.
    pub address: String,
    /// The script asked for it, to keep an open page fresh.
    pub is_refresh: bool,
    /// The shop takes orders, or once did.
    shows_orders: bool,
    staff: Staff,
}

pub struct Section {
    pub path: &'static str,
    pub icon: &'static str,
    pub label: &'static str,
    /// On a phone it has a tab of its own; the rest are under More.
    pub has_tab: bool,
}

impl Frame {
    pub fn sections(&self) -> Vec<Section> {
        let section =
            |path, icon, vi, en, has_tab| Section { path, icon, label: self.t(vi, en), has_tab };
        let mut sections = vec![
            section(HOME, "inbox", "Cần xử lý", "Needs attention", true),
            section(paths::CONVERSATIONS, "chat", "Hội thoại", "Conversations", true),
            section(paths::ORDERS, "bag", "Đơn hàng", "Orders", true),
            section(paths::COMMENTS, "comment", "Bình luận", "Comments", false),
            section(paths::PAYMENTS, "card", "Thanh toán", "Payments", false),
            section(paths::MENU, "cup", "Thực đơn", "Menu", false),
            section(paths::SHOP, "shop", "Cửa hàng", "Shop", false),
            section(paths::REVIEW, "review", "Dạy bot", "Review", true),
            section(paths::TRY, "play", "Thử bot", "Try it", false),
            section("/console/overview", "chart", "Tổng quan", "Overview", false),
            section(paths::STAFF, "people", "Nhân viên", "Staff", false),
            section(paths::AUDIT, "list", "Nhật ký", "Audit log", false),
            section(paths::STATUS, "pulse", "Trạng thái", "Status", false),
            section(paths::SETUP, "plug", "Thiết lập", "Setup", false),
        ];
        sections.retain(|section| match section.path {
            paths::ORDERS | paths::PAYMENTS => self.shows_orders,
            paths::COMMENTS => self.profile.comments.is_on() || self.listed_comments > 0,
            paths::MENU => self.shows_menu(),
            paths::SETUP | paths::SHOP | paths::STAFF | paths::TRY => self.is_owner(),
            _ => true,
        });
        sections
    }

    pub fn shows_orders(&self) -> bool {
        self.shows_orders
    }

    pub fn shows_menu(&self) -> bool {
        // An owner with no products yet uploads them from there.
        match self.profile.catalogue.has_products() {
            true => self.shows_orders,
            false => self.is_owner(),
        }
    }

    /// The guide for this person's role.
    pub fn guide_path(&self) -> &'static str {
        if self.is_owner() { paths::OWNER_GUIDE } else { paths::STAFF_GUIDE }
    }

    pub fn guide_label(&self) -> &'static str {
        self.t("Hướng dẫn", "Guide (Vietnamese)")
    }

    pub fn is_in(&self, section: &Section) -> bool {
        let path = self.address.split('?').next().unwrap_or_default();
        if section.path == HOME { path == HOME } else { path.starts_with(section.path) }
    }

    pub fn is_under_more(&self) -> bool {
        !self.sections().iter().any(|section| section.has_tab && self.is_in(section))
    }

    async fn load(request: HttpRequest) -> actix_web::Result<Self> {
        let (shop, staff) = <(CurrentShop, Staff)>::extract(&request).await?;
        let store = &shop.store;
        let (backlog, paused, faults, new_order_time, listed_comments) = tokio::try_join!(
            store.backlog(),
            store.is_shop_paused(),
            store.faults(),
            store.new_order_time(),
            store.listed_comment_count()
        )
        .map_err(Problem::from)?;
        let shows_orders =
            staff.profile.takes_orders() || store.has_booked().await.map_err(Problem::from)?;
        let faults: Vec<_> =
            Fault::VARIANTS.iter().copied().filter(|f| faults.contains_key(f)).collect();
        let setup_steps_left = match staff.is_owner() {
            true => setup::steps_left(&shop, &staff, &faults).await.map_err(Problem::from)?,
            false => 0,
        };
        Ok(Self {
            flagged: backlog.flagged,
            listed_comments,
            paused,
            faults,
            setup_steps_left,
            flash: Flash::waiting(&request),
            new_order_time,
            address: request.uri().path_and_query().map(ToString::to_string).unwrap_or_default(),
            is_refresh: respond::is_refresh(&request),
            shows_orders,
            staff,
        })
    }
}

impl Deref for Frame {
    type Target = Staff;

    fn deref(&self) -> &Staff {
        &self.staff
    }
}

impl FromRequest for Frame {
    type Error = actix_web::Error;
    type Future = LocalBoxFuture<'static, actix_web::Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        Box::pin(Self::load(request.clone()))
    }
}

#[derive(Template)]
#[template(path = "console/frame/more.html")]
struct MorePage {
    page: Frame,
}

pub async fn more(page: Frame) -> PageResult {
    render(&MorePage { page })
}

#[derive(Deserialize)]
pub struct Switch {
    to: Language,
    #[serde(default)]
    next: String,
}

pub async fn switch_language(switch: Query<Switch>) -> HttpResponse {
    let mut response = redirect(within_console(&switch.next));
    cookies::LANGUAGE.set(&mut response, &switch.to.to_string());
    response
}
