//! Connecting a bot from the console.

use futures_util::future::BoxFuture;

use super::{
    ZaloBot, ZaloBotSettings,
    settings::{SECRET, TOKEN},
};
use crate::{
    channel::{Failure, Setup, SetupAttempt},
    config::{Env, Field, SecretForm, SetupError},
    crypto::random_token,
};

const FORM: SecretForm = SecretForm {
    variables: &[TOKEN, SECRET],
    fields: &[Field::secret(TOKEN, ("Mã của bot (Bot Token)", "Bot token"))],
    help: (
        "Trong ứng dụng Zalo, mở Zalo Bot Creator và tạo một bot. Zalo sẽ đưa cho bạn mã của bot, gồm một dãy số, dấu hai chấm và một dãy chữ. Hãy sao chép toàn bộ mã đó.",
        "In the Zalo app, open Zalo Bot Creator and create a bot. Zalo gives you its token: a number, a colon and a run of letters. Copy all of it.",
    ),
    site: None,
};

const BAD_TOKEN: SetupError = SetupError::Wrong {
    variable: TOKEN,
    why: (
        "Zalo không chấp nhận mã này. Hãy sao chép lại toàn bộ mã từ Zalo Bot Creator.",
        "Zalo does not accept this token. Copy all of it again from Zalo Bot Creator.",
    ),
};

pub struct ZaloBotSetup;

impl Setup for ZaloBotSetup {
    fn form(&self) -> &'static SecretForm {
        &FORM
    }

    fn complete<'a>(&self, attempt: &'a mut SetupAttempt) -> BoxFuture<'a, Result<(), SetupError>> {
        Box::pin(async {
            // The token becomes part of a URL's path.
            if attempt.env.get(TOKEN).is_some_and(|token| token.contains(['/', '\\', '?', '#'])) {
                return Err(BAD_TOKEN);
            }
            // The same bot keeps its secret, so that its messages are taken however the attempt ends.
            let kept = attempt.earlier.get(SECRET).filter(|_| is_same_bot(attempt));
            let secret = kept.map_or_else(random_token, Into::into);
            attempt.env.set(SECRET, &secret);
            bot(attempt)?.check_token().await.map_err(|error| match error.kind {
                Failure::Credentials => BAD_TOKEN,
                _ => error.into(),
            })
        })
    }

    fn subscribe<'a>(
        &self,
        attempt: &'a SetupAttempt,
        url: &'a str,
    ) -> BoxFuture<'a, Result<(), SetupError>> {
        Box::pin(async move {
            let bot = bot(attempt)?;
            let earlier_url = if is_same_bot(attempt) { bot.webhook_url().await? } else { None };
            let error = match bot.set_webhook(url).await {
                Ok(true) => return Ok(()),
                Ok(false) => SetupError::WebhookUnreachable,
                Err(error) => error.into(),
            };
            // Zalo saves an address even when it cannot reach it.
            if let Some(earlier_url) = earlier_url.filter(|earlier| earlier != url)
                && let Err(error) = bot.set_webhook(&earlier_url).await
            {
                tracing::error!("the Zalo Bot's earlier webhook was not put back: {error}");
            }
            Err(error)
        })
    }
}

fn bot(attempt: &SetupAttempt) -> Result<ZaloBot, SetupError> {
    let settings = ZaloBotSettings::from_env(&attempt.env)?.ok_or(SetupError::missing(TOKEN))?;
    Ok(ZaloBot { settings, http: attempt.http.clone() })
}

/// A token is `<the bot's id>:<secret>`.
fn is_same_bot(attempt: &SetupAttempt) -> bool {
    let id = |env: &Env| Some(env.get(TOKEN)?.split_once(':')?.0.to_owned());
    id(&attempt.earlier).is_some_and(|earlier| Some(earlier) == id(&attempt.env))
}
