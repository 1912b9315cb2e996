//! Finds the record that a revisit stands for, and gives the revisit its body.
//!
//! A revisit whose original is in doubt stays a revisit. A wrong body would be worse than none.

use std::collections::HashMap;
use std::io;

use jiff::Timestamp;

use crate::store::blob::Blob;
use crate::store::digest::fingerprint;
use crate::warc::fields::{self, RecordType};

use crate::warc::fixity::StatedDigest;
use crate::warc::record::Record;
use crate::warc::records::{Records, Tag};

const IDENTICAL_PROFILE: &str = "http://netpreserve.org/warc/1.1/revisit/identical-payload-digest";

/// So many captures of one URI are weighed for a revisit: the nearest to the time that it names.
const MAX_CANDIDATES: usize = 16;
/// The standard lets a revisit refer to another. A longer chain than this stays as it is.
const MAX_CHAIN: usize = 64;

/// Why a record is the original of a revisit, the surest reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    Id,
    UriAndInstant,
    UriAndSecond,
    DigestAtUri,
    Digest,
    /// It is an earlier capture of the URI, with the `ETag` or the date that the server has
    /// confirmed.
    Validator,
}

/// What a revisit says of its original.
struct Reference<'a> {
    revisit: &'a Record,
    uri: &'a str,
    date: Option<Timestamp>,
    digest: Option<StatedDigest>,
    is_not_modified: bool,
}

/// The payload digest of `record`, if it tells that record from others.
fn telling_digest(record: &Record) -> Option<StatedDigest> {
    StatedDigest::of_payload(record).filter(|digest| !digest.is_of_nothing())
}

/// The digests by which a revisit may name `response`.
fn digests_of(response: &Record) -> Vec<StatedDigest> {
    if response.payload.len == 0 {
        return Vec::new();
    }
    telling_digest(response)
        .into_iter()
        .chain([StatedDigest::sha256_of(response.payload)])
        .collect()
}

fn can_be_original(record: &Record) -> bool {
    record.is(RecordType::Response) && record.status().is_some_and(|status| status != 304)
}

impl<'a> Reference<'a> {
    fn of(revisit: &'a Record) -> Self {
        Self {
            revisit,
            uri: revisit
                .refers_to_target_uri()
                .or(revisit.target_uri())
                .unwrap_or_default(),
            date: revisit.refers_to_date(),
            digest: telling_digest(revisit),
            is_not_modified: revisit.profile().contains("server-not-modified")
                || revisit.status() == Some(304),
        }
    }

    /// Whether the revisit has a status and headers of its own, and needs only a body.
    fn has_own_head(&self) -> bool {
        self.revisit.status().is_some_and(|status| status != 304)
    }

    /// Whether pywb finds `original` by it too. That goes by the URI and the digest alone.
    fn is_plain_to_pywb(&self, original: &Record) -> bool {
        let is_agnostic = self.revisit.profile().contains("uri-agnostic");
        !self.is_not_modified
            && self.revisit.payload_digest().is_some()
            && (is_agnostic || original.target_uri() == Some(self.uri))
    }

    /// Whether the revisit says that its body is empty, as one of a redirect may.
    fn is_of_empty_body(&self) -> bool {
        let states_no_length = self
            .revisit
            .header("content-length")
            .is_none_or(|len| len == "0");
        let is_redirect = matches!(self.revisit.status(), Some(300..400));
        self.has_own_head()
            && !self.is_not_modified
            && (states_no_length || is_redirect)
            && StatedDigest::of_payload(self.revisit).is_some_and(|digest| digest.is_of_nothing())
    }

    fn evidence(&self, candidate: &Record) -> Option<Evidence> {
        if !can_be_original(candidate) {
            return None;
        }
        if self.revisit.refers_to() == Some(candidate.record_id()) {
            return Some(Evidence::Id);
        }
        let has_digest = self
            .digest
            .as_ref()
            .is_some_and(|digest| digests_of(candidate).contains(digest));
        let is_at_uri = candidate.target_uri() == Some(self.uri);
        if !has_digest {
            let stated = StatedDigest::of_payload(candidate);
            let is_other = self
                .digest
                .as_ref()
                .zip(stated)
                .is_some_and(|(own, other)| own.contradicts(&other));
            // A body that we have pruned or pinned is not the one that the revisit's writer saw.
            if is_other || !is_at_uri || candidate.warc.get(fields::ALTERED).is_some() {
                return None;
            }
        }
        let dates = if is_at_uri {
            self.date.zip(candidate.date())
        } else {
            None
        };
        match dates {
            Some((named, date)) if named == date => Some(Evidence::UriAndInstant),
            Some((named, date)) if named.as_second() == date.as_second() => {
                Some(Evidence::UriAndSecond)
            }
            _ if has_digest
                && (is_at_uri || candidate.target_uri() == self.revisit.target_uri()) =>
            {
                Some(Evidence::DigestAtUri)
            }
            // The same bytes at another URI will do as a body, but the status and headers there are
            // not this capture's.
            _ if has_digest => (self.has_own_head()
                || self.revisit.profile().contains("uri-agnostic"))
            .then_some(Evidence::Digest),
            _ => self.is_confirmed(candidate).then_some(Evidence::Validator),
        }
    }

