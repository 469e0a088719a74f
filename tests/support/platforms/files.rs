//! The platforms' media hosts, which serve what customers have sent.

use std::sync::{Arc, Mutex};

use super::{Doorway, Gate, Platforms, Request, Response};

pub(super) const FOLDER: &str = "/files/";

#[derive(Default)]
pub(super) struct Files {
    hosted: Mutex<Vec<Arc<Response>>>,
    fetches: Mutex<usize>,
    doorway: Doorway,
}

impl Platforms {
    /// Gives the address at which this is the answer.
    pub fn host(&self, response: Response) -> String {
        let mut hosted = self.shared.files.hosted.lock().unwrap();
        hosted.push(response.into());
        format!("{}{FOLDER}{}", self.url(), hosted.len() - 1)
    }

    pub fn hold_files(&self) -> Gate {
        self.shared.files.doorway.close()
    }

    pub fn fetches(&self) -> usize {
        *self.shared.files.fetches.lock().unwrap()
    }

    /// As when the links' time is up.
    pub fn expire_files(&self) {
        self.shared.files.hosted.lock().unwrap().fill(Response::new(403, "URL expired").into());
    }
}

impl Files {
    /// An error is a request that no media host should get.
    pub fn serve(&self, number: &str, request: &Request) -> Result<Response, &'static str> {
        if request.header("authorization").is_some() || request.query("access_token").is_some() {
            return Err("a token was sent to a media host");
        }
        *self.fetches.lock().unwrap() += 1;
        self.doorway.pass();
        let hosted =
            number.parse().ok().and_then(|at: usize| self.hosted.lock().unwrap().get(at).cloned());
        hosted.map(Arc::unwrap_or_clone).ok_or("no such file")
    }
}
