//! Turning a phone's photo into one that every platform takes, or one that the model reads cheaply.

use std::io::Cursor;

use image::{
    DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, Rgb, RgbImage,
    codecs::jpeg::JpegEncoder,
};
use tokio::sync::Semaphore;

use crate::domain::{Language, MediaProblem};

pub const MAX_UPLOAD_MIB: usize = 20;
/// Room for a phone's 50-megapixel mode.
const MAX_MEGAPIXELS: u64 = 52;
/// Eight bits for each of four channels. Deeper colour leaves room for fewer pixels.
const MAX_DECODED_BYTES: u64 = MAX_MEGAPIXELS * 4_000_000;
/// The smallest limit of any platform, which is Zalo's.
const MAX_SHRUNK_BYTES: usize = 1_000_000;
/// The longest side and the JPEG quality to try, in turn. Even noise fits at the last.
const ATTEMPTS: [(u32, u8); 3] = [(1600, 82), (1280, 70), (800, 60)];
/// The model charges a token for each 750 pixels, so this many cost 1,000.
const MODEL_PIXELS: f64 = 750_000.0;
const MODEL_QUALITY: u8 = 75;

/// Decoding takes a core and up to 200 MB, so photos wait in line and leave the bot its share.
static DECODING: Semaphore = Semaphore::const_new(1);

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.words(Language::En))]
pub enum PhotoError {
    TooManyBytes,
    TooManyPixels,
    Heic,
    UnknownFormat,
    Damaged,
}

/// Makes an upright JPEG of under 1 MB, without metadata, from a JPEG, PNG or WebP.
pub async fn shrink(file: impl AsRef<[u8]> + Send + 'static) -> Result<Vec<u8>, PhotoError> {
    run_queued(move || encode_to_fit(&decode(file.as_ref(), f64::INFINITY)?)).await
}

/// As [`shrink`], but small enough that the model reads it for about 1,000 tokens.
pub async fn shrink_for_model(
    file: impl AsRef<[u8]> + Send + 'static,
) -> Result<Vec<u8>, PhotoError> {
    run_queued(move || encode(&decode(file.as_ref(), MODEL_PIXELS)?, MODEL_QUALITY)).await
}

/// Runs the work beside the main thread, once the photos before it are done.
async fn run_queued(
    work: impl FnOnce() -> Result<Vec<u8>, PhotoError> + Send + 'static,
) -> Result<Vec<u8>, PhotoError> {
    let permit = DECODING.acquire().await;
    let work = move || {
        // Held here, since the work goes on when a client hangs up.
        let _permit = permit;
        work()
    };
    tokio::task::spawn_blocking(work).await.unwrap_or(Err(PhotoError::Damaged))
}

/// The photo upright and opaque, with at most `max_pixels` and no larger than the first attempt.
fn decode(file: &[u8], max_pixels: f64) -> Result<DynamicImage, PhotoError> {
    if file.len() > MAX_UPLOAD_MIB << 20 {
        return Err(PhotoError::TooManyBytes);
    }
    let mut reader = ImageReader::with_format(Cursor::new(file), format_of(file)?);
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_DECODED_BYTES);
    reader.limits(limits);
    let mut decoder = reader.into_decoder()?;
    // `from_decoder` allocates whatever the header asks for, whatever the limits.
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_MEGAPIXELS * 1_000_000
        || decoder.total_bytes() > MAX_DECODED_BYTES
    {
        return Err(PhotoError::TooManyPixels);
    }
    let orientation = decoder.orientation();
    let aspect = f64::from(width.max(height)) / f64::from(width.min(height));
    let side = ((max_pixels * aspect).sqrt() as u32).min(ATTEMPTS[0].0);
    let mut photo = fit(&DynamicImage::from_decoder(decoder)?, side);
    if let Ok(orientation) = orientation {
        photo.apply_orientation(orientation);
    }
    Ok(on_white(photo).into())
}

