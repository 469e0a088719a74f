//! Bringing a voice note into a format that transcription services take and browsers play.

use std::{io, process::Stdio, time::Duration};

use tokio::{fs, process::Command, sync::Semaphore, time::timeout};

use crate::domain::{MediaFormat, MediaProblem};

/// Several minutes of speech, in the formats that the platforms use.
pub const MAX_VOICE_BYTES: usize = 3 << 20;
const FFMPEG: &str = "ffmpeg";
const CONVERSION_TIMEOUT: Duration = Duration::from_secs(15);

/// A conversion takes a core, so voice notes wait in line and leave the bot its share.
static CONVERTING: Semaphore = Semaphore::const_new(1);

pub struct Sound {
    pub format: MediaFormat,
    pub bytes: Vec<u8>,
}

impl Sound {
    /// Reads a voice note, converting Zalo's formats. The format is told by the file's first bytes, since
    /// platforms mislabel their voice notes.
    pub async fn from_file(file: impl AsRef<[u8]>) -> Result<Self, MediaProblem> {
        let file = file.as_ref();
        let format = match infer::get(file).ok_or(MediaProblem::Unreadable)?.extension() {
            zalos @ ("aac" | "amr") => return convert(file, zalos).await,
            "mp4" => MediaFormat::M4a,
            "opus" => MediaFormat::Ogg,
            "jpg" => return Err(MediaProblem::Unreadable),
            other => other.parse().map_err(|_| MediaProblem::Unreadable)?,
        };
        Ok(Self { format, bytes: file.to_vec() })
    }

    /// Half a second of silence as a WAV, for testing a transcription service.
    pub fn silence() -> Self {
        const SAMPLES_A_SECOND: u32 = 16_000;
        // Each sample has two bytes.
        let size = SAMPLES_A_SECOND;
        let pieces: [&[u8]; 9] = [
            b"RIFF",
            &(36 + size).to_le_bytes(),
            // A format of 16 bytes: PCM, with one channel.
            b"WAVEfmt \x10\0\0\0\x01\0\x01\0",
            &SAMPLES_A_SECOND.to_le_bytes(),
            &(2 * SAMPLES_A_SECOND).to_le_bytes(),
            b"\x02\0\x10\0",
            b"data",
            &size.to_le_bytes(),
            &vec![0; size as usize],
        ];
        Self { format: MediaFormat::Wav, bytes: pieces.concat() }
    }
}

pub fn has_ffmpeg() -> bool {
    which::which(FFMPEG).is_ok()
}

/// Converts the file to M4A. `input_format` is ffmpeg's name for its format.
async fn convert(file: &[u8], input_format: &str) -> Result<Sound, MediaProblem> {
    if !has_ffmpeg() {
        return Err(MediaProblem::NeedsFfmpeg);
    }
    let _permit = CONVERTING.acquire().await;
    match timeout(CONVERSION_TIMEOUT, run_ffmpeg(file, input_format)).await {
        Ok(Ok(bytes)) if bytes.len() < MAX_VOICE_BYTES => {
            Ok(Sound { format: MediaFormat::M4a, bytes })
        }
        Ok(Ok(_)) | Err(_) => Err(MediaProblem::TooLarge),
        Ok(Err(error)) => {
            tracing::warn!("a voice note was not converted: {error}");
            Err(MediaProblem::Unreadable)
        }
    }
}

/// Runs ffmpeg on temporary files, since an M4A cannot be written to a pipe.
async fn run_ffmpeg(file: &[u8], input_format: &str) -> io::Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    let (input, output) = (folder.path().join("in"), folder.path().join("out.m4a"));
    fs::write(&input, file).await?;
    let status = Command::new(FFMPEG)
        // Naming the format keeps ffmpeg from reading the file as a playlist that leads elsewhere.
        .args(["-nostdin", "-f", input_format, "-i"])
        .arg(&input)
        .args(["-ac", "1", "-ar", "16000", "-b:a", "32k", "-movflags", "+faststart"])
        .args(["-fs", &MAX_VOICE_BYTES.to_string()])
        .arg(&output)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .kill_on_drop(true)
        .status()
        .await?;
    match status.success() {
        true => fs::read(output).await,
        false => Err(io::Error::other(format!("ffmpeg ended with {status}"))),
    }
}
