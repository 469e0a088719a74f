//! Photos and voice notes: fetching them, shrinking and converting them, and turning speech into text.

mod download;
mod shrink;
mod transcriber;
mod voice;

pub use self::{
    download::{MediaHosts, download},
    shrink::{MAX_UPLOAD_MIB, PhotoError, shrink, shrink_for_model},
    transcriber::{Transcriber, TranscriptionError},
    voice::{MAX_VOICE_BYTES, Sound, has_ffmpeg},
};
