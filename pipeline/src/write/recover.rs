//! Takes up the WARC files that a stopped crawl has left.
//!
//! They are the only place of the bodies whose staged copies were freed. No journal lists them: the
//! files themselves are read, so what counts is what is really on the disk. A `reduce` that resumes
//! writes its archive anew, since its inputs hold every body.

use std::io;
use std::path::PathBuf;

use fs_err::{self as fs, File};
use leanwarc_archive::{Codec, Placement, Record, Saved, Store, Table, read_members};
use leanwarc_crawler::{Origin, RecordId};

use crate::state::output::remove;
use crate::write::series::file_name_of;
use crate::write::sink::{ArchiveSink, KeptRecord};
use crate::write::stream::Finality;

struct LeftFile {
    /// The name that it has once it is finished.
    path: PathBuf,
    /// Its whole records, the `warcinfo` first.
    records: Vec<(Saved<Record>, Placement)>,
}

/// The files of an archive that was not finished, in order.
#[derive(Default)]
pub(crate) struct LeftFiles(Vec<LeftFile>);

impl LeftFiles {
    /// Reads the files at `paths`, after which `store` has all their bodies. Unless it `may_keep`
    /// them, or if they are not gzip, their bodies are staged again and the files are deleted, one
    /// by one.
    pub fn read(paths: Vec<PathBuf>, store: &Store, may_keep: bool) -> io::Result<Self> {
        let mut files = Vec::new();

        for found in paths {
            let is_open = found
                .extension()
                .is_some_and(|extension| extension == "open");
            let path = if is_open {
                found.with_extension("")
            } else {
                found.clone()
            };
            if !may_keep || !file_name_of(&path).ends_with(Codec::Gzip.extension()) {
                // Any other fault is a file that was cut short, and all before the cut has been
                // staged.
                if let Err(
                    leanwarc_archive::Error::Staging(fault)
                    | leanwarc_archive::Error::Unreadable { cause: fault, .. },
                ) = leanwarc_archive::read(&found, store)
                {
                    return Err(fault);
                }
                fs::remove_file(found)?;
                continue;
            }
            // A process that was killed may not have synced all that we are about to rely on.
            File::open(&found)?.sync_all()?;
            let mut records = Vec::new();
            read_members(&found, store, |record, place| {
                store.release(record.stored_body(), &path, place.offset)?;
                records.push((store.save(&record)?, place));
                Ok(())
            })?;
            files.push(LeftFile { path, records });
        }
        Ok(Self(files))
    }

    /// Gives `sink` the records up to the first that this process might write otherwise, or not at
    /// all. From there on the bodies are staged again, and the records are deleted.
    pub fn hand_to(
        self,
        sink: &mut ArchiveSink,
        origin: &Origin,
        finality: Finality,
    ) -> io::Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let store = &origin.store;
        let by_id = store.table();
        for found in origin.recording.records().without_requests() {
            let (at, response) = found?;
            if finality.is_unalterable(&response) {
                by_id.insert(&response.record_id().to_owned(), &RecordId(at))?;
            }
        }
        let mut has_ended = false;
        for file in self.0 {
            let captures = file.records.get(1..).unwrap_or_default();
            let kept = if has_ended {
                Vec::new()
            } else {
                kept_pairs(captures, &by_id, origin)?
            };
            has_ended |= kept.len() < captures.len();
            for (record, place) in &captures[kept.len()..] {
                store.take_back(store.load(*record)?.stored_body(), &file.path, place.offset)?;
            }
            if kept.is_empty() {
                remove(&file.path)?;
                remove(&file.path.with_added_extension("open"))?;
            }
            sink.adopt(&file.path, &kept)?;
        }
        Ok(())
    }
}

/// The leading `captures` that are each a response in `by_id`, and its request. A crawl writes them
/// in that order.
fn kept_pairs(
    captures: &[(Saved<Record>, Placement)],
    by_id: &Table<String, RecordId>,
    origin: &Origin,
) -> io::Result<Vec<KeptRecord>> {
    let mut kept = Vec::new();
    for [response, request] in captures.as_chunks().0 {
        let Some(id) = by_id.get(&origin.store.load(response.0)?.record_id().to_owned())? else {
            break;
        };
        let Some(request_id) = origin.recording.partner(id) else {
            break;
        };
        if origin.recording.record(request_id)?.record_id()
            != origin.store.load(request.0)?.record_id()
        {
            break;
        }
        for (source, &(stored, place)) in [(id, response), (request_id, request)] {
            kept.push(KeptRecord {
                source,
                stored,
                place,
            });
        }
    }
    Ok(kept)
}
