//! Makes each repeat of a body a revisit: of its first response, or of one in another shard or an earlier run.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::PathBuf;

use leanwarc_archive::{
    Blob, Capture, Error, Record, Records, StatedDigest, Store, fingerprint, make_revisit, payload_digest,
    read_responses, request_of,
};
use serde::{Deserialize, Serialize};

/// What responses have in common that can stand for each other: the body and the status.
pub(crate) type Content = (Blob, u16);
/// Takes the place of the status for a body that counts among the script bytes, however it was served.
pub(crate) const AS_SCRIPT: u16 = 0;

/// How a revisit names its original.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Original {
    /// Not for one in another shard: a record that is made from a HAR has its ID only once it is written.
    #[serde(skip)]
    id: Option<String>,
    uri: String,
    date: String,
    /// Its payload digest as it is written. The first release wrote only SHA-256, and left this out.
    #[serde(default)]
    digest: Option<String>,
    /// Whether `--since` names the run that holds it.
    #[serde(skip)]
    is_of_earlier_run: bool,
}

impl Original {
    pub fn of(record: &Record, store: &Store) -> io::Result<Self> {
        Ok(Self {
            id: Some(record.id().into()),
            uri: record.uri().unwrap_or_default().into(),
            date: record.date().unwrap_or_default().to_string(),
            digest: Some(payload_digest(record, store)?),
            is_of_earlier_run: false,
        })
    }

    fn name(&self) -> Option<u64> {
        Some(fingerprint((self.uri.as_str(), self.digest.as_deref()?)))
    }
}

/// Hashes what a revisit in another archive would name a response of an input by: its URI and its digest.
///
/// pywb looks for an original among the responses of that URI with that digest, and follows no revisit. So one response
/// has to stay for each such name, though another URI has the same body.
pub(crate) fn name_of(record: &Record) -> Option<u64> {
    let digest = record.warc.get("WARC-Payload-Digest").filter(|_| record.is("response"))?;
    Some(fingerprint((record.uri()?, digest)))
}

/// What is stored elsewhere. One that is only weighed and never written needs no original.
pub(crate) type Elsewhere = HashMap<Content, Option<Original>>;

fn content_of(record: &Record) -> Option<Content> {
    // A revisit's own headers have to be true of its original's body, so a coded one is not shared.
    let is_whole = !(record.is_truncated() || record.is_unresolved() || record.is_coded());
    let is_fit = record.is("response") && is_whole && record.payload.len > 0 && record.date().is_some();
    // Replay tools follow an original that redirects.
    record.status().filter(|status| is_fit && !matches!(status, 206 | 300..400)).map(|status| (record.payload, status))
}

/// The responses that may be revisits or originals. Replay tools find an original by a plain `GET` of its URL.
pub(crate) fn repeatable(records: &Records) -> impl Iterator<Item = (usize, Record, Content)> {
    let pairs = records.iter().zip(request_of(records.iter())).enumerate();
    pairs.filter_map(|(at, (record, request))| {
        let content = content_of(&record)?;
        request
            .and_then(|index| records.get(index).http)
            .is_none_or(|http| http.method() == "GET")
            .then_some((at, record, content))
    })
}

pub(crate) fn dedupe(records: &Records, elsewhere: &Elsewhere) -> io::Result<Records> {
    let mut all: Vec<_> = repeatable(records).map(|(at, record, content)| (at, content, name_of(&record))).collect();
    // A response that has to stay in any case is the best original for the others.
    all.sort_by_key(|(_, _, name)| name.is_none());
    let (store, mut deduped) = (records.store(), records.clone());
    let (mut firsts, mut originals) = (HashMap::new(), HashMap::new());
    for (at, content, name) in all {
        let stands_in = |original: &Original| name.is_none() || original.is_of_earlier_run || original.name() == name;
        let original = match elsewhere.get(&content) {
            Some(Some(original)) if stands_in(original) => original.clone(),
            Some(None) => Original { id: None, ..Original::of(&records.get(at), store)? },
            _ => {
                firsts.entry((content, None)).or_insert(at);
                let first = *firsts.entry((content, name)).or_insert(at);
                if first == at {
                    continue;
                }
                match originals.get(&first) {
                    Some(original) => Original::clone(original),
                    None => originals.entry(first).or_insert(Original::of(&records.get(first), store)?).clone(),
                }
            }
        };
        let mut record = records.get(at);
        let digest = original.digest.unwrap_or_else(|| record.payload.digest.to_string());
        make_revisit(&mut record, &original.uri, &original.date, &digest);
        if let Some(id) = original.id {
            record.warc.set("WARC-Refers-To", id);
        }
        deduped.set(at, &record);
    }
    Ok(deduped)
}

/// The originals of `records` in the folders of earlier runs. Each has been read, and has the right digest.
pub(crate) fn in_earlier_runs(dirs: &[PathBuf], records: &Records, warn: impl Fn(&str)) -> Result<Elsewhere, Error> {
    let (store, mut found) = (records.store(), Elsewhere::new());
    if dirs.is_empty() {
        return Ok(found);
    }
    let mut sought = HashSet::new();
    for (body, status) in HashSet::<_>::from_iter(repeatable(records).map(|(_, _, content)| content)) {
        sought.extend(StatedDigest::all_of(body, store).map_err(Error::Staging)?.map(|digest| (digest, status)));
    }
    for dir in dirs {
        let wants = |capture: &Capture| {
            let digest = StatedDigest::parse(&capture.digest).filter(|_| capture.method == "GET");
            digest.is_some_and(|digest| sought.remove(&(digest, capture.status)))
        };
        read_responses(dir, store, wants, |outcome| {
            match outcome {
                Ok(record) => {
                    let original = Original::of(&record, store).map_err(Error::Staging)?;
                    let original = Some(Original { is_of_earlier_run: true, ..original });
                    found.extend(content_of(&record).map(|content| (content, original)));
                }
                Err(fault @ Error::Staging(_)) => return Err(fault),
                Err(fault) => warn(&format!("a body is stored anew, since {fault}")),
            }
            Ok(())
        })?;
    }
    Ok(found)
}

/// The warning on responses of the inputs that revisits in other archives would look for in vain in `written`.
pub(crate) fn lost_originals(
    originals: &Records,
    written: &Records,
    elsewhere: &Elsewhere,
) -> io::Result<Option<String>> {
    let mut kept: HashSet<_> = elsewhere.values().flatten().filter_map(Original::name).collect();
    for record in written.iter().filter(|record| name_of(record).is_some()) {
        kept.extend(Original::of(&record, written.store())?.name());
    }
    let is_lost = |record: &Record| {
        !record.is_unresolved() && record.payload.len > 0 && name_of(record).is_some_and(|name| !kept.contains(&name))
    };
    let mut lost = originals.iter().filter(is_lost);
    let Some(first) = lost.next() else { return Ok(None) };
    Ok(Some(format!(
        "responses are altered, decoded, dropped or stored in an earlier run, so revisits in other archives cannot find \
         them by their digests: {}, the first for {}. If you have such archives, reduce them together with these",
        lost.count() + 1,
        first.uri().unwrap_or_default()
    )))
}
