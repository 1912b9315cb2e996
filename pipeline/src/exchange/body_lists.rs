//! The lists by which shards agree that only one of them stores each body.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use fs_err::File;
use itertools::Itertools;
use leanwarc_archive::{Blob, Records, Tag};
use leanwarc_crawler::Recording;

use crate::error::Error;
use crate::exchange::phase::{Phase, SharedFolder};
use crate::state::finished::finished_with_failures;
use crate::state::output::INDEX_NAME;
use crate::state::verdicts::{self, Content, Line, StoredOriginal};
use crate::write::draft::{Draft, DraftItem};
use crate::write::drafts::{Drafts, FINISHED};
use crate::write::external::{AS_SCRIPT, ExternalBodies, Original, content_of};

/// The distinct bodies of a draft, each with the place of its first response unless it only counts
/// among the scripts.
fn contents_of(
    draft: &Draft,
    recording: &Recording,
) -> io::Result<BTreeMap<Content, Option<usize>>> {
    let mut all = BTreeMap::new();
    for at in (0..draft.len()).filter(|at| !draft.records.has_tag(*at, Tag::Request)) {
        let DraftItem {
            record, request, ..
        } = draft.item(at, recording)?;
        if record.is_script() {
            all.insert((record.payload, AS_SCRIPT), None);
        }
        if let Some(content) = content_of(&record, request.as_ref()) {
            all.entry(content).or_insert(Some(at));
        }
    }
    Ok(all)
}

fn stored_original(records: &Records, at: usize) -> io::Result<StoredOriginal> {
    let Original {
        uri,
        date,
        digest,
        framing,
        unchecked,
        ..
    } = Original::of(&records.read(at)?, records.store())?;
    Ok(StoredOriginal {
        uri,
        date,
        digest: Some(digest),
        framing,
        unchecked,
    })
}

/// Tells the other shards which bodies this one has in each of its drafts.
pub(crate) fn write_body_list(
    path: &Path,
    shard: u32,
    drafts: &Drafts,
    recording: &Recording,
) -> Result<(), Error> {
    let lines_of = |(number, draft): (usize, &'_ Draft)| {
        let records = draft.records.clone();
        let line = move |(content, first): (Content, Option<usize>)| {
            let original = first.map(|at| stored_original(&records, at)).transpose()?;
            Ok(Line::Stored {
                draft: number,
                content,
                shard,
                original,
                shared: false,
            })
        };
        io::Result::Ok(contents_of(draft, recording)?.into_iter().map(line))
    };
    let lines = drafts
        .all()
        .into_iter()
        .enumerate()
        .map(lines_of)
        .flatten_ok()
        .map(|line: io::Result<io::Result<Line>>| Ok(line??));
    verdicts::write(path, vec![Box::new(lines)], |_| true)
}

/// Whether a shard that has finished stores any of `bodies`, or has a revisit of one.
fn is_any_indexed(bodies: &[Blob], folder: SharedFolder) -> io::Result<bool> {
    let digests: Vec<_> = bodies.iter().map(|body| body.digest.hex()).collect();
    let shards = (0..)
        .map(|index| folder.shard(index))
        .take_while(|dir| dir.exists());
    for dir in shards.filter(|dir| finished_with_failures(dir).is_some()) {
        for line in BufReader::new(File::open(dir.join(INDEX_NAME))?).lines() {
            let line = line?;
            if digests.iter().any(|digest| line.contains(digest)) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// For each draft, the bodies that the merged list gives to another shard than `own`.
///
/// The first release pinned pages with another script, so shards no longer have all that it listed.
/// Such a list is not followed, and each shard stores its own bodies.
pub(crate) fn read_body_list(
    folder: SharedFolder,
    own: u32,
    drafts: &Drafts,
    recording: &Recording,
) -> Result<[ExternalBodies; 4], Error> {
    let mut elsewhere = <[HashMap<_, _>; 4]>::default();
    let mut current = None;
    let mut local = BTreeMap::new();
    let mut lost = Vec::new();
    let mut is_of_first_release = false;
    for line in verdicts::read(&folder.merged(Phase::List))? {
        let Line::Stored {
            draft: draft @ ..=FINISHED,
            content,
            shard,
            original,
            ..
        } = line?
        else {
            continue;
        };
        if current.replace(draft) != Some(draft) {
            local = contents_of(drafts.all()[draft], recording)?;
        }
        is_of_first_release |= original
            .as_ref()
            .is_some_and(|original| original.digest.is_none());
        let is_here = local.contains_key(&content);
        if shard != own && is_here {
            let original = original.and_then(
                |StoredOriginal {
                     uri,
                     date,
                     digest,
                     framing,
                     unchecked,
                 }| {
                    Some(Original {
                        id: None,
                        uri,
                        date,
                        digest: digest?,
                        framing,
                        unchecked,
                        is_of_earlier_run: false,
                    })
                },
            );
            elsewhere[draft].insert(content, original);
        } else if shard == own && !is_here && draft == FINISHED {
            lost.push(content.0);
        }
    }
    if !lost.is_empty() && (!is_of_first_release || is_any_indexed(&lost, folder)?) {
        let cause = "this shard no longer has a body that it listed for the others. \
                     Finish the run with the leanwarc that began it, or start again in a new folder";
        return Err(Error::Cluster(folder.shard(own), cause.into()));
    }
    Ok(if is_of_first_release {
        Default::default()
    } else {
        elsewhere.map(ExternalBodies::in_shards)
    })
}
