//! Reading request bodies within limits of size, time and total memory.
//!
//! When the memory runs out, the senders that began first are refused. An honest body arrives in
//! a moment, so stalled senders cannot keep it out by holding the memory.

use std::{
    collections::BTreeMap,
    sync::{Mutex, MutexGuard},
    time::Duration,
};

use actix_web::{
    HttpMessage, Result,
    body::MessageBody,
    dev::{Payload, ServiceRequest, ServiceResponse},
    error::{ErrorRequestTimeout, ErrorServiceUnavailable, PayloadError},
    http::header::CONTENT_LENGTH,
    middleware::Next,
    web::Data,
};
use futures_util::StreamExt;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::{console::paths, web::MAX_BODY_BYTES};

const MAX_TOTAL_BYTES: usize = 32 << 20;
const BODY_TIMEOUT: Duration = Duration::from_secs(15);

/// The memory that requests hold for their bodies.
#[derive(Default)]
pub struct Bodies(Mutex<MemoryUse>);

#[derive(Default)]
struct MemoryUse {
    last_id: u64,
    total: usize,
    /// Bodies that are still arriving, oldest first, with their size and the way to refuse them.
    arriving: BTreeMap<u64, (usize, CancellationToken)>,
}

/// One body's part of the total, until this is dropped.
struct Share<'a> {
    bodies: &'a Bodies,
    id: u64,
    bytes: usize,
    refused: CancellationToken,
}

/// Middleware that reads the whole body before any handler runs.
pub async fn limit(
    bodies: Data<Bodies>,
    mut request: ServiceRequest,
    next: Next<impl MessageBody>,
) -> Result<ServiceResponse<impl MessageBody>> {
    // An upload may take minutes, and is read only once its sender is known to be allowed.
    if paths::file_limit(&request).is_some() {
        return next.call(request).await;
    }
    let length = request.headers().get(CONTENT_LENGTH);
    let length = length.and_then(|length| length.to_str().ok()?.parse().ok());
    let mut share = bodies.share();
    let body = timeout(BODY_TIMEOUT, share.read(request.take_payload(), length)).await;
    let body = body.map_err(|_| ErrorRequestTimeout("The body did not arrive in time."))??;
    request.set_payload(body.into());
    // The share is kept while the handler holds the body.
    next.call(request).await
}

impl Bodies {
    fn share(&self) -> Share<'_> {
        let mut memory = self.memory();
        memory.last_id += 1;
        Share { bodies: self, id: memory.last_id, bytes: 0, refused: CancellationToken::new() }
    }

    fn memory(&self) -> MutexGuard<'_, MemoryUse> {
        self.0.lock().expect("no holder panics")
    }
}

impl Share<'_> {
    async fn read(&mut self, mut payload: Payload, length: Option<usize>) -> Result<Vec<u8>> {
        if length.is_some_and(|length| length > MAX_BODY_BYTES) {
            return Err(PayloadError::Overflow.into());
        }
        let mut body = Vec::new();
        loop {
            let next = self.refused.run_until_cancelled(payload.next()).await;
            // A piece can arrive together with the refusal. Counting it would spoil the total for good,
            // since a refused body's bytes have been given back.
            let next = next.filter(|_| !self.refused.is_cancelled());
            let next = next.ok_or_else(|| ErrorServiceUnavailable("The server is busy."))?;
            let Some(chunk) = next.transpose()? else { break };
            if body.len() + chunk.len() > MAX_BODY_BYTES {
                return Err(PayloadError::Overflow.into());
            }
            body.extend_from_slice(&chunk);
            // A body that comes in one piece, as nearly all do, never needs room.
            if Some(body.len()) == length {
                break;
            }
            self.grow_to(body.capacity());
        }
        self.bodies.memory().arriving.remove(&self.id);
        Ok(body)
    }

    /// Makes room by refusing the oldest bodies that are still arriving, this one among them.
    fn grow_to(&mut self, bytes: usize) {
        let mut memory = self.bodies.memory();
        memory.total += bytes - std::mem::replace(&mut self.bytes, bytes);
        memory.arriving.insert(self.id, (bytes, self.refused.clone()));
        while memory.total > MAX_TOTAL_BYTES
            && let Some((_, (bytes, refused))) = memory.arriving.pop_first()
        {
            memory.total -= bytes;
            refused.cancel();
        }
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        let mut memory = self.bodies.memory();
        memory.arriving.remove(&self.id);
        // A refused body's bytes were given back when it was refused.
        if !self.refused.is_cancelled() {
            memory.total -= self.bytes;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::pin::{Pin, pin};

    use actix_web::web::Bytes;
    use futures_util::{FutureExt, Stream, stream};
    use tokio::sync::mpsc::unbounded_channel;

    use super::*;

    #[test]
    fn a_piece_that_arrives_with_its_refusal_leaves_no_memory_counted() {
        let bodies = Bodies::default();
        let (sender, mut receiver) = unbounded_channel();
        let send = |length| sender.send(Ok(Bytes::from(vec![0; length]))).unwrap();
        let pieces: Pin<Box<dyn Stream<Item = Result<Bytes, PayloadError>>>> =
            Box::pin(stream::poll_fn(move |context| receiver.poll_recv(context)));
        {
            let (mut older, mut newer) = (bodies.share(), bodies.share());
            let mut read = pin!(older.read(Payload::Stream { payload: pieces }, None));
            send(100);
            assert!(read.as_mut().now_or_never().is_none());

            newer.grow_to(MAX_TOTAL_BYTES);
            send(1000);
            assert!(read.now_or_never().is_some_and(|body| body.is_err()));
        }
        assert_eq!(bodies.memory().total, 0);
    }
}
