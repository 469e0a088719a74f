//! A fake of OpenAI's `/v1/audio/transcriptions`.

use std::{
    collections::{HashMap, VecDeque},
    convert::Infallible,
    sync::{Arc, Mutex},
};

use futures_util::{FutureExt, stream};
use serde_json::json;

use super::{Gate, Request, Response, Server, World, gate::Doorway};

const PATH: &str = "/v1/audio/transcriptions";
const API_KEY: &str = "sk-speech-hushhush";
const FORMATS: [&str; 9] = ["flac", "mp3", "mp4", "mpeg", "mpga", "m4a", "ogg", "wav", "webm"];

pub struct Transcription {
    shared: Arc<Shared>,
    server: Server,
}

#[derive(Default)]
struct Shared {
    /// `None` hangs up.
    queued: Mutex<VecDeque<Option<Response>>>,
    uploads: Mutex<Vec<String>>,
    doorway: Doorway,
}

impl Transcription {
    /// It hears nothing in a recording unless it is told to.
    pub fn start() -> Self {
        let shared = Arc::<Shared>::default();
        let state = shared.clone();
        let server = Server::start(move |request| match file_name(&request) {
            Err((status, why)) => Some(Response::new(status, json!({"error": {"message": why}}))),
            Ok(name) => {
                state.uploads.lock().unwrap().push(name);
                state.doorway.pass();
                state.queued.lock().unwrap().pop_front().unwrap_or(Some(transcript("")))
            }
        });
        Self { shared, server }
    }

    /// The same world, with its voice notes coming here.
    pub fn used_by(&self, world: World) -> World {
        world
            .env("TRANSCRIPTION_URL", &(self.server.url() + PATH))
            .env("TRANSCRIPTION_API_KEY", API_KEY)
    }

    pub fn will_hear(&self, words: &str) {
        self.will_answer(Some(transcript(words)));
    }

    pub fn will_answer(&self, response: Option<Response>) {
        self.shared.queued.lock().unwrap().push_back(response);
    }

    pub fn hold(&self) -> Gate {
        self.shared.doorway.close()
    }

    /// The names of the files that were taken.
    pub fn uploads(&self) -> Vec<String> {
        self.shared.uploads.lock().unwrap().clone()
    }
}

fn transcript(words: &str) -> Response {
    Response::new(200, json!({"text": format!(" {words}\n")}))
}

/// Of the uploaded file, if the API would take the request.
fn file_name(request: &Request) -> Result<String, (u16, &'static str)> {
    if request.method != "POST" || request.url.path() != PATH {
        return Err((404, "unknown path"));
    } else if request.bearer() != Some(API_KEY) {
        return Err((401, "incorrect API key"));
    }
    let mut fields = form_fields(request).now_or_never().flatten().ok_or((400, "not a form"))?;
    if fields.remove("model").is_none_or(|(_, model)| model != b"gpt-transcribe") {
        return Err((404, "no such model"));
    }
    let (name, bytes) = fields.remove("file").ok_or((400, "file is required"))?;
    let name = name.unwrap_or_default();
    let extensions = [name.rsplit('.').next(), infer::get(&bytes).map(|kind| kind.extension())];
    let is_supported = extensions.iter().all(|it| it.is_some_and(|it| FORMATS.contains(&it)));
    let is_known = fields.keys().all(|field| ["response_format", "prompt"].contains(&&**field));
    (is_supported && is_known).then_some(name).ok_or((400, "invalid file format or field"))
}

/// Each field's file name and bytes.
async fn form_fields(request: &Request) -> Option<HashMap<String, (Option<String>, Vec<u8>)>> {
    let boundary = multer::parse_boundary(request.header("content-type")?).ok()?;
    let body = stream::iter([Ok::<_, Infallible>(request.bytes.clone())]);
    let (mut form, mut fields) = (multer::Multipart::new(body, boundary), HashMap::new());
    while let Some(field) = form.next_field().await.ok()? {
        let (name, file_name) = (field.name()?.to_owned(), field.file_name().map(str::to_owned));
        fields.insert(name, (file_name, field.bytes().await.ok()?.to_vec()));
    }
    Some(fields)
}
