//! Having the model read a photo or a PDF into a form. Nothing is stored until the owner saves that form.

use actix_web::{Resource, http::StatusCode, rt::spawn, web::ReqData};
use askama::Template;

use super::{PRODUCTS, resource};
use crate::{
    console::{Frame, PageResult, Viewer, access::SentFile, frame::render_with_status, render},
    domain::audit::{Event, StaffAction},
    model::{Media, READING_TIMEOUT, ReadError, Transcript},
    shop::Shop,
    store::StoreError,
    web::CurrentShop,
};

/// Each page of a PDF is paid for, and a menu or a policy has few.
const MAX_PDF_MIB: usize = 10;

/// What the model read, as a form to correct.
pub trait Draft: Transcript + 'static {
    /// The address of the list that it adds to.
    const LIST: &str;

    fn render(self, page: Frame) -> PageResult;
}

#[derive(Template)]
#[template(path = "console/shop/catalogue/reading.html")]
struct ReadingPage {
    page: Frame,
    list: &'static str,
    refusal: Option<String>,
}

pub fn route<D: Draft>() -> Resource {
    resource(D::LIST, "read").get(show::<D>).post(read::<D>)
}

async fn show<D: Draft>(page: Frame) -> PageResult {
    page.require_owner()?;
    render(&ReadingPage { page, list: D::LIST, refusal: None })
}

async fn read<D: Draft>(shop: CurrentShop, page: Frame, file: ReqData<SentFile>) -> PageResult {
    page.require_owner()?;
    let spent = shop.store.day_figures(&[page.profile.today()]).await?[0].cost;
    let (status, refusal) = match media(&file, &page).await {
        Err(words) => (StatusCode::BAD_REQUEST, words),
        Ok(_) if spent >= shop.daily_budget() => {
            let words = page.t(
                "Đã hết ngân sách AI hôm nay. Hãy tăng ngân sách, hoặc thử lại vào ngày mai.",
                "Today's AI budget is spent. Raise it, or try again tomorrow.",
            );
            (StatusCode::TOO_MANY_REQUESTS, words.to_owned())
        }
        Ok(media) => {
            let asked = Event::by_staff(&page.name, StaffAction::ReadFile, Some(file.name.clone()));
            // A task of its own, so that the cost is counted even if she leaves the page.
            let reading = spawn(async move { read_and_log::<D>(&shop, &asked, media).await });
            match reading.await.expect("reading does not panic")? {
                Ok(draft) => return draft.render(page),
                Err(error) => (StatusCode::UNPROCESSABLE_ENTITY, error_words(&error, &page)),
            }
        }
    };
    render_with_status(&ReadingPage { page, list: D::LIST, refusal: Some(refusal) }, status)
}

/// The file as the model takes it, or in the owner's words why it does not.
async fn media(file: &SentFile, page: &Viewer) -> Result<Media, String> {
    let is_pdf = file.bytes.starts_with(b"%PDF-");
    if file.is_too_large || is_pdf && file.bytes.len() > MAX_PDF_MIB << 20 {
        let words = page.t(
            "Tệp này quá lớn. Hãy chụp màn hình từng trang.",
            "That file is too large. Use a screenshot of each page.",
        );
        return Err(words.to_owned());
    } else if is_pdf {
        return Ok(Media::Pdf(file.bytes.to_vec()));
    }
    let photo = file.photo().await.map_err(|error| error.words(page.language))?;
    photo.map(Media::Jpeg).ok_or_else(|| page.t("Hãy chọn một tệp.", "Choose a file.").to_owned())
}

async fn read_and_log<T: Transcript>(
    shop: &Shop,
    asked: &Event,
    media: Media,
) -> Result<Result<T, ReadError>, StoreError> {
    shop.store.log(asked).await?;
    let mut calls = Vec::new();
    let read = shop.agent.model().read(media, &mut calls).await;
    shop.metrics.model_calls(&calls);
    for call in &calls {
        shop.store.log(call).await?;
    }
    Ok(read)
}

fn error_words(error: &ReadError, page: &Viewer) -> String {
    let (vi, en) = match error {
        ReadError::NothingFound => (
            "AI không tìm thấy nội dung cần đọc. Hãy chụp thẳng, đủ sáng và rõ chữ.",
            "The AI found nothing to copy. Take the photo straight on, in good light.",
        ),
        ReadError::BadFile => (
            "AI không mở được tệp này. Tệp có thể bị hỏng, có mật khẩu hoặc quá nhiều trang.",
            "The AI could not open that file. It may be damaged, have a password or be too long.",
        ),
        ReadError::Unsupported => (
            "Mô hình AI của shop không đọc được loại tệp này. Nếu là PDF, hãy thử ảnh chụp từng trang.",
            "The shop's AI model cannot read this kind of file. For a PDF, try a photo of each page.",
        ),
        ReadError::TooLong => (
            "AI không kịp đọc hết. Hãy thử lại với từng trang, hoặc từng phần của trang.",
            "The AI did not finish. Try again with one page, or a part of one, at a time.",
        ),
        ReadError::Garbled => {
            ("AI trả lời không rõ. Hãy thử lại.", "The AI's answer was not usable. Try again.")
        }
        ReadError::Failed(error) => {
            let failed = page.t("Không gọi được AI", "The AI could not be reached");
            return format!("{failed}: {}", page.cause(&error.summary));
        }
    };
    page.t(vi, en).to_owned()
}
