//! Turning speech into text, at an endpoint like OpenAI's `/audio/transcriptions`.

use std::time::Duration;

use reqwest::multipart::{Form, Part};
use secrecy::ExposeSecret;
use serde::Deserialize;

use super::Sound;
use crate::{config::TranscriptionSettings, domain::Reason, http};

/// Leaves a small local model time for a short note.
const TRANSCRIPTION_TIMEOUT: Duration = Duration::from_secs(30);

pub struct Transcriber {
    settings: TranscriptionSettings,
    http: reqwest::Client,
}

/// Why a transcription failed. It is safe to log, since it holds nothing that the customer said.
#[derive(Debug, thiserror::Error)]
#[error("{reason}")]
pub struct TranscriptionError {
    pub reason: Reason,
    /// The key or the address is wrong, so every call fails until the owner acts.
    pub is_setting: bool,
}

/// whisper.cpp reports a failure with HTTP 200, and no `text`.
#[derive(Deserialize)]
struct Transcript {
    text: String,
}

impl Transcriber {
    pub fn new(settings: TranscriptionSettings, http: reqwest::Client) -> Self {
        Self { settings, http }
    }

    /// What was said, on one line. Empty if nothing was.
    pub async fn transcribe(&self, sound: &Sound) -> Result<String, TranscriptionError> {
        let TranscriptionSettings { url, model, api_key } = &self.settings;
        // Services tell the format by the file's name.
        let file = Part::bytes(sound.bytes.clone()).file_name(format!("voice.{}", sound.format));
        let form = Form::new()
            .text("model", model.clone())
            .text("response_format", "json")
            .part("file", file.mime_str(sound.format.mime())?);
        let mut request = self.http.post(url).timeout(TRANSCRIPTION_TIMEOUT).multipart(form);
        if let Some(key) = api_key {
            request = request.bearer_auth(key.expose_secret());
        }
        let response = request.send().await?;
        if !response.status().is_success() {
            return Err(TranscriptionError::from_status(response.status().as_u16()));
        }
        let Transcript { text } = serde_json::from_slice(&response.bytes().await?)
            .map_err(|_| TranscriptionError { reason: Reason::AnswerIsError, is_setting: false })?;
        if !has_speech(&text) {
            return Ok(String::new());
        }
        Ok(text.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// Tests the address, the key and the model with a real request.
    pub async fn probe(&self) -> Result<(), TranscriptionError> {
        self.transcribe(&Sound::silence()).await.map(drop)
    }
}

/// Whether there is a word outside brackets. Whisper writes silence and noise as `[BLANK_AUDIO]` or `(music)`.
fn has_speech(text: &str) -> bool {
    let before_bracket = |part| str::split(part, ['[', '(']).next();
    text.split([']', ')']).filter_map(before_bracket).any(|it| it.contains(char::is_alphanumeric))
}

impl TranscriptionError {
    fn from_status(status: u16) -> Self {
        let reason = Reason::AnswerStatus { status };
        let setting = match status {
            401 | 403 => "TRANSCRIPTION_API_KEY",
            404 => "TRANSCRIPTION_URL, TRANSCRIPTION_MODEL",
            _ => return Self { reason, is_setting: false },
        };
        Self { reason: reason.at(setting), is_setting: true }
    }
}

impl From<reqwest::Error> for TranscriptionError {
    fn from(error: reqwest::Error) -> Self {
        Self { reason: Reason::RequestFailed { error: http::cause(error) }, is_setting: false }
    }
}
