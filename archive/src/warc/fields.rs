//! The named fields of a WARC record. Each name is spelt here and nowhere else.

use std::collections::HashMap;
use std::fmt::Display;

use jiff::Timestamp;

use crate::files::head::Head;
use crate::warc::dates::parse_date;
use crate::warc::record::{AsRead, Record};

pub(crate) const TYPE: &str = "WARC-Type";
pub(crate) const RECORD_ID: &str = "WARC-Record-ID";
pub(crate) const DATE: &str = "WARC-Date";
pub(crate) const TARGET_URI: &str = "WARC-Target-URI";
pub(crate) const CONCURRENT_TO: &str = "WARC-Concurrent-To";
pub(crate) const BLOCK_DIGEST: &str = "WARC-Block-Digest";
pub(crate) const PAYLOAD_DIGEST: &str = "WARC-Payload-Digest";
pub(crate) const REFERS_TO: &str = "WARC-Refers-To";
pub(crate) const REFERS_TO_TARGET_URI: &str = "WARC-Refers-To-Target-URI";
pub(crate) const REFERS_TO_DATE: &str = "WARC-Refers-To-Date";
pub(crate) const PROFILE: &str = "WARC-Profile";
pub(crate) const TRUNCATED: &str = "WARC-Truncated";
pub(crate) const SEGMENT_NUMBER: &str = "WARC-Segment-Number";
const SEGMENT_ORIGIN_ID: &str = "WARC-Segment-Origin-ID";
const SEGMENT_TOTAL_LENGTH: &str = "WARC-Segment-Total-Length";
const IP_ADDRESS: &str = "WARC-IP-Address";
const FILENAME: &str = "WARC-Filename";
/// The fields by which one record names another.
const LINKS: [&str; 2] = [CONCURRENT_TO, REFERS_TO];

// Other writers have added these to the standard's.
pub(crate) const PROTOCOL: &str = "WARC-Protocol";
pub(crate) const ETAG: &str = "WARC-Etag";
pub(crate) const LAST_MODIFIED: &str = "WARC-Last-Modified";
/// With these two, a revisit says where its original lies in another collection.
pub(crate) const REFERS_TO_FILENAME: &str = "WARC-Refers-To-Filename";
pub(crate) const REFERS_TO_FILE_OFFSET: &str = "WARC-Refers-To-File-Offset";
const JSON_METADATA: &str = "WARC-JSON-Metadata";

/// Marks a record that was made from a file, and not recorded.
pub(crate) const REBUILT: &str = "Leanwarc-Rebuilt";
/// Marks a continuation whose block has gone into its first segment.
pub(crate) const JOINED: &str = "Leanwarc-Joined";
pub(crate) const ALTERED: &str = "Leanwarc-Altered";
/// Marks a record that has the content of its original, but not its bytes.
pub(crate) const REWRITTEN: &str = "Leanwarc-Rewritten";
const ORIGINAL_TARGET_URI: &str = "Leanwarc-Original-Target-URI";
const ADDED: &str = "Leanwarc-Added";
const MASKED: &str = "Leanwarc-Masked";
const LOGIN_COOKIE: &str = "Leanwarc-Login-Cookie";

/// The values of `WARC-Type` that we read or write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordType {
    /// It describes the records that follow it.
    Warcinfo,
    /// It holds a server's answer.
    Response,
    /// It holds a body without the messages of a protocol.
    Resource,
    /// It holds what a server was asked.
    Request,
    /// It describes another record.
    Metadata,
    /// It stands for a response whose body another record holds.
    Revisit,
}

impl RecordType {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Warcinfo => "warcinfo",
            Self::Response => "response",
            Self::Resource => "resource",
            Self::Request => "request",
            Self::Metadata => "metadata",
            Self::Revisit => "revisit",
        }
    }

    fn is_type_of(self, warc: &Head) -> bool {
        warc.get(TYPE)
            .is_some_and(|stated| stated.eq_ignore_ascii_case(self.name()))
    }
}

/// The values of `WARC-Truncated`: why a record holds only the start of its body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Truncation {
    /// The body was longer than a limit.
    Length,
    /// It took longer than a limit.
    Time,
    /// The connection ended.
    Disconnect,
    /// Any other reason, or none.
    Unspecified,
}

impl Truncation {
    fn name(self) -> &'static str {
        match self {
            Self::Length => "length",
            Self::Time => "time",
            Self::Disconnect => "disconnect",
            Self::Unspecified => "unspecified",
        }
    }
}

impl Record {
    /// Whether `WARC-Type` is `kind`.
    pub fn is(&self, kind: RecordType) -> bool {
        kind.is_type_of(&self.warc)
    }

    /// Whether it is a response or a resource.
    pub fn is_response_or_resource(&self) -> bool {
        self.is(RecordType::Response) || self.is(RecordType::Resource)
    }

