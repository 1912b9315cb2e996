//! Makes each repeat of a body a revisit: of its first response, or of one in another shard or an earlier run.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use leanwarc_archive::{Blob, Error, Record, Records, read_responses, request_of};
use serde::{Deserialize, Serialize};

const REVISIT_PROFILE: &str = "http://netpreserve.org/warc/1.1/revisit/identical-payload-digest";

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
}

impl Original {
    pub fn of(record: &Record) -> Self {
        let field = |name| record.warc.get(name).unwrap_or_default().to_owned();
        Self { id: Some(record.id().into()), uri: field("WARC-Target-URI"), date: field("WARC-Date") }
    }
}

/// What is stored elsewhere. One that is only weighed and never written needs no original.
pub(crate) type Elsewhere = HashMap<Content, Option<Original>>;

fn content_of(record: &Record) -> Option<Content> {
    let is_whole = ["WARC-Truncated", "WARC-Segment-Number"].iter().all(|field| record.warc.get(field).is_none());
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

pub(crate) fn dedupe(records: &Records, elsewhere: &Elsewhere) -> Records {
    let (mut firsts, mut deduped) = (HashMap::new(), records.clone());
    for (at, mut record, content) in repeatable(records) {
        let original = match (elsewhere.get(&content), *firsts.entry(content).or_insert(at)) {
            (Some(original), _) => original.clone().unwrap_or_else(|| Original { id: None, ..Original::of(&record) }),
            (None, first) if first != at => Original::of(&records.get(first)),
            _ => continue,
        };
        record.warc.set("WARC-Type", "revisit");
        record.warc.set("WARC-Profile", REVISIT_PROFILE);
        record.warc.set("WARC-Payload-Digest", record.payload.digest);
        record.warc.remove("WARC-Refers-To");
        if let Some(id) = original.id {
            record.warc.set("WARC-Refers-To", id);
        }
        record.warc.set("WARC-Refers-To-Target-URI", original.uri);
        record.warc.set("WARC-Refers-To-Date", original.date);
        record.payload = Blob::default();
        deduped.set(at, &record);
    }
    deduped
}

/// The originals of `records` in the folders of earlier runs. Each has been read, and has the right digest.
pub(crate) fn in_earlier_runs(dirs: &[PathBuf], records: &Records, warn: impl Fn(&str)) -> Result<Elsewhere, Error> {
    let contents = repeatable(records).take_while(|_| !dirs.is_empty()).map(|(_, _, content)| content);
    let (mut sought, mut found) =
        (HashSet::<_>::from_iter(contents.map(|(body, status)| (body.digest, status))), Elsewhere::new());
    for dir in dirs {
        let wants = |capture: &leanwarc_archive::Capture| {
            capture.method == "GET"
                && capture.digest.parse().is_ok_and(|digest| sought.remove(&(digest, capture.status)))
        };
        read_responses(dir, records.store(), wants, |outcome| {
            match outcome {
                Ok(record) => found.extend(content_of(&record).map(|content| (content, Some(Original::of(&record))))),
                Err(fault @ Error::Staging(_)) => return Err(fault),
                Err(fault) => warn(&format!("a body is stored anew, since {fault}")),
            }
            Ok(())
        })?;
    }
    Ok(found)
}
