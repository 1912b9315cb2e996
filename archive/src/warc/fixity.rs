//! The digests that a record's writer gave it. SHA-1 only checks and finds what others wrote.

use std::hash::Hash;
use std::io::{self, BufRead, Read};

use data_encoding::{BASE32_NOPAD, BASE64_NOPAD, BASE64URL_NOPAD, HEXLOWER, HEXLOWER_PERMISSIVE};
use sha2::digest::DynDigest;

use crate::files::head::read_raw;
use crate::http::chunks::{chunk_framing, without_framing};
use crate::store::blob::Blob;
use crate::store::bodies::Store;
use crate::warc::fields::{self, RecordType};
use crate::warc::record::Record;

/// The only algorithm that archives use and that we do not compute.
const MD5_LEN: usize = 16;
const EMPTY_MD5: &str = "d41d8cd98f00b204e9800998ecf8427e";

/// A digest as a header or an index states it. Two spellings of one digest are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StatedDigest {
    algorithm: String,
    value: Vec<u8>,
}

fn hasher_of(algorithm: &str) -> Option<Box<dyn DynDigest>> {
    match algorithm {
        "sha1" => Some(Box::new(sha1::Sha1::default())),
        "sha256" => Some(Box::new(sha2::Sha256::default())),
        "sha512" => Some(Box::new(sha2::Sha512::default())),
        _ => None,
    }
}

fn hash(mut hasher: Box<dyn DynDigest>, mut source: impl BufRead) -> io::Result<Vec<u8>> {
    while let bytes @ [_, ..] = source.fill_buf()? {
        let len = bytes.len();
        hasher.update(bytes);
        source.consume(len);
    }
    Ok(hasher.finalize().into())
}

/// The digest of `source` by an `algorithm` that we compute.
pub(crate) fn digest_by(algorithm: &str, source: impl BufRead) -> io::Result<Vec<u8>> {
    hash(
        hasher_of(algorithm).ok_or(io::ErrorKind::Unsupported)?,
        source,
    )
}

/// Tells whether the bytes that it is given have a stated digest.
pub(crate) struct Checker {
    hasher: Box<dyn DynDigest>,
    value: Vec<u8>,
}

impl Checker {
    pub fn update(&mut self, bytes: &[u8]) {
        self.hasher.update(bytes);
    }

    pub fn matches(self) -> bool {
        *self.hasher.finalize() == self.value
    }
}

impl StatedDigest {
    /// Reads `algorithm:value`, in hex, Base32 or Base64. Indexes leave out the label, and the length
    /// then tells the algorithm.
    pub fn parse(text: &str) -> Option<Self> {
        match text.split_once(':') {
            Some((label, value)) => Self::labelled(label, value),
            None => ["sha1", "sha256", "sha512"]
                .iter()
                .find_map(|label| Self::labelled(label, text)),
        }
    }

    pub fn algorithm(&self) -> &str {
        &self.algorithm
    }

    /// What tells whether some bytes have it, unless we do not compute its algorithm.
    pub fn checker(self) -> Option<Checker> {
        Some(Checker {
            hasher: hasher_of(&self.algorithm)?,
            value: self.value,
        })
    }

    fn labelled(label: &str, value: &str) -> Option<Self> {
        let algorithm = label.to_ascii_lowercase().replace('-', "");
        let len = if algorithm == "md5" {
            MD5_LEN
        } else {
            hasher_of(&algorithm)?.output_size()
        };
        let value = value.trim_end_matches('=');
        let upper = value.to_ascii_uppercase();
        let readings = [
            (HEXLOWER_PERMISSIVE, value),
            (BASE32_NOPAD, &upper),
            (BASE64_NOPAD, value),
            (BASE64URL_NOPAD, value),
        ];
        let mut values = readings
            .into_iter()
            .filter_map(|(code, text)| code.decode(text.as_bytes()).ok());
        Some(Self {
            value: values.find(|bytes| bytes.len() == len)?,
            algorithm,
        })
    }

    /// The digests by which an archive may know `body`: its SHA-256 and its SHA-1.
    pub fn all_of(body: Blob, store: &Store) -> io::Result<[Self; 2]> {
        let sha1 = hash(Box::new(sha1::Sha1::default()), store.reader(body)?)?;
        Ok([
            Self::sha256_of(body),
            Self {
                algorithm: "sha1".into(),
                value: sha1,
            },
        ])
    }

    pub(crate) fn sha256_of(body: Blob) -> Self {
        Self {
            algorithm: "sha256".into(),
            value: body.digest.bytes().into(),
        }
    }

