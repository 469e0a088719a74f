//! The Comments page: those that hold a phone, and those that the bot did not answer.

mod words;

use actix_web::web::{self, Form, Query, ServiceConfig};
use askama::Template;
use serde::Deserialize;

use super::{
    Flash, Frame, PageResult, Staff,
    frame::{Offset, Pager},
    paths, render, with_query,
};
use crate::{
    domain::{
        CommentId, Hiding,
        audit::{Event, StaffAction},
    },
    store::{CommentAction, CommentList, ListedComment},
    web::CurrentShop,
};

pub fn routes(config: &mut ServiceConfig) {
    config
        .route("/comments", web::get().to(show))
        .route("/comments/done", web::post().to(done))
        .route("/comments/retry", web::post().to(retry))
        .route("/comments/clear", web::post().to(clear));
}

#[derive(Template)]
#[template(path = "console/comments/page.html")]
struct CommentsPage {
    page: Frame,
    list: CommentList,
    pager: Pager,
}

impl CommentsPage {
    fn can_retry(&self, item: &ListedComment) -> bool {
        self.page.profile.comments.reply
            && !self.page.paused
            && item.left.is_some_and(|because| because.can_retry())
    }
}

#[derive(Deserialize)]
struct CommentForm {
    id: CommentId,
    #[serde(default)]
    version: String,
    /// The offset of the list's page, to return to.
    #[serde(default)]
    from: u32,
}

#[derive(Deserialize)]
struct ClearForm {
    up_to: u64,
}

fn address(from: usize) -> String {
    if from == 0 { paths::COMMENTS.into() } else { with_query(paths::COMMENTS, &[("from", from)]) }
}

async fn show(shop: CurrentShop, page: Frame, offset: Query<Offset>) -> PageResult {
    let pager = Pager::new(page.listed_comments as usize, offset.from as usize, address);
    let list = shop.store.listed_comments(pager.shown.start, pager.shown.len().max(1)).await?;
    render(&CommentsPage { page, list, pager })
}

async fn done(
    shop: CurrentShop,
    staff: Staff,
    Form(CommentForm { id, version, from }): Form<CommentForm>,
) -> PageResult {
    act(&shop, &staff, CommentAction::Done { id, version }, from).await
}

async fn retry(
    shop: CurrentShop,
    staff: Staff,
    Form(CommentForm { id, from, .. }): Form<CommentForm>,
) -> PageResult {
    if shop.store.is_shop_paused().await? {
        let words = staff
            .t("Bot đang tạm dừng. Hãy bật lại bot trước.", "The bot is paused. Resume it first.");
        return Ok(Flash::refused(words).then(&address(from as usize)));
    }
    act(&shop, &staff, CommentAction::Retry { id }, from).await
}

async fn clear(
    shop: CurrentShop,
    staff: Staff,
    Form(ClearForm { up_to }): Form<ClearForm>,
) -> PageResult {
    act(&shop, &staff, CommentAction::Clear { up_to }, 0).await
}

async fn act(shop: &CurrentShop, staff: &Staff, action: CommentAction, from: u32) -> PageResult {
    let back = address(from as usize);
    if !shop.store.act_on_comments(&action).await? {
        let words = staff.t(
            "Đã có người xử lý trước bạn, hoặc bình luận vừa được sửa.",
            "Someone has dealt with that already, or the comment has been edited.",
        );
        return Ok(Flash::refused(words).then(&back));
    }
    let (logged, words) = match action {
        CommentAction::Retry { .. } => {
            shop.worker.wake_for_comments();
            (StaffAction::RetryComment, staff.t("Bot sẽ thử lại.", "The bot will try again."))
        }
        CommentAction::Done { .. } | CommentAction::Clear { .. } => {
            (StaffAction::ClearComments, staff.t("Đã bỏ khỏi danh sách.", "Taken off the list."))
        }
    };
    shop.store.log(&Event::by_staff(&staff.name, logged, None)).await?;
    Ok(Flash::done(words).then(&back))
}