fn format_of(file: &[u8]) -> Result<ImageFormat, PhotoError> {
    match (image::guess_format(file), file.get(4..12)) {
        (Ok(format @ (ImageFormat::Jpeg | ImageFormat::Png | ImageFormat::WebP)), _) => Ok(format),
        (_, Some(b"ftypheic" | b"ftypheix" | b"ftyphevc" | b"ftypmif1" | b"ftypmsf1")) => {
            Err(PhotoError::Heic)
        }
        _ => Err(PhotoError::UnknownFormat),
    }
}

fn fit(photo: &DynamicImage, side: u32) -> DynamicImage {
    // `thumbnail` would also enlarge.
    if photo.width().max(photo.height()) > side {
        photo.thumbnail(side, side)
    } else {
        photo.clone()
    }
}

/// Blends the photo onto white. JPEG has no transparency, and what lies under a transparent pixel is usually black.
fn on_white(photo: DynamicImage) -> RgbImage {
    if !photo.color().has_alpha() {
        return photo.into_rgb8();
    }
    let photo = photo.into_rgba8();
    RgbImage::from_fn(photo.width(), photo.height(), |x, y| {
        let [red, green, blue, alpha] = photo.get_pixel(x, y).0.map(u16::from);
        Rgb([red, green, blue].map(|channel| (255 - (255 - channel) * alpha / 255) as u8))
    })
}

fn encode_to_fit(photo: &DynamicImage) -> Result<Vec<u8>, PhotoError> {
    for (side, quality) in ATTEMPTS {
        let jpeg = encode(&fit(photo, side), quality)?;
        if jpeg.len() < MAX_SHRUNK_BYTES {
            return Ok(jpeg);
        }
    }
    Err(PhotoError::TooManyPixels)
}

fn encode(photo: &DynamicImage, quality: u8) -> Result<Vec<u8>, PhotoError> {
    let mut jpeg = Vec::new();
    photo.write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, quality))?;
    Ok(jpeg)
}

impl PhotoError {
    /// What is wrong and what to do, for whoever chose the file.
    pub fn words(self, language: Language) -> String {
        let (vi, en) = match self {
            Self::TooManyBytes => (
                &*format!("Ảnh lớn hơn {MAX_UPLOAD_MIB} MiB. Hãy chọn ảnh nhỏ hơn."),
                &*format!("The photo is larger than {MAX_UPLOAD_MIB} MiB. Choose a smaller one."),
            ),
            Self::TooManyPixels => (
                &*format!(
                    "Ảnh quá lớn (tối đa {MAX_MEGAPIXELS} megapixel). Hãy dùng ảnh chụp màn hình của ảnh đó."
                ),
                &*format!(
                    "The photo has too many pixels ({MAX_MEGAPIXELS} megapixels at most). Use a screenshot of it."
                ),
            ),
            Self::Heic => (
                "Không đọc được ảnh HEIC. Hãy lưu ảnh thành JPEG, hoặc dùng ảnh chụp màn hình của ảnh đó.",
                "HEIC photos cannot be read. Save it as a JPEG, or use a screenshot of it.",
            ),
            Self::UnknownFormat => (
                "Tệp này không phải ảnh JPEG, PNG hay WebP.",
                "That file is not a JPEG, PNG or WebP photo.",
            ),
            Self::Damaged => (
                "Ảnh bị hỏng nên không đọc được. Hãy chọn ảnh khác.",
                "The photo is damaged and cannot be read. Choose another.",
            ),
        };
        language.pick(vi, en).to_owned()
    }
}

impl From<PhotoError> for MediaProblem {
    fn from(error: PhotoError) -> Self {
        match error {
            PhotoError::TooManyBytes | PhotoError::TooManyPixels => Self::TooLarge,
            PhotoError::Heic | PhotoError::UnknownFormat | PhotoError::Damaged => Self::Unreadable,
        }
    }
}

impl From<ImageError> for PhotoError {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::Limits(_) => Self::TooManyPixels,
            _ => Self::Damaged,
        }
    }
}
