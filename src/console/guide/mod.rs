//! The guides for the owner and for staff: the files of `docs/huong-dan`, inside the console's frame.

use actix_web::web::{self, ServiceConfig};
use askama::Template;
use pulldown_cmark::{Event, Parser, Tag, html::push_html};

use super::{Frame, PageResult, assets, paths, render};

struct Guide {
    path: &'static str,
    /// What another guide's link calls it.
    file: &'static str,
    markdown: &'static str,
}

macro_rules! guide {
    ($path:expr, $file:literal) => {
        Guide {
            path: $path,
            file: $file,
            markdown: include_str!(concat!("../../../docs/huong-dan/", $file)),
        }
    };
}

macro_rules! pictures {
    ($($file:literal),* $(,)?) => {
        &[$(($file, include_bytes!(concat!("../../../docs/huong-dan/", $file)))),*]
    };
}

static GUIDES: [Guide; 2] =
    [guide!(paths::OWNER_GUIDE, "chu-shop.md"), guide!(paths::STAFF_GUIDE, "nhan-vien.md")];

/// Served with the other [`assets`].
pub const PICTURES: &[(&str, &[u8])] = pictures![
    "can-xu-ly.png",
    "don-hang.png",
    "het-mon.png",
    "hoan-tac.png",
    "moi-nhan-vien.png",
    "san-pham.png",
    "thiet-lap.png",
    "thong-bao.png",
    "thu-bot.png",
    "tra-loi.png",
];

impl Guide {
    /// With the names of the files beside it turned into their addresses in the console.
    fn html(&self) -> String {
        let events = Parser::new(self.markdown).map(|mut event| {
            match &mut event {
                Event::Start(Tag::Image { dest_url, .. }) => {
                    *dest_url = assets::address(dest_url).into();
                }
                Event::Start(Tag::Link { dest_url, .. }) => {
                    if let Some(guide) = GUIDES.iter().find(|guide| guide.file == &**dest_url) {
                        *dest_url = guide.path.into();
                    }
                }
                _ => {}
            }
            event
        });
        let mut html = String::new();
        push_html(&mut html, events);
        html
    }
}

#[derive(Template)]
#[template(path = "console/guide/page.html")]
struct GuidePage {
    page: Frame,
    html: String,
}

pub fn routes(config: &mut ServiceConfig) {
    for guide in &GUIDES {
        let path = guide.path.trim_start_matches("/console");
        config.route(path, web::get().to(move |page: Frame| show(page, guide)));
    }
}

async fn show(page: Frame, guide: &'static Guide) -> PageResult {
    render(&GuidePage { page, html: guide.html() })
}