    /// Whether a revisit that names no record has the validator of this earlier capture of its URI.
    fn is_confirmed(&self, candidate: &Record) -> bool {
        let names_one = self.date.is_some() || self.revisit.refers_to().is_some();
        if !self.is_not_modified
            || names_one
            || candidate.status() != Some(200)
            || candidate.date() > self.revisit.date()
        {
            return false;
        }
        let mut validators = [
            ("etag", fields::ETAG),
            ("last-modified", fields::LAST_MODIFIED),
        ]
        .into_iter();
        let first_shared = validators.find_map(|(header, field)| {
            self.revisit
                .header(header)
                .or(self.revisit.warc.get(field))
                .zip(candidate.header(header))
        });
        first_shared.is_some_and(|(own, other)| own == other)
    }
}

/// The places of records that may be originals, by all that a revisit may name them by.
#[derive(Default)]
pub(crate) struct Originals {
    /// The first with each ID and with each digest.
    by_name: HashMap<u64, usize>,
    by_uri: HashMap<u64, Vec<(Timestamp, usize)>>,
}

impl Originals {
    pub fn insert(&mut self, at: usize, uri: &str, date: Timestamp, digests: &[StatedDigest]) {
        for digest in digests {
            self.by_name.entry(fingerprint(digest)).or_insert(at);
            self.by_name.entry(fingerprint((digest, uri))).or_insert(at);
        }
        let captures = self.by_uri.entry(fingerprint(uri)).or_default();
        captures.insert(
            captures.partition_point(|(other, _)| *other <= date),
            (date, at),
        );
    }

    fn insert_record(&mut self, at: usize, record: &Record) {
        if can_be_original(record) {
            self.by_name
                .entry(fingerprint(record.record_id()))
                .or_insert(at);
            self.insert(
                at,
                record.target_uri().unwrap_or_default(),
                record.date().unwrap_or_default(),
                &digests_of(record),
            );
        }
    }

    /// The first with `digest`, at `uri` if one is there.
    pub fn with_digest(&self, digest: &StatedDigest, uri: &str) -> Option<usize> {
        self.by_name
            .get(&fingerprint((digest, uri)))
            .or(self.by_name.get(&fingerprint(digest)))
            .copied()
    }

    /// The place of the original of `revisit`. `get` gives the record at a place, unless its
    /// archive is damaged there.
    pub fn find<E>(
        &self,
        revisit: &Record,
        get: impl Fn(usize) -> Result<Option<Record>, E>,
    ) -> Result<Option<usize>, E> {
        let reference = Reference::of(revisit);
        let by_id = revisit
            .refers_to()
            .and_then(|id| self.by_name.get(&fingerprint(id)).copied());
        let by_digest = reference
            .digest
            .as_ref()
            .and_then(|digest| self.with_digest(digest, reference.uri));
        let captures = self
            .by_uri
            .get(&fingerprint(reference.uri))
            .map_or(&[][..], Vec::as_slice);
        let second = reference
            .date
            .or(revisit.date())
            .unwrap_or(Timestamp::MAX)
            .as_second();
        let earlier = &captures[..captures.partition_point(|(date, _)| date.as_second() <= second)];
        let latest = earlier.iter().rev().take(MAX_CANDIDATES).map(|(_, at)| *at);

        let mut best = None;
        for at in by_id.into_iter().chain(latest).chain(by_digest) {
            let Some(evidence) = get(at)?.and_then(|candidate| reference.evidence(&candidate))
            else {
                continue;
            };
            if best.is_none_or(|(known, _)| evidence < known) {
                best = Some((evidence, at));
            }
            if evidence <= Evidence::UriAndInstant {
                break;
            }
        }
        Ok(best.map(|(_, at)| at))
    }
}

impl Record {
    /// Whether it is a revisit that says that its body is empty, and so needs no original.
    pub fn is_revisit_of_nothing(&self) -> bool {
        Reference::of(self).is_of_empty_body()
    }
}

