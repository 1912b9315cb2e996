//! Tells whether a record is still as its WARC held it, so that it can be passed on byte for byte.

use std::io::{self, Read, Seek, SeekFrom, Take};

use fs_err::File;

use crate::files::head::{Head, read_raw};
use crate::files::stamp::StampedFile;
use crate::store::blob::Blob;
use crate::store::bodies::Store;
use crate::store::digest::{Digest, fingerprint};
use crate::warc::reader::parsed_heads;
use crate::warc::record::{AsRead, Member, Record, Seal};

impl Member {
    /// Its bytes, unless its file has changed or gone. The caller then compresses the record anew.
    pub fn open(self, store: &Store) -> Option<Take<File>> {
        let known = store.input(self.input?)?;
        let mut file = File::open(&known.path).ok()?;
        file.seek(SeekFrom::Start(self.offset)).ok()?;
        (StampedFile::of(&known.path, file.file())? == known).then(|| file.take(self.len))
    }
}

/// What a remainder names the heads of an archived record by. IDs need not be unique.
pub(crate) fn key_of(heads: &[u8]) -> String {
    format!("{:016x}", Digest::of(heads).short())
}

impl Record {
    fn fingerprint(&self) -> u64 {
        fingerprint((&self.warc, &self.http, self.payload))
    }

    /// Notes that it has just been read from a WARC.
    pub(crate) fn seal(&mut self) {
        self.seal = Some(Seal {
            fingerprint: self.fingerprint(),
            rests_on: None,
            is_original: false,
            member: None,
        });
    }

    fn unbroken_seal(&self) -> Option<Seal> {
        self.seal
            .filter(|seal| self.as_read.is_some() && seal.fingerprint == self.fingerprint())
    }

    /// Its exact bytes, if nothing has changed it. Those are then what is written.
    pub fn unaltered(&self) -> Option<&AsRead> {
        self.unbroken_seal()
            .filter(|seal| seal.rests_on.is_none())?;
        self.as_read.as_ref()
    }

    pub(crate) fn set_member(&mut self, member: Member) {
        if let Some(seal) = &mut self.seal {
            seal.member = Some(member);
        }
    }

    /// The member that it was read from, if nothing has changed it.
    pub(crate) fn member(&self) -> Option<Member> {
        self.unaltered().and(self.seal)?.member
    }

    /// The size of that, if it is a gzip member of an input.
    pub fn member_len(&self) -> Option<u64> {
        self.member()
            .filter(|member| member.input.is_some())
            .map(|member| member.len)
    }

    /// The body that is written after its heads: as it was sent if it is unaltered, and else its
    /// payload.
    pub fn stored_body(&self) -> Blob {
        self.unaltered().map_or(self.payload, |exact| exact.body)
    }

    /// The HTTP head that describes its [stored body](Self::stored_body).
    pub(crate) fn stored_http(&self) -> Option<Head> {
        let (Some(exact), Some(_)) = (self.unaltered(), &self.http) else {
            return self.http.clone();
        };
        let mut rest = &exact.heads[..];
        read_raw(&mut rest, &mut Vec::new()).ok()?;
        Some(Head::parse(rest))
    }

    /// Tells it from the other records of the inputs.
    pub fn key_as_read(&self) -> Option<u64> {
        Some(fingerprint(&self.unaltered()?.heads))
    }

    /// Whether it is unaltered, and a revisit of the inputs rests on it.
    pub fn is_revisited(&self) -> bool {
        self.seal.is_some_and(|seal| seal.is_original) && self.unaltered().is_some()
    }

    pub(crate) fn mark_revisited(&mut self) {
        if let Some(seal) = &mut self.seal {
            seal.is_original = true;
        }
    }

    /// Notes that an unaltered revisit has been given the body of the record with the key `original`.
    pub(crate) fn rest_on(&mut self, original: u64) {
        self.seal = self.seal.map(|seal| Seal {
            fingerprint: self.fingerprint(),
            rests_on: Some(original),
            ..seal
        });
    }

    /// The revisit that it was read as, if it has only been given its body since, and `is_kept` holds
    /// for the [key](Self::key_as_read) of its original.
    pub fn as_revisit(&self, is_kept: impl Fn(u64) -> bool) -> io::Result<Option<Self>> {
        let seal = self
            .unbroken_seal()
            .filter(|seal| seal.rests_on.is_some_and(&is_kept));
        let (Some(seal), Some(exact)) = (seal, &self.as_read) else {
            return Ok(None);
        };
        let mut revisit = Self {
            payload: exact.body,
            as_read: Some(exact.clone()),
            ..parsed_heads(&exact.heads)?
        };
        revisit.seal();
        seal.member
            .into_iter()
            .for_each(|member| revisit.set_member(member));
        Ok(Some(revisit))
    }
}