    /// Whether it is a response or a revisit.
    pub fn is_response_or_revisit(&self) -> bool {
        self.is(RecordType::Response) || self.is(RecordType::Revisit)
    }

    /// Whether it is a response, a resource or a revisit, which are what an index lists.
    pub fn is_capture(&self) -> bool {
        self.is_response_or_resource() || self.is(RecordType::Revisit)
    }

    /// `WARC-Record-ID`, with its angle brackets. It is empty if the record has none.
    pub fn record_id(&self) -> &str {
        self.warc.get(RECORD_ID).unwrap_or_default()
    }

    /// Sets `WARC-Record-ID`.
    pub fn set_record_id(&mut self, id: &str) {
        self.warc.set(RECORD_ID, id);
    }

    /// `WARC-Target-URI`.
    pub fn target_uri(&self) -> Option<&str> {
        self.warc.get(TARGET_URI)
    }

    /// Sets `WARC-Target-URI`.
    pub fn set_target_uri(&mut self, uri: impl Display) {
        self.warc.set(TARGET_URI, uri);
    }

    /// `WARC-Date`, if it can be read.
    pub fn date(&self) -> Option<Timestamp> {
        parse_date(self.stated_date()?)
    }

    /// `WARC-Date`, as its writer spelt it.
    pub fn stated_date(&self) -> Option<&str> {
        self.warc.get(DATE)
    }

    pub(crate) fn concurrent_to(&self) -> impl Iterator<Item = &str> {
        self.warc.all(CONCURRENT_TO)
    }

    /// The IDs that it names in `WARC-Concurrent-To` and `WARC-Refers-To`.
    pub fn linked_ids(&self) -> impl Iterator<Item = &str> {
        LINKS.iter().flat_map(|field| self.warc.all(field))
    }

    /// Replaces each [linked ID](Self::linked_ids) that is a key of `new_ids`. False if none is.
    pub fn relink(&mut self, new_ids: &HashMap<String, String>) -> bool {
        let mut has_changed = false;
        for (name, id) in &mut self.warc.fields {
            if LINKS.iter().any(|link| name.eq_ignore_ascii_case(link))
                && let Some(new) = new_ids.get(id)
            {
                id.clone_from(new);
                has_changed = true;
            }
        }
        if has_changed {
            self.warc.set(REWRITTEN, "heads");
        }
        has_changed
    }

    pub(crate) fn block_digest(&self) -> Option<&str> {
        self.warc.get(BLOCK_DIGEST)
    }

    /// `WARC-Payload-Digest`, as its writer spelt it. It need not be true.
    pub fn payload_digest(&self) -> Option<&str> {
        self.warc.get(PAYLOAD_DIGEST)
    }

    /// Sets `WARC-Payload-Digest`.
    pub fn set_payload_digest(&mut self, digest: impl Display) {
        self.warc.set(PAYLOAD_DIGEST, digest);
    }

    /// Removes `WARC-Payload-Digest`, so that the record gets a new one when it is written.
    pub fn remove_payload_digest(&mut self) {
        self.warc.remove(PAYLOAD_DIGEST);
    }

    pub(crate) fn refers_to(&self) -> Option<&str> {
        self.warc.get(REFERS_TO)
    }

    /// Sets `WARC-Refers-To`.
    pub fn set_refers_to(&mut self, id: &str) {
        self.warc.set(REFERS_TO, id);
    }

    pub(crate) fn refers_to_target_uri(&self) -> Option<&str> {
        self.warc.get(REFERS_TO_TARGET_URI)
    }

    pub(crate) fn refers_to_date(&self) -> Option<Timestamp> {
        parse_date(self.warc.get(REFERS_TO_DATE)?)
    }

    pub(crate) fn profile(&self) -> &str {
        self.warc.get(PROFILE).unwrap_or_default()
    }

    /// `WARC-Truncated`.
    pub fn truncated(&self) -> Option<Truncation> {
        let stated = self.warc.get(TRUNCATED)?;
        let mut known = [Truncation::Length, Truncation::Time, Truncation::Disconnect].into_iter();
        let reason = known.find(|reason| reason.name() == stated);
        Some(reason.unwrap_or(Truncation::Unspecified))
    }

    /// Whether it is marked as holding only the start of its body.
    pub fn is_truncated(&self) -> bool {
        self.truncated().is_some()
    }

    /// Sets `WARC-Truncated`, unless it has a reason already.
    pub fn mark_truncated(&mut self, reason: Truncation) {
        if !self.is_truncated() {
            self.warc.push(TRUNCATED, reason.name());
        }
    }

    /// Whether it has a `WARC-Segment-Number`.
    pub fn is_segment(&self) -> bool {
        self.warc.get(SEGMENT_NUMBER).is_some()
    }

    pub(crate) fn segment_number(&self) -> Option<u64> {
        self.warc.get(SEGMENT_NUMBER)?.parse().ok()
    }

    pub(crate) fn segment_origin_id(&self) -> Option<&str> {
        self.warc.get(SEGMENT_ORIGIN_ID)
    }

