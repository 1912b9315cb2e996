//! Takes one input apart for packing: into its bodies, its heads, and the steps that make it of those.

use std::io::{self, Read};
use std::path::PathBuf;

use rayon::prelude::*;

use crate::error::Error;
use crate::http::media::MediaKind;
use crate::import::contents::{Contents, ListedPage};
use crate::import::input::read_file;
use crate::pack::catalogue::HEADS_A_BODY;
use crate::pack::heads::write_heads;
use crate::pack::sizes::BodyKind;
use crate::remainder::file_contents::write_contents;
use crate::remainder::file_packing::UnpackedFile;
use crate::remainder::format::exact_bytes;
use crate::store::blob::Blob;
use crate::store::bodies::Store;
use crate::store::digest::Digest;
use crate::warc::records::Records;

/// What a file is to its run or its folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackRole {
    /// An archive.
    Archive,
    /// An archive whose records other files of its run have too.
    Copy,
    /// A file that lies beside a run's archive, and is kept as it is.
    Companion,
}

/// A file to pack.
#[derive(Clone, Debug)]
pub struct PackInput {
    /// Where it is.
    pub path: PathBuf,
    /// The name that it gets in the store.
    pub name: String,
    /// Its checksum.
    pub digest: Digest,
    /// Its size.
    pub size: u64,
    /// What it is.
    pub role: PackRole,
    /// The pages that its run lists, if it is that run's first archive.
    pub pages: Vec<ListedPage>,
}

/// A record of an input.
pub(crate) struct TakenRecord {
    pub url: String,
    pub offset: Option<u64>,
    /// Its body as it was sent, and as it decodes.
    pub body: Blob,
    pub payload: Blob,
    pub media: MediaKind,
    /// About how many bytes of the input its heads take, and its body.
    pub weights: (u64, u64),
}

/// An input that has been taken apart. All its blobs are in the staging store.
#[derive(Default)]
pub(crate) struct Intake {
    pub records: Vec<TakenRecord>,
    pub heads: Vec<Blob>,
    /// The steps that make an archive, or all of another file.
    pub body: Blob,
    pub parts: Vec<(String, usize)>,
    pub pages: Vec<ListedPage>,
    pub damage: Vec<Error>,
}

pub(crate) fn kind_of(body: Blob, media: MediaKind, store: &Store) -> io::Result<BodyKind> {
    let mut start = Vec::new();
    store.reader(body)?.take(512).read_to_end(&mut start)?;
    Ok(BodyKind::of(media, &start))
}

impl Intake {
    /// Without `is_exact`, it leaves out the steps that make the file, which take longest.
    pub fn of(input: &PackInput, is_exact: bool, store: &Store) -> Result<Self, Error> {
        if input.role == PackRole::Companion {
            let mut body = store.writer();
            let file = std::fs::File::open(&input.path).map_err(Error::unreadable(&input.path))?;
            body.fill(file)
                .map_err(Error::Staging)?
                .map_err(Error::unreadable(&input.path))?;
            return Ok(Self {
                body: body.finish().map_err(Error::Staging)?,
                ..Self::default()
            });
        }
        let (contents, unpacked) = rayon::join(
            || read_file(&input.path, store),
            || {
                is_exact
                    .then(|| UnpackedFile::open(&input.path, store))
                    .transpose()
            },
        );
        let Contents {
            records,
            pages,
            damage,
            offsets,
            parts,
            ..
        } = contents?;
        if records.is_empty() {
            return Err(damage
                .into_iter()
                .next()
                .unwrap_or_else(|| Error::format(&input.path, "it holds no record")));
        }

        let take = || {
            let mut steps = store.writer();
            if let Some(file) = unpacked? {
                write_contents(&file.contents, &records, 0..records.len(), &mut steps)?;
                file.write_packing("", store, &mut steps)?;
            }
            let starts = Vec::from_iter((0..records.len()).step_by(HEADS_A_BODY));
            let chunks = starts
                .into_par_iter()
                .map(|start| take_records(&records, start, &offsets));
            let (heads, taken): (Vec<_>, Vec<_>) = chunks.collect::<io::Result<_>>()?;
            let pages = if input.pages.is_empty() {
                pages
            } else {
                input.pages.clone()
            };
            Ok(Self {
                records: taken.into_iter().flatten().collect(),
                heads,
                body: steps.finish()?,
                parts,
                pages,
                damage,
            })
        };
        take().map_err(Error::Staging)
    }
}

/// The body with the heads of the records from `start` on, and those records.
fn take_records(
    records: &Records,
    start: usize,
    offsets: &[Option<u64>],
) -> io::Result<(Blob, Vec<TakenRecord>)> {
    /// Heads in a gzip member of their own shrink about so many times.
    const HEADS_RATIO: f64 = 1.6;
    let store = records.store();
    let (mut heads, mut taken) = (Vec::new(), Vec::new());
    for at in start..records.len().min(start + HEADS_A_BODY) {
        let record = records.read(at)?;
        let exact = exact_bytes(&record, store)?;
        write_heads(&exact, store, &mut heads)?;
        let of_heads = exact.heads.len() as u64;
        let weights = match record.member().map(|member| member.len) {
            Some(len) if exact.body.len == 0 => (len, 0),
            Some(len) => {
                let of_heads = len.min((of_heads as f64 / HEADS_RATIO) as u64);
                (of_heads, len - of_heads)
            }
            None => (of_heads, exact.body.len),
        };
        taken.push(TakenRecord {
            url: record.target_uri().unwrap_or_default().into(),
            offset: offsets.get(at).copied().flatten(),
            body: exact.body,
            payload: record.payload,
            media: record.media_kind(),
            weights,
        });
    }
    Ok((store.put(&heads)?, taken))
}