impl Records {
    /// Turns each revisit whose original is at hand into a response. The original may later be
    /// dropped or cut, so that the old link would not hold. If it is not, the writer makes the record
    /// [that revisit](Record::as_revisit) again.
    /// Originals are sought in this list, and then in `further`.
    pub fn resolve_revisits(&mut self, further: Option<&Records>) -> io::Result<()> {
        let revisits = self
            .tagged(Tag::Revisit)
            .map(|found| found.map(|(at, record)| (record.date(), at)));
        let mut open = revisits.collect::<io::Result<Vec<_>>>()?;
        if open.is_empty() {
            return Ok(());
        }
        open.sort();
        let mut all = self.clone();
        if let Some(further) = further {
            all.append(further);
        }
        let mut originals = Originals::default();
        for found in all.without_requests() {
            let (at, record) = found?;
            originals.insert_record(at, &record);
        }
        for _ in 0..MAX_CHAIN {
            let count = open.len();
            for (date, at) in std::mem::take(&mut open) {
                let mut record = all.read(at)?;
                let original = originals.find(&record, |at| all.read(at).map(Some))?;
                let original = original
                    .map(|at| io::Result::Ok((at, all.read(at)?)))
                    .transpose()?;
                let can_stay = record.unaltered().is_some()
                    && original.as_ref().is_some_and(|(_, original)| {
                        Reference::of(&record).is_plain_to_pywb(original)
                    });
                if resolve(&mut record, original.as_ref().map(|(_, original)| original)) {
                    if let Some((place, mut original)) = original
                        && let Some(key) = original.key_as_read().filter(|_| can_stay)
                    {
                        record.rest_on(key);
                        if !original.is_revisited() {
                            original.mark_revisited();
                            all.replace(place, &original)?;
                        }
                    }
                    originals.insert_record(at, &record);
                    all.replace(at, &record)?;
                } else {
                    open.push((date, at));
                }
            }
            if open.len() == count {
                break;
            }
        }
        let count = self.len();
        *self = Records::new(all.store());
        self.take_from(&all, 0..count);
        Ok(())
    }
}

/// Makes a revisit a response with the body of `original`. False if there is none, and it needs
/// one.
pub(crate) fn resolve(record: &mut Record, original: Option<&Record>) -> bool {
    let reference = Reference::of(record);
    let has_own_head = reference.has_own_head();
    if original.is_none() && !reference.is_of_empty_body() {
        return false;
    }
    match &mut record.http {
        Some(http) if has_own_head => {
            for header in ["Transfer-Encoding", "Content-Encoding"] {
                http.retire(header);
                let kept = original
                    .and_then(|original| original.http.as_ref())
                    .into_iter();
                kept.flat_map(|head| head.all(header))
                    .for_each(|coding| http.push(header, coding));
            }
        }
        _ => record.http = original.and_then(|original| original.http.clone()),
    }
    record.set_payload(original.map_or_else(Blob::default, |original| original.payload));
    for field in [
        fields::REFERS_TO,
        fields::REFERS_TO_TARGET_URI,
        fields::REFERS_TO_DATE,
        fields::PAYLOAD_DIGEST,
        fields::PROFILE,
        fields::TRUNCATED,
        fields::REWRITTEN,
    ] {
        record.warc.remove(field);
    }
    if let Some(reason) = original.and_then(|original| original.warc.get(fields::TRUNCATED)) {
        record.warc.push(fields::TRUNCATED, reason);
    }
    record.warc.set(fields::TYPE, RecordType::Response.name());
    record
        .warc
        .set("Content-Type", "application/http; msgtype=response");
    true
}

/// Makes a response a revisit of the capture of `uri` at `date`, whose payload digest is `digest`.
pub fn make_revisit(record: &mut Record, uri: &str, date: &str, digest: &str) {
    record.warc.set(fields::TYPE, RecordType::Revisit.name());
    record.warc.set(fields::PROFILE, IDENTICAL_PROFILE);
    record.set_payload_digest(digest);
    record.warc.remove(fields::REFERS_TO);
    record.warc.set(fields::REFERS_TO_TARGET_URI, uri);
    record.warc.set(fields::REFERS_TO_DATE, date);
    record.warc.set(fields::REWRITTEN, "deduplicated");
    record.payload = Blob::default();
}

/// The ways in which a revisit names its original, surest first.
pub fn sought_names(revisit: &Record) -> impl Iterator<Item = String> + use<> {
    let capture = revisit.refers_to_target_uri().zip(revisit.refers_to_date());
    names(revisit, revisit.refers_to(), capture)
}

/// The names by which a revisit may seek a response.
pub fn own_names(response: &Record) -> impl Iterator<Item = String> + use<> {
    let capture = response.target_uri().zip(response.date());
    names(response, response.warc.get(fields::RECORD_ID), capture)
}

fn names(
    record: &Record,
    id: Option<&str>,
    capture: Option<(&str, Timestamp)>,
) -> impl Iterator<Item = String> + use<> {
    let capture = capture.map(|(uri, date)| format!("{uri} {}", date.as_second()));
    let digest = telling_digest(record)
        .and(record.payload_digest())
        .map(str::to_ascii_lowercase);
    [id.map(Into::into), digest, capture].into_iter().flatten()
}