    /// The `WARC-Payload-Digest` of `record`.
    pub fn of_payload(record: &Record) -> Option<Self> {
        Self::parse(record.payload_digest()?)
    }

    /// Whether it is the digest of no bytes, which tells no record from another.
    pub fn is_of_nothing(&self) -> bool {
        match hasher_of(&self.algorithm) {
            Some(hasher) => *hasher.finalize() == self.value,
            None => HEXLOWER.encode(&self.value) == EMPTY_MD5,
        }
    }

    /// Whether the two cannot be of the same bytes.
    pub(crate) fn contradicts(&self, other: &Self) -> bool {
        self.algorithm == other.algorithm && self.value != other.value
    }

    /// `None` for an algorithm that we do not compute.
    fn is_of(&self, source: impl BufRead) -> io::Result<Option<bool>> {
        hasher_of(&self.algorithm)
            .map(|hasher| Ok(hash(hasher, source)? == self.value))
            .transpose()
    }
}

impl std::fmt::Display for StatedDigest {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.algorithm, HEXLOWER.encode(&self.value))
    }
}

impl Record {
    /// The `WARC-Payload-Digest` that a response is written and indexed with.
    ///
    /// Revisits in other archives name a record by the very text of its digest, so the one that it
    /// came with stays for as long as that is true of the payload. Otherwise it is the SHA-256.
    ///
    /// An unaltered record keeps what it states. If it states none, this is the digest that indexers
    /// give it: the SHA-1 of its body as it was sent.
    pub fn verified_payload_digest(&self, store: &Store) -> io::Result<String> {
        match (self.unaltered(), self.payload_digest()) {
            (Some(_), Some(stated)) => return Ok(stated.into()),
            (Some(exact), None) => {
                let value = hash(Box::new(sha1::Sha1::default()), store.reader(exact.body)?)?;
                return Ok(format!("sha1:{}", BASE32_NOPAD.encode(&value)));
            }
            (None, _) => {}
        }
        let own = StatedDigest::sha256_of(self.payload);
        let is_true = match StatedDigest::of_payload(self) {
            None => false,
            Some(stated) if stated.algorithm == own.algorithm => stated == own,
            Some(stated) => {
                let is_as_read = self
                    .as_read
                    .as_ref()
                    .is_some_and(|exact| exact.body == self.payload);
                stated
                    .is_of(store.reader(self.payload)?)?
                    .unwrap_or(is_as_read)
            }
        };
        Ok(match self.payload_digest() {
            Some(text) if is_true => text.into(),
            _ => self.payload.digest.to_string(),
        })
    }
}

/// Whether `digest` is that of a body as it was `sent`, without its chunks, or as its `payload`.
/// Writers disagree on which it should be.
pub fn is_digest_of(digest: &str, sent: Blob, payload: Blob, store: &Store) -> io::Result<bool> {
    let Some(digest) = StatedDigest::parse(digest) else {
        return Ok(false);
    };
    let holds = |body| io::Result::Ok(digest.is_of(store.reader(body)?)? != Some(false));
    if holds(sent)? || holds(payload)? {
        return Ok(true);
    }
    match chunk_framing(sent, store)? {
        Some(framing) => holds(without_framing(sent, &framing, store)?),
        None => Ok(false),
    }
}

/// The field whose digest `record` does not have, if there is one.
///
/// Writers disagree on what a payload is. So its digest counts only where the block has none, for a
/// whole response without chunks, and it may be that of the body as sent or as decoded.
pub(crate) fn belied_digest(record: &Record, store: &Store) -> io::Result<Option<&'static str>> {
    let Some(exact) = &record.as_read else {
        return Ok(None);
    };

    let mut http = exact.heads.as_slice();
    read_raw(&mut http, &mut Vec::new())?;
    if let Some(digest) = record.block_digest().and_then(StatedDigest::parse) {
        return Ok(
            (digest.is_of(http.chain(store.reader(exact.body)?))? == Some(false))
                .then_some(fields::BLOCK_DIGEST),
        );
    }
    let was_chunked = record
        .header("transfer-encoding")
        .or(record.header("x-orig-transfer-encoding"))
        .is_some();
    let is_comparable = record.is(RecordType::Response)
        && record.http.is_some()
        && !record.is_truncated()
        && !was_chunked;
    if !is_comparable {
        return Ok(None);
    }
    let Some(digest) = StatedDigest::of_payload(record) else {
        return Ok(None);
    };
    let is_false = |body| io::Result::Ok(digest.is_of(store.reader(body)?)? == Some(false));
    Ok((is_false(exact.body)? && is_false(record.payload)?).then_some(fields::PAYLOAD_DIGEST))
}
