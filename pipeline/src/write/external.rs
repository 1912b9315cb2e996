//! The bodies that another shard, an earlier run or a collection stores, and that this run therefore need not.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use leanwarc_archive::{
    Blob, Collection, Framing, HeldResponse, Record, RecordType, ResponseFinder, Store, Table,
    fingerprint, is_digest_of,
};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::state::verdicts::Content;

/// Takes the place of the status in a [`Content`] for a body that counts among the script bytes,
/// however it was served.
pub(crate) const AS_SCRIPT: u16 = 0;

/// How a revisit names its original.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Original {
    /// Not for one in another shard: a record that is made from a HAR has its ID only once it is
    /// written.
    pub id: Option<String>,
    pub uri: String,
    pub date: String,
    /// Its payload digest as it is written.
    pub digest: String,
    pub framing: Framing,
    /// Its body as it is stored, if nobody has checked yet that it has that digest.
    pub unchecked: Option<Blob>,
    /// Whether `--since` names the run that holds it.
    pub is_of_earlier_run: bool,
}

impl Original {
    pub fn of(record: &Record, store: &Store) -> io::Result<Self> {
        Ok(Self {
            id: Some(record.record_id().into()),
            uri: record.target_uri().unwrap_or_default().into(),
            date: record.date().unwrap_or_default().to_string(),
            digest: record.verified_payload_digest(store)?,
            framing: Framing::of(record),
            unchecked: record
                .payload_digest()
                .and(record.unaltered())
                .map(|exact| exact.body),
            is_of_earlier_run: false,
        })
    }

    /// Whether a revisit of it can stand for `repeat`. A false digest might lead to another body.
    pub fn suits(&self, repeat: &Record, store: &Store) -> io::Result<bool> {
        match self.unchecked {
            _ if !self.framing.suits(repeat) => Ok(false),
            Some(sent) => is_digest_of(&self.digest, sent, repeat.payload, store),
            None => Ok(true),
        }
    }

    /// As [`name_of`], for the record as it is written.
    pub fn name(&self) -> u64 {
        fingerprint((self.uri.as_str(), self.digest.as_str()))
    }
}

/// Hashes what a revisit in another archive would name a response of an input by: its URI and its
/// digest.
///
/// pywb looks for an original among the responses of that URI with that digest, and follows no
/// revisit. So one response has to stay for each such name, though another URI has the same body.
pub(crate) fn name_of(record: &Record) -> Option<u64> {
    if !record.is(RecordType::Response) {
        return None;
    }
    let digest = record.payload_digest()?;
    Some(fingerprint((record.target_uri()?, digest)))
}

/// `None` for a record that can be neither a revisit nor an original.
pub(crate) fn content_of(record: &Record, request: Option<&Record>) -> Option<Content> {
    // A revisit's own headers have to be true of its original's body, so a coded one is not shared.
    let is_whole = !(record.is_truncated() || record.is_unresolved() || record.is_coded());
    // Replay tools find an original by a plain `GET` of its URL, and follow one that redirects.
    let is_get = request
        .and_then(|request| request.http.as_ref())
        .is_none_or(|http| http.method() == "GET");
    let status = record
        .status()
        .filter(|status| !matches!(status, 206 | 300..400))?;
    let is_fit = record.is(RecordType::Response)
        && is_whole
        && is_get
        && record.payload.len > 0
        && record.date().is_some();
    is_fit.then_some((record.payload, status))
}

struct EarlierRuns {
    store: Store,
    finder: ResponseFinder,
    /// What has been sought so far. Each original has been read, and has the right digest.
    sought: Table<Content, Option<Original>>,
    warnings: Mutex<Vec<String>>,
}

impl EarlierRuns {
    fn original(&self, content: Content) -> io::Result<Option<Original>> {
        self.sought
            .get_or_insert_with(&content, || match self.finder.find(content.0, content.1) {
                Ok(Some(record)) if content_of(&record, None) == Some(content) => {
                    Ok(Some(Original {
                        is_of_earlier_run: true,
                        ..Original::of(&record, &self.store)?
                    }))
                }
                Ok(_) => Ok(None),
                Err(leanwarc_archive::Error::Staging(fault)) => Err(fault),
                Err(fault) => {
                    self.warnings
                        .lock()
                        .push(format!("a body is stored anew, since {fault}"));
                    Ok(None)
                }
            })
    }
}

/// What a run can refer to by a revisit, in place of storing it.
#[derive(Clone, Default)]
pub(crate) struct ExternalBodies {
    /// A body that only counts among the script bytes has no original.
    shards: Arc<HashMap<Content, Option<Original>>>,
    earlier: Option<Arc<EarlierRuns>>,
    collection: Option<Arc<Collection>>,
}

impl ExternalBodies {
    /// What the finished runs in `dirs` store.
    pub fn in_earlier_runs(
        dirs: &[PathBuf],
        store: &Store,
    ) -> Result<Self, leanwarc_archive::Error> {
        let finder = ResponseFinder::open(dirs, store)?;
        let earlier = EarlierRuns {
            store: store.clone(),
            finder,
            sought: store.table(),
            warnings: Mutex::default(),
        };
        Ok(Self {
            earlier: Some(Arc::new(earlier)),
            ..Self::default()
        })
    }

    pub fn in_shards(shards: HashMap<Content, Option<Original>>) -> Self {
        Self {
            shards: Arc::new(shards),
            ..Self::default()
        }
    }

    /// The same earlier runs, and the shards of `other`.
    pub fn with_shards_of(&self, other: &Self) -> Self {
        Self {
            shards: Arc::clone(&other.shards),
            ..self.clone()
        }
    }

    pub fn with_collection(self, collection: Option<Arc<Collection>>) -> Self {
        Self { collection, ..self }
    }

    /// The response in the collection that can stand in for `record`, if there is one.
    pub fn in_collection(
        &self,
        record: &Record,
        request: Option<&Record>,
    ) -> io::Result<Option<HeldResponse>> {
        match (&self.collection, content_of(record, request)) {
            (Some(collection), Some(_)) => collection.find(record),
            _ => Ok(None),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.shards.is_empty() && self.earlier.is_none() && self.collection.is_none()
    }

    pub fn original(&self, content: Content) -> io::Result<Option<Original>> {
        if let Some(earlier) = &self.earlier
            && let Some(original) = earlier.original(content)?
        {
            return Ok(Some(original));
        }
        Ok(self.shards.get(&content).cloned().flatten())
    }

    /// Whether the body of a script counts among the script bytes of another shard or an earlier
    /// run.
    pub fn has_script(&self, script: &Record) -> io::Result<bool> {
        if self.shards.contains_key(&(script.payload, AS_SCRIPT))
            || self.in_collection(script, None)?.is_some()
        {
            return Ok(true);
        }
        match (&self.earlier, content_of(script, None)) {
            (Some(earlier), Some(content)) => Ok(earlier.original(content)?.is_some()),
            _ => Ok(false),
        }
    }

    /// The warnings on damage in earlier runs since the last call.
    pub fn take_warnings(&self) -> Vec<String> {
        self.earlier.as_ref().map_or_else(Vec::new, |earlier| {
            std::mem::take(&mut earlier.warnings.lock())
        })
    }
}
