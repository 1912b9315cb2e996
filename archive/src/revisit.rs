//! Gives revisits the bodies that they stand for.

use std::collections::HashMap;

use crate::{Record, Records, fingerprint};

const LINKS: [&str; 4] = ["WARC-Refers-To", "WARC-Payload-Digest", "WARC-Refers-To-Target-URI", "WARC-Refers-To-Date"];

/// Turns each revisit whose original is at hand into a response. The original may be dropped, cut
/// or decoded, so the old link would not hold; the writer makes new ones.
/// The originals are sought in `records`, and then in `further`.
pub fn resolve_revisits(records: &mut Records, further: Option<&Records>) {
    let revisits: Vec<_> =
        records.iter().enumerate().filter(|(_, record)| record.is("revisit")).map(|(at, _)| at).collect();
    let mut all = records.clone();
    if let Some(further) = further {
        all.append(further);
    }
    let mut originals = HashMap::new();
    for (index, record) in all.iter().enumerate().take_while(|_| !revisits.is_empty()) {
        if record.is("response") && record.http.is_some() {
            for name in own_names(&record) {
                originals.entry(fingerprint(name)).or_insert(index);
            }
        }
    }
    for at in revisits {
        let mut record = records.get(at);
        if let Some(&original) = sought_names(&record).find_map(|name| originals.get(&fingerprint(name))) {
            resolve(&mut record, &all.get(original));
            records.set(at, &record);
        }
    }
}

pub(crate) fn resolve(record: &mut Record, original: &Record) {
    match &mut record.http {
        Some(http) if http.status_code() != Some(304) => {
            http.retire("transfer-encoding");
            http.retire("content-encoding");
            if let Some(coding) = original.header("content-encoding") {
                http.push("Content-Encoding", coding);
            }
        }
        _ => record.http = original.http.clone(),
    }
    record.set_payload(original.payload);
    LINKS.into_iter().chain(["WARC-Profile", "WARC-Truncated"]).for_each(|field| record.warc.remove(field));
    if let Some(why) = original.warc.get("WARC-Truncated") {
        record.warc.push("WARC-Truncated", why);
    }
    record.warc.set("WARC-Type", "response");
    record.warc.set("Content-Type", "application/http; msgtype=response");
}

/// The ways in which a revisit names its original, surest first.
pub fn sought_names(revisit: &Record) -> impl Iterator<Item = String> + use<> {
    names(revisit, LINKS)
}

/// The names by which a revisit may seek a response.
pub fn own_names(response: &Record) -> impl Iterator<Item = String> + use<> {
    names(response, ["WARC-Record-ID", "WARC-Payload-Digest", "WARC-Target-URI", "WARC-Date"])
}

fn names(record: &Record, [id, digest, uri, date]: [&str; 4]) -> impl Iterator<Item = String> + use<> {
    let field = |name| record.warc.get(name);
    let second = field(date).and_then(|date| date.parse::<jiff::Timestamp>().ok()).map(|date| date.as_second());
    let capture = field(uri).zip(second).map(|(uri, second)| format!("{uri} {second}"));
    [field(id).map(Into::into), field(digest).map(str::to_ascii_lowercase), capture].into_iter().flatten()
}