    pub(crate) fn segment_total_length(&self) -> Option<u64> {
        self.warc.get(SEGMENT_TOTAL_LENGTH)?.parse().ok()
    }

    /// Sets `WARC-IP-Address`.
    pub fn set_ip_address(&mut self, address: impl Display) {
        self.warc.set(IP_ADDRESS, address);
    }

    /// Sets `WARC-Protocol` to an HTTP version, as a status line or a HAR spells it.
    pub fn set_protocol(&mut self, version: &str) {
        match version.to_ascii_lowercase().as_str() {
            "http/2" | "http/2.0" => self.warc.set(PROTOCOL, "h2"),
            "http/3" | "http/3.0" => self.warc.set(PROTOCOL, "h3"),
            other => self.warc.set(PROTOCOL, other),
        }
    }

    /// `WARC-Filename`.
    pub fn filename(&self) -> Option<&str> {
        self.warc.get(FILENAME)
    }

    /// Sets `WARC-Filename`.
    pub fn set_filename(&mut self, name: &str) {
        self.warc.set(FILENAME, name);
    }

    /// `WARC-JSON-Metadata`, in which Webrecorder's tools keep a page's storage.
    pub fn json_metadata(&self) -> Option<&str> {
        self.warc.get(JSON_METADATA)
    }

    /// Whether it was made from a file of a [mirror](crate::Mirror), and so answers its URL with
    /// any query.
    pub fn is_rebuilt(&self) -> bool {
        self.warc.get(REBUILT).is_some()
    }

    /// Whether it is a continuation that [`join_segments`](crate::join_segments) has emptied. It is
    /// not to be written.
    pub fn is_joined(&self) -> bool {
        self.warc.get(JOINED).is_some()
    }

    /// Notes the `ways` in which we have altered it. Replay tools show a reader the HTTP headers
    /// and not the record's, so both say it.
    pub fn mark_altered(&mut self, ways: &str) {
        self.warc.push(ALTERED, ways);
        if let Some(http) = &mut self.http {
            http.push(ALTERED, ways);
        }
    }

    /// Notes that its body has stand-ins where the server has sent secrets.
    pub fn mark_masked(&mut self) {
        self.warc.set(MASKED, "secrets");
    }

    /// The cookies of a login that a document's scripts could read, each as a script would set it.
    pub fn login_cookies(&self) -> impl Iterator<Item = &str> {
        self.warc.all(LOGIN_COOKIE)
    }

    /// Adds one of its [login cookies](Self::login_cookies).
    pub fn add_login_cookie(&mut self, cookie: &str) {
        self.warc.push(LOGIN_COOKIE, cookie);
    }

    /// Notes that no server has sent it, and for which `purpose` we have added it.
    pub fn mark_added(&mut self, purpose: &str) {
        self.warc.push(ADDED, purpose);
    }

    /// Whether it says that we have altered its body.
    pub fn is_altered(&self) -> bool {
        self.warc.get(ALTERED).is_some()
    }

    /// Whether no server has sent it, and we have added it.
    pub fn is_added(&self) -> bool {
        self.warc.get(ADDED).is_some()
    }

    /// Moves it to another URI, and notes the one that it had.
    pub fn move_to(&mut self, uri: impl Display) {
        let old = self.target_uri().unwrap_or_default().to_owned();
        self.set_target_uri(uri);
        self.warc.set(ORIGINAL_TARGET_URI, old);
    }

    /// The URI that it was captured at.
    pub fn original_uri(&self) -> Option<&str> {
        self.warc.get(ORIGINAL_TARGET_URI).or(self.target_uri())
    }

    /// Whether it says that we have changed its body or its heads.
    pub fn is_marked_as_changed(&self) -> bool {
        [ALTERED, REWRITTEN, ORIGINAL_TARGET_URI]
            .iter()
            .any(|mark| self.warc.get(mark).is_some())
    }

    /// Whether it is a revisit of a body in the collection that its run was deduplicated against.
    pub fn rests_on_collection(&self) -> bool {
        self.warc.get(REFERS_TO_FILENAME).is_some()
    }

    /// Makes a copy of a record an alias of it, which has an ID of its own and no request.
    pub fn make_alias(&mut self) {
        self.set_record_id(&self.derived_id("alias"));
        self.warc.remove(CONCURRENT_TO);
        self.mark_added("alias");
    }
}

impl AsRead {
    /// Whether its `WARC-Type` was `kind`.
    pub fn is(&self, kind: RecordType) -> bool {
        kind.is_type_of(&Head::parse(&self.heads))
    }

    /// Its `WARC-Target-URI`, without the angle brackets of WARC 1.0.
    pub fn target_uri(&self) -> Option<String> {
        let warc = Head::parse(&self.heads);
        Some(warc.get(TARGET_URI)?.trim_matches(['<', '>']).into())
    }
}
