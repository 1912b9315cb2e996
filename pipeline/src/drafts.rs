//! The records of a run after each stage, and which of their bodies another shard stores.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use leanwarc_archive::Records;

use crate::cluster::Refusal;
use crate::deduping::{AS_SCRIPT, Content, Elsewhere, Original, repeatable};
use crate::drops::Drops;
use crate::pinning::Pinning;
use crate::pruning::Edits;
use crate::reporting::is_script;
use crate::rewriting::{Changes, Rewritten, rewrite};
use crate::verdicts::{self, Line};

/// The place of the last draft, which is the one that is written.
pub(crate) const FINISHED: usize = 3;

pub(crate) struct Drafts {
    pub originals: Records,
    pub filtered: Records,
    pruned: Records,
    pub finished: Rewritten,
}

impl Drafts {
    pub fn new(originals: Records, drops: &Drops, edits: &Edits, pinning: Option<&Pinning>) -> io::Result<Self> {
        let all = Changes { drops, edits, pinning, with_provenance: true };
        let pruning = Changes { pinning: None, with_provenance: false, ..all };
        let filtered = rewrite(&originals, Changes { edits: &Edits::default(), ..pruning })?.records;
        Ok(Self {
            filtered,
            pruned: rewrite(&originals, pruning)?.records,
            finished: rewrite(&originals, all)?,
            originals,
        })
    }

    pub fn all(&self) -> [&Records; 4] {
        [&self.originals, &self.filtered, &self.pruned, &self.finished.records]
    }

    /// The distinct bodies of a draft, each with its first response unless it only counts among the scripts.
    fn contents(&self, draft: usize) -> BTreeMap<Content, Option<usize>> {
        let records = self.all()[draft];
        let mut all: BTreeMap<_, _> =
            records.iter().filter(is_script).map(|record| ((record.payload, AS_SCRIPT), None)).collect();
        for (at, _, content) in repeatable(records) {
            all.entry(content).or_insert(Some(at));
        }
        all
    }

    /// Tells the other shards which bodies this one has.
    pub fn write_list(&self, shard: u32, path: &Path) -> io::Result<()> {
        let contents =
            (0..=FINISHED).flat_map(|draft| self.contents(draft).into_iter().map(move |entry| (draft, entry)));
        let lines = contents.map(|(draft, (content, at))| {
            let original = at.map(|at| Original::of(&self.all()[draft].get(at), self.originals.store())).transpose()?;
            self.originals.store().check().map(|()| Line::Stored { draft, content, shard, original, shared: false })
        });
        verdicts::write(path, vec![Box::new(lines)], |_| true)
    }

    /// For each draft, the bodies that the merged list at `path` gives to another shard than `own`.
    pub fn elsewhere(&self, own: u32, path: &Path) -> io::Result<[Elsewhere; 4]> {
        let (mut all, mut local) = (<[Elsewhere; 4]>::default(), (usize::MAX, BTreeMap::new()));
        for line in verdicts::read(path)? {
            let Line::Stored { draft: draft @ ..=FINISHED, content, shard, original, .. } = line? else { continue };
            if local.0 != draft {
                local = (draft, self.contents(draft));
            }
            match (shard == own, local.1.contains_key(&content)) {
                (false, true) => drop(all[draft].insert(content, original)),
                (true, false) if draft == FINISHED => {
                    let cause =
                        "this shard no longer has a body that it listed for the others. Start again in a new folder";
                    return Err(io::Error::other(Refusal(cause.into())));
                }
                _ => {}
            }
        }
        Ok(all)
    }
}
