//! The streams that a crawl has met, and what it has stored of them.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

use leanwarc_archive::Blob;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::OnceCell;
use url::Url;

use crate::origin::request::RecordId;

/// Why only a part of a stream is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StreamCut {
    /// It was still being sent.
    Live,
    /// It is larger than the limit for a body.
    Length,
    /// The crawl's time had ended.
    Time,
}

impl fmt::Display for StreamCut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What is stored of one HLS or DASH stream.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredStream {
    /// The URL of its manifest.
    pub url: Url,
    /// The size and the bit rate of the video, if the manifest states them.
    pub(crate) rendition: Option<String>,
    /// How long it plays.
    pub seconds: f64,
    /// How many files are stored.
    pub(crate) segments: usize,
    /// Their size.
    pub bytes: u64,
    /// Why it ends early, if it does.
    pub cut: Option<StreamCut>,
    /// Why it will not play to its end, if it will not.
    pub fault: Option<String>,
}

/// The body that a manifest is given in place of its own, so that it lists only what is stored.
#[derive(Clone, Copy)]
pub struct TrimmedManifest {
    /// That body.
    pub body: Blob,
    /// Why its stream ends early, if it does.
    pub cut: Option<StreamCut>,
}

/// All of these go by the record of a manifest.
#[derive(Default)]
pub struct Streams {
    /// The manifests that have been read, with their new bodies if they need any.
    pub(crate) trimmed: Mutex<HashMap<RecordId, Option<TrimmedManifest>>>,
    /// The playlists that are stored as a part of another.
    pub(crate) members: Mutex<HashSet<RecordId>>,
    pub(crate) stored: Mutex<HashMap<RecordId, Arc<OnceCell<StoredStream>>>>,
}

impl Streams {
    /// What a manifest is to be replaced by, if by anything.
    pub(crate) fn trimmed(&self, manifest: RecordId) -> Option<TrimmedManifest> {
        self.trimmed.lock().get(&manifest).copied().flatten()
    }

    /// All manifests that are to be replaced.
    pub fn all_trimmed(&self) -> HashMap<RecordId, TrimmedManifest> {
        let all = self.trimmed.lock();
        all.iter()
            .filter_map(|(id, own)| Some((*id, (*own)?)))
            .collect()
    }

    /// The stream that a manifest is the start of, once it is stored.
    pub fn stored(&self, manifest: RecordId) -> Option<StoredStream> {
        self.stored.lock().get(&manifest)?.get().cloned()
    }
}
