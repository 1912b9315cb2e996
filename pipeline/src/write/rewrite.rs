//! Turns the records that were read or fetched into those that are written: without the dropped
//! ones, with the altered ones, and with the provenance of each change.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;
use std::ops::Range;

use jiff::Timestamp;
use leanwarc_archive::{Blob, MediaKind, Record, Records, Saved, Tag};
use leanwarc_crawler::{RecordId, Recording};
use leanwarc_js_prune::Cut;

use crate::state::verdicts::Content;
use crate::write::alter::{Altered, Changes, alter};
use crate::write::draft::Draft;
use crate::write::external::ExternalBodies;
use crate::write::markers::{Markers, script_record};
use crate::write::pins::Pinning;
use crate::write::provenance::{drop_list, note_on};

/// A body that was changed: a record that has its original, and the cuts that gave the new one.
pub(crate) struct Patch {
    pub source: RecordId,
    pub cuts: Saved<Vec<Cut>>,
}

pub(crate) struct Rewritten {
    pub draft: Draft,
    /// By the new body.
    pub patches: BTreeMap<Blob, Patch>,
    /// What each note is about, by its place.
    notes: HashMap<usize, Content>,
}

impl Rewritten {
    /// A body that is stored elsewhere has its note there.
    pub fn drop_notes(&mut self, elsewhere: &ExternalBodies) -> io::Result<()> {
        if elsewhere.is_empty() {
            return Ok(());
        }
        let mut kept = Draft::new(self.draft.records.store());
        for (number, part) in self.draft.parts().into_iter().enumerate() {
            if number > 0 {
                kept.break_at(kept.len());
            }
            for at in part {
                match self.notes.remove(&at) {
                    Some(content) if elsewhere.original(content)?.is_some() => {}
                    _ => kept.take_from(&self.draft, at),
                }
            }
        }
        self.draft = kept;
        Ok(())
    }
}

/// What follows the captures of a part, so that each request stays beside its response.
#[derive(Default)]
struct Appendix {
    needs_pins: bool,
    /// The scripts that follow markers, each with the date of a document that loads it.
    marker_scripts: BTreeMap<Blob, Timestamp>,
    /// The copies of whole scripts under marked URLs, each with its source.
    aliases: Vec<(Saved<Record>, RecordId)>,
    /// One on each altered body, with its source.
    notes: BTreeMap<Content, (Saved<Record>, RecordId)>,
    dropped: Vec<RecordId>,
}

struct Rewriter<'a> {
    originals: &'a Draft,
    changes: Changes<'a>,
    recording: &'a Recording,
    left_out: HashSet<RecordId>,
    /// Those of the altered records, by their old ones.
    new_ids: HashMap<String, String>,
    out: Rewritten,
}

pub(crate) fn rewrite(
    originals: &Draft,
    changes: Changes,
    recording: &Recording,
) -> io::Result<Rewritten> {
    let mut out = Rewritten {
        draft: originals.clone(),
        patches: BTreeMap::new(),
        notes: HashMap::new(),
    };
    let has_segments = originals.records.tagged(Tag::Segment).next().is_some();
    if changes.drops.is_empty()
        && changes.edits.by_body.is_empty()
        && changes.pinning.is_none_or(Pinning::is_empty)
        && changes.markers.is_none_or(Markers::is_empty)
        && changes.additions.is_empty()
        && !has_segments
    {
        return Ok(out);
    }
    out.draft = Draft::new(originals.records.store());
    let dropped = changes.drops.keys();
    let pairs = dropped.flat_map(|id| [Some(*id), recording.partner(*id)]);
    let mut rewriter = Rewriter {
        originals,
        changes,
        recording,
        left_out: pairs.flatten().collect(),
        new_ids: HashMap::new(),
        out,
    };
    for (number, part) in originals.parts().into_iter().enumerate() {
        if number > 0 {
            rewriter.out.draft.break_at(rewriter.out.draft.len());
        }
        let appendix = rewriter.add_captures(part)?;
        rewriter.add_appendix(appendix)?;
    }
    let mut out = rewriter.out;
    relink(&mut out.draft.records, changes.written, &rewriter.new_ids)?;
    Ok(out)
}

