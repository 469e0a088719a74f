//! Fetching a message's photos and voice notes before it is answered. It runs in a pause too, for staff's sake.

use futures_util::future::join_all;

use super::Worker;
use crate::{
    alerts::{Attempt, Cause},
    channel,
    crypto::random_token,
    domain::{
        Attachment, AttachmentKind, Fault, MediaCopy, MediaFormat, MediaId, MediaProblem,
        audit::Seq,
    },
    media::{self, MAX_UPLOAD_MIB, MAX_VOICE_BYTES, MediaHosts, Sound, Transcriber},
    store::{Fetching, Lease, Next, StoreError},
};

/// A file that has stopped the process this often is left to staff.
const MAX_TRIES: u32 = 2;
/// The most files that are fetched for one message. The rest stay links to the platform.
const MAX_FILES: usize = 10;

/// The message that is being fetched for.
#[derive(Clone, Copy)]
struct Source<'a> {
    lease: &'a Lease,
    seq: Seq,
    hosts: &'a MediaHosts<'a>,
}

impl Worker {
    pub(super) async fn fetch(
        &self,
        lease: &Lease,
        fetching: Fetching,
    ) -> Result<Next, StoreError> {
        // The owner may just have turned photos off.
        self.shop.refresh_profile().await?;
        let (channel, seq) = (lease.customer.channel(), fetching.seq());
        let mut content = fetching.content().filter(|_| fetching.tries <= MAX_TRIES);
        if let (Some(content), Some(adapter)) = (&mut content, self.shop.channels.get(channel)) {
            let domains = channel::rules(channel).media_domains;
            let hosts = &MediaHosts { domains, api_base: adapter.api_base() };
            let files = content.attachments.iter_mut().filter(|it| it.has_media()).take(MAX_FILES);
            join_all(files.map(|file| self.fetch_one(file, Source { lease, seq, hosts }))).await;
        }
        self.shop.store.fetched(lease, seq, content.as_ref()).await
    }

    /// Fetches one photo or voice note, and notes in the attachment what came of it.
    async fn fetch_one(&self, attachment: &mut Attachment, source: Source<'_>) {
        let outcome = match &self.shop.transcriber {
            Some(transcriber) if attachment.kind == AttachmentKind::Audio => {
                self.fetch_voice_note(attachment, transcriber, source).await
            }
            _ if attachment.may_be_picture() && self.shop.profile.load().read_photos => {
                self.fetch_picture(attachment, source).await
            }
            _ => Ok(()),
        };
        // A post's or story's address is often a page or a video, so having no picture is nothing to report.
        let is_file = matches!(attachment.kind, AttachmentKind::Image | AttachmentKind::Audio);
        attachment.problem = outcome.err().filter(|_| is_file);
        if attachment.problem.is_some() {
            self.shop.metrics.failure("media");
        }
    }

    async fn fetch_picture(
        &self,
        attachment: &mut Attachment,
        source: Source<'_>,
    ) -> Result<(), MediaProblem> {
        let url = attachment.url.as_deref().unwrap_or_default();
        let file =
            media::download(&self.shop.http, url, source.hosts, MAX_UPLOAD_MIB << 20).await?;
        let jpeg = media::shrink_for_model(file).await?;
        attachment.copy = Some(self.store_copy(MediaFormat::Jpg, jpeg, source).await?);
        Ok(())
    }

    async fn fetch_voice_note(
        &self,
        attachment: &mut Attachment,
        transcriber: &Transcriber,
        source: Source<'_>,
    ) -> Result<(), MediaProblem> {
        let url = attachment.url.as_deref().unwrap_or_default();
        let file = media::download(&self.shop.http, url, source.hosts, MAX_VOICE_BYTES).await?;
        let sound = Sound::from_file(file).await?;
        let heard = self.transcribe(transcriber, &sound).await;
        // The words are worth having even with no room for the sound.
        attachment.copy = self.store_copy(sound.format, sound.bytes, source).await.ok();
        attachment.heard = Some(heard?);
        Ok(())
    }

    async fn transcribe(
        &self,
        transcriber: &Transcriber,
        sound: &Sound,
    ) -> Result<String, MediaProblem> {
        let outcome = transcriber.transcribe(sound).await;
        let attempt = match &outcome {
            Ok(_) => Attempt::Worked,
            Err(error) if error.is_setting => Attempt::Broken(Cause::plain(&error.reason)),
            Err(error) => Attempt::Failed(Cause::plain(&error.reason)),
        };
        self.shop.faults.note(Fault::Transcription, attempt).await;
        let heard = outcome.map_err(|_| MediaProblem::NotTranscribed)?;
        Some(heard).filter(|heard| !heard.is_empty()).ok_or(MediaProblem::NoSpeech)
    }

    async fn store_copy(
        &self,
        format: MediaFormat,
        bytes: Vec<u8>,
        Source { lease, seq, .. }: Source<'_>,
    ) -> Result<MediaId, MediaProblem> {
        let copy = MediaCopy { id: MediaId::new(&random_token(), format), bytes };
        let kept = self.shop.store.keep_copy(lease, seq, &copy).await;
        kept.map(|()| copy.id).map_err(|_| MediaProblem::NotKept)
    }
}
