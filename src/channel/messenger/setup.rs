//! Connecting a Page from the console.

use futures_util::future::BoxFuture;

use super::{FIELDS, Messenger, MessengerSettings};
use crate::{
    channel::{
        Failure, ManualStep, Platform, SendError, Setup, SetupAttempt, instagram,
        meta::{
            CommentApi, Graph, TokenFacts,
            settings::{APP_ID, APP_SECRET, PAGE_ID, PAGE_TOKEN, VERIFY_TOKEN},
        },
    },
    config::{Env, Field, SecretForm, SetupError, Words},
    crypto::random_token,
};

const FORM: SecretForm = SecretForm {
    variables: &[APP_ID, APP_SECRET, VERIFY_TOKEN, PAGE_ID, PAGE_TOKEN, instagram::ACCOUNT_ID],
    fields: &[
        Field { is_secret: false, ..Field::secret(APP_ID, ("ID ứng dụng", "App ID")) },
        Field::secret(APP_SECRET, ("Khóa bí mật của ứng dụng", "App secret")),
        Field::secret(PAGE_TOKEN, ("Mã truy cập Trang", "Page access token")),
    ],
    help: (
        "Tại developers.facebook.com/apps, tạo một ứng dụng có Messenger; ID và khóa bí mật nằm ở Cài đặt ứng dụng › Thông tin cơ bản. Trong phần cài đặt Messenger của ứng dụng, kết nối Trang của bạn rồi bấm Tạo để lấy mã truy cập. Khi ứng dụng chưa được đăng, bot chỉ trả lời người có vai trò trong ứng dụng.",
        "At developers.facebook.com/apps, create an app with Messenger; its ID and secret are under App settings › Basic. In the app's Messenger settings, connect your Page and press Generate for its access token. Until the app is published, the bot answers only people who have a role in it.",
    ),
    site: Some("developers.facebook.com/apps"),
};

pub struct MessengerSetup;

impl Setup for MessengerSetup {
    fn form(&self) -> &'static SecretForm {
        &FORM
    }

    fn complete<'a>(&self, attempt: &'a mut SetupAttempt) -> BoxFuture<'a, Result<(), SetupError>> {
        Box::pin(async {
            // The verify token is kept, so that an attempt that fails halfway leaves Meta with a good one.
            let verify_token =
                attempt.earlier.get(VERIFY_TOKEN).map_or_else(random_token, Into::into);
            attempt.env.set(VERIFY_TOKEN, &verify_token);
            // Asking about a token needs no Page.
            attempt.env.set(PAGE_ID, "0");
            let token = graph(attempt)?.token_facts().await.map_err(app_refused)?;
            let page =
                page_of(&token).map_err(|why| SetupError::Wrong { variable: PAGE_TOKEN, why })?;
            attempt.env.set(PAGE_ID, &page);
            if !instagram::PERMISSIONS.iter().any(|permission| token.lacks(permission))
                && let Some(account) = graph(attempt)?.instagram_account().await?
            {
                attempt.env.set(instagram::ACCOUNT_ID, &account);
            }
            Ok(())
        })
    }

    fn subscribe<'a>(
        &self,
        attempt: &'a SetupAttempt,
        url: &'a str,
    ) -> BoxFuture<'a, Result<(), SetupError>> {
        Box::pin(async {
            let graph = graph(attempt)?;
            // Comments come only once the Page is subscribed to them too, which waits until they are turned on.
            let fields = [&FIELDS[..], &[CommentApi::PAGE_FEED]].concat();
            let app = graph.subscribe_app("page", url, &fields).await;
            app.map_err(|error| match error.kind {
                Failure::Final => SetupError::WebhookUnreachable,
                _ => error.into(),
            })?;
            Ok(graph.subscribe(&FIELDS).await?)
        })
    }

    fn manual_step(&self, connected: &Env, url: &str) -> Option<ManualStep> {
        Some(instagram::manual_step(connected, url))
    }
}

fn graph(attempt: &SetupAttempt) -> Result<Graph, SetupError> {
    let settings = MessengerSettings::from_env(&attempt.env)?.ok_or(SetupError::missing(APP_ID))?;
    Ok(Graph::new(Messenger::RULES.name, settings, attempt.http.clone()))
}

/// Names the value that made Meta refuse to describe the token.
fn app_refused(error: SendError) -> SetupError {
    match error.kind {
        Failure::Credentials => SetupError::Wrong {
            variable: APP_SECRET,
            why: (
                "Meta không chấp nhận khóa này với ID ứng dụng ở trên. Hãy sao chép lại cả hai.",
                "Meta does not accept this secret with the app ID above. Copy both again.",
            ),
        },
        Failure::Final => SetupError::Wrong {
            variable: APP_ID,
            why: (
                "Đây không phải ứng dụng đã tạo mã truy cập Trang bên dưới.",
                "This is not the app that made the Page access token below.",
            ),
        },
        _ => error.into(),
    }
}

/// The id of the token's Page, or why the token will not do.
fn page_of(token: &TokenFacts) -> Result<String, Words> {
    if !token.is_valid {
        Err((
            "Meta báo mã này không hợp lệ. Hãy tạo mã mới và sao chép đầy đủ.",
            "Meta says that this token is not valid. Generate a new one, and copy all of it.",
        ))
    } else if token.lacks("pages_messaging") || token.lacks("pages_manage_metadata") {
        Err((
            "Mã này cần cả hai quyền pages_messaging và pages_manage_metadata. Hãy cấp quyền rồi tạo mã mới.",
            "This token needs both pages_messaging and pages_manage_metadata. Allow them, then generate a new one.",
        ))
    } else if token.expiry.is_some() {
        Err((
            "Mã này sẽ hết hạn. Hãy tạo mã dài hạn trong phần cài đặt Messenger của ứng dụng.",
            "This token will expire. Generate a lasting one in the app's Messenger settings.",
        ))
    } else {
        token.page_id.clone().ok_or((
            "Đây không phải mã của một Trang. Hãy bấm Tạo ở cạnh tên Trang.",
            "This is not a Page's token. Press Generate beside the Page's name.",
        ))
    }
}