impl Rewriter<'_> {
    fn add_captures(&mut self, part: Range<usize>) -> io::Result<Appendix> {
        let Self {
            originals, changes, ..
        } = *self;
        let store = originals.records.store();
        let mut appendix = Appendix::default();
        for at in part {
            let (true, Some(id)) = (at >= changes.written, originals.source(at)) else {
                self.out.draft.take_from(originals, at);
                continue;
            };
            let original = originals.records.read(at)?;
            if self.left_out.contains(&id) || original.is_joined() {
                appendix
                    .dropped
                    .extend(changes.drops.contains_key(&id).then_some(id));
                continue;
            }
            let mut record = match alter(id, &original, changes, store)? {
                Some(altered) => Some(self.note(altered, id, &original, &mut appendix)?),
                None => None,
            };
            if let Some(markers) = changes.markers {
                let own = record.as_ref().unwrap_or(&original);
                if markers.moves(id) {
                    record = markers.marked(own);
                } else if let Some(alias) = markers.alias_of(own) {
                    appendix.aliases.push((store.save(&alias)?, id));
                }
            }
            match record {
                Some(record) => self.out.draft.add(&record, Some(id))?,
                None => self.out.draft.take_from(originals, at),
            }
        }
        Ok(appendix)
    }

    /// Notes what the record that was made from `original` needs beside it, and gives that record.
    fn note(
        &mut self,
        altered: Altered,
        id: RecordId,
        original: &Record,
        appendix: &mut Appendix,
    ) -> io::Result<Record> {
        let Altered {
            record,
            cuts,
            alterations,
        } = altered;
        let store = self.originals.records.store();
        appendix.needs_pins |= alterations.is_pinned && original.media_kind() == MediaKind::Html;
        if let Some(script) = self
            .changes
            .markers
            .and_then(|markers| markers.script_of(id))
        {
            let date = original.date().unwrap_or_default();
            appendix.marker_scripts.entry(script).or_insert(date);
        }
        let patch = Patch { source: id, cuts };
        self.out.patches.insert(record.payload, patch);
        if self.changes.with_provenance {
            self.new_ids
                .insert(original.record_id().into(), record.record_id().into());
            let content = (record.payload, record.status().unwrap_or(200));
            if let Entry::Vacant(entry) = appendix.notes.entry(content) {
                let note = note_on(&record, original, alterations, store)?;
                entry.insert((store.save(&note)?, id));
            }
        }
        Ok(record)
    }

    fn add_appendix(&mut self, appendix: Appendix) -> io::Result<()> {
        let store = self.originals.records.store();
        let draft = &mut self.out.draft;
        if appendix.needs_pins
            && let Some(pinning) = self.changes.pinning
            && let Some(pins) = pinning.record(store)?
        {
            draft.add(&pins, None)?;
        }
        for (script, date) in appendix.marker_scripts {
            draft.add(&script_record(script, date), None)?;
        }
        for (alias, id) in appendix.aliases {
            draft.add(&store.load(alias)?, Some(id))?;
        }
        for (content, (note, id)) in appendix.notes {
            self.out.notes.insert(draft.len(), content);
            draft.add(&store.load(note)?, Some(id))?;
        }
        if self.changes.with_provenance && !appendix.dropped.is_empty() {
            let drops = appendix
                .dropped
                .iter()
                .map(|id| (id, &self.changes.drops[id]));
            draft.add(&drop_list(self.recording, drops, store)?, None)?;
        }
        Ok(())
    }
}

/// Makes the records from `start` on name the altered ones by their new IDs.
fn relink(
    records: &mut Records,
    start: usize,
    new_ids: &HashMap<String, String>,
) -> io::Result<()> {
    if new_ids.is_empty() {
        return Ok(());
    }
    for at in start..records.len() {
        let mut record = records.read(at)?;
        if record.relink(new_ids) {
            records.replace(at, &record)?;
        }
    }
    Ok(())
}
