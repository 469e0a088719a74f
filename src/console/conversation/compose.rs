//! What staff write on a conversation's page: a reply, with or without a photo, and a private note.

use actix_web::web::{Form, Path, ReqData};
use serde::Deserialize;

use super::{ConversationPage, Draft, View, actions::apply, address, find, window_of};
use crate::{
    channel::{Window, split_for},
    console::{
        Flash, Frame, PageResult, Problem, Staff, access::SentFile, render_refused, typed_text,
        with_query,
    },
    crypto::{random_token, sha256},
    domain::{Action, ActionOutcome, ConversationNo, Part, PhotoId, SentPhoto, audit::Seq},
    shop::Shop,
    store::Conversation,
    web::CurrentShop,
};

const MAX_REPLY_CHARS: usize = 4000;
pub const MAX_NOTE_CHARS: usize = 2000;

#[derive(Deserialize)]
pub struct TextForm {
    text: String,
    nonce: String,
    seen: Option<Seq>,
}

pub async fn reply(
    shop: CurrentShop,
    page: Frame,
    no: Path<ConversationNo>,
    form: Form<TextForm>,
    file: ReqData<SentFile>,
) -> PageResult {
    let conversation = find(&shop, *no).await?;
    let text = typed_text(&form.text);
    let photo = match check(&page, &conversation, &text, &file) {
        Ok(()) => photo(&shop, &page, &file).await,
        Err(refusal) => Err(refusal),
    };
    let photo = match photo {
        Ok(photo) => photo,
        Err(refusal) => {
            let draft = Draft { text, refusal: Some(refusal) };
            let again = ConversationPage::load(&shop, page, conversation, View::default(), draft);
            return render_refused(&again.await?);
        }
    };
    // The nonce includes the text and the photo, since the Back button lets staff write anew in a used form.
    let digest = photo.as_ref().map(|photo| hex::encode(sha256(&[&photo.jpeg])));
    let nonce = format!("{} {text}{}", form.nonce, digest.unwrap_or_default());
    let mut parts = split_for(conversation.customer.channel(), &text);
    parts.extend(photo.as_ref().map(|photo| Part::picture(photo.url.clone())));
    let action = Action::Reply { text, photo, parts, nonce };
    let flash = match apply(&shop, &page, &conversation, form.seen, action).await? {
        ActionOutcome::StillWaiting => Flash::refused(page.t(
            "Đang gửi. Khách vừa nhắn thêm, và tin đó vẫn chờ trả lời.",
            "On its way. The customer wrote again meanwhile, and still waits for an answer.",
        )),
        ActionOutcome::Crossed => Flash::refused(page.t(
            "Đang gửi. Trong lúc bạn viết đã có tin mới hơn; hãy đọc lại.",
            "On its way. Something newer came while you wrote, so read it too.",
        )),
        _ => Flash::done(
            page.t("Đang gửi. Bot tạm dừng ở đây.", "On its way. The bot is paused here."),
        ),
    };
    // The nonce tells the page's script that its draft has been taken.
    Ok(flash.then(&with_query(&address(*no), &[("sent", &form.nonce)])))
}

pub async fn note(
    shop: CurrentShop,
    staff: Staff,
    no: Path<ConversationNo>,
    form: Form<TextForm>,
) -> PageResult {
    let (conversation, text) = (find(&shop, *no).await?, typed_text(&form.text));
    if !(1..=MAX_NOTE_CHARS).contains(&text.chars().count()) {
        return Err(Problem::BadInput(staff.t(
            format!("Ghi chú cần từ 1 đến {MAX_NOTE_CHARS} ký tự."),
            format!("A note has 1 to {MAX_NOTE_CHARS} characters."),
        )));
    }
    let nonce = format!("note {} {text}", form.nonce);
    apply(&shop, &staff, &conversation, None, Action::Note { text, nonce }).await?;
    let words =
        staff.t("Đã lưu ghi chú. Khách không thấy.", "Noted. The customer does not see it.");
    Ok(Flash::done(words).then(&address(*no)))
}

/// Fails with the words for staff if the reply cannot be sent.
fn check(
    page: &Frame,
    conversation: &Conversation,
    text: &str,
    file: &SentFile,
) -> Result<(), String> {
    let channel = page.channel(conversation.customer.channel());
    if window_of(conversation, &page.profile) == Window::Closed {
        Err(page.t(
            format!("Chưa gửi: đã hết thời hạn trả lời của {channel}. Hãy gửi lại khi khách nhắn tiếp."),
            format!("Not sent: {channel}'s reply window has closed. It opens when the customer writes again."),
        ))
    } else if text.is_empty() && !file.is_chosen() {
        Err(page.t("Hãy viết câu trả lời trước.", "Write a reply first.").to_owned())
    } else if text.chars().count() > MAX_REPLY_CHARS {
        Err(page.t(
            format!("Chưa gửi: câu trả lời dài tối đa {MAX_REPLY_CHARS} ký tự."),
            format!("Not sent: a reply has at most {MAX_REPLY_CHARS} characters."),
        ))
    } else {
        Ok(())
    }
}

/// The chosen photo, shrunken and given an address. Fails with the words for staff.
async fn photo(shop: &Shop, page: &Frame, file: &SentFile) -> Result<Option<SentPhoto>, String> {
    if !file.is_chosen() {
        return Ok(None);
    }
    let public_url = shop.settings.public_url.as_deref().ok_or(page.t(
        "Chưa gửi: muốn gửi ảnh, shopbot cần có địa chỉ công khai (PUBLIC_URL). Hãy nhờ người cài đặt thêm vào.",
        "Not sent: to send photos, shopbot needs its public address. Ask whoever installed it to set PUBLIC_URL.",
    ))?;
    let jpeg = file.photo().await.map_err(|error| {
        format!("{} {}", page.t("Chưa gửi.", "Not sent."), error.words(page.language))
    })?;
    let id = PhotoId(random_token());
    Ok(jpeg.map(|jpeg| SentPhoto { url: format!("{public_url}{}", id.path()), id, jpeg }))
}
