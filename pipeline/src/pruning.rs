//! Cuts each distinct script, and cuts it again when its coverage has grown. What has stayed once
//! stays for good, so a page that has passed its check is not put at risk by a later round.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::io;

use leanwarc_archive::{Blob, Digest, Record, Shelved, Store, fingerprint};
use leanwarc_crawler::{Markup, Observation};
use leanwarc_determinism::canonical;
use leanwarc_js_prune::{
    Coverage, Cut, Kept, Margin, Outline, Parser, Refusal, Script, Span, apply, called_cuts, cut, original_spans,
    select,
};
use rayon::prelude::*;

use crate::scripts::{ScriptKey, Scripts, coverage_of};

/// So many pages' choices are in memory at once.
const GROUPS_AT_ONCE: usize = 64;

/// The cuts in a body.
#[derive(Clone, Copy)]
pub(crate) struct Edit {
    pub cuts: Shelved<Vec<Cut>>,
    /// How many of them are of functions.
    pub functions: usize,
    /// What they leave.
    pub body: Blob,
}

impl Edit {
    pub fn new(bytes: &[u8], cuts: Vec<Cut>, store: &Store) -> io::Result<Self> {
        let functions = cuts.iter().filter(|cut| cut.is_of_function()).count();
        Ok(Self { cuts: store.shelve(&cuts), functions, body: store.put(&apply(bytes, &cuts))? })
    }
}

/// The cuts of a run.
#[derive(Default)]
pub(crate) struct Edits {
    /// By the original body.
    pub by_body: HashMap<Blob, Edit>,
    /// The [canonical] URLs that pages have loaded scripts and documents from.
    pub code_urls: HashSet<String>,
}

impl Edits {
    /// Whether a page runs `record` as a script or shows it. A download with the same bytes is neither.
    pub fn is_code(&self, record: &Record) -> bool {
        (record.is("response") || record.is("resource"))
            && record.url().is_some_and(|url| self.code_urls.contains(&canonical(&url)))
    }

    pub fn of(&self, record: &Record) -> Option<&Edit> {
        self.by_body.get(&record.payload).filter(|_| self.is_code(record))
    }
}

pub(crate) struct Pruner {
    parser: Parser,
    store: Store,
    keeps_layout: bool,
    outlines: HashMap<ScriptKey, Shelved<Outline>>,
    /// The fingerprints of the groups that have been chosen for.
    chosen: HashSet<u64>,
    pub kept: BTreeMap<ScriptKey, Shelved<Kept>>,
    /// The scripts that keep more than when they were last cut.
    outdated: BTreeSet<ScriptKey>,
    pub pruned: BTreeMap<ScriptKey, Edit>,
    by_text: HashMap<Digest, BTreeSet<(ScriptKey, Blob)>>,
}

impl Pruner {
    pub fn new(parser: Parser, store: &Store, keeps_layout: bool) -> Self {
        let (outlines, chosen, kept, outdated, pruned, by_text) = Default::default();
        Self { parser, store: store.clone(), keeps_layout, outlines, chosen, kept, outdated, pruned, by_text }
    }

    /// Adds to what a script keeps.
    pub fn keep(&mut self, key: ScriptKey, mut kept: Kept) {
        let before = self.kept.get(&key).map(|before| self.store.unshelve(*before));
        before.iter().for_each(|before| kept.unite(before));
        if self.keeps_layout {
            kept.keep_layout();
        }
        if before.as_ref() != Some(&kept) {
            self.kept.insert(key, self.store.shelve(&kept));
            self.outdated.insert(key);
        }
    }

    /// Brings the cuts up to date. Each of `groups` is the scripts of a page, which may name each other.
    pub fn prune(&mut self, scripts: &mut Scripts, groups: &[(&[ScriptKey], Margin)]) -> io::Result<()> {
        self.parse(scripts)?;
        self.choose(scripts, groups);
        let is_cut = |key: &ScriptKey| !scripts.whole.contains_key(&key.body) && key.is_worth_cutting();
        let outdated = std::mem::take(&mut self.outdated);
        self.pruned.retain(|key, _| is_cut(key) && !outdated.contains(key));
        let results = outdated.into_par_iter().filter(is_cut).map(|key| Ok((key, self.cut(key, scripts)?)));
        for (key, result) in results.collect::<io::Result<Vec<_>>>()? {
            match result {
                Ok(None) => {}
                Ok(Some((edit, text))) => {
                    self.by_text.entry(text).or_default().insert((key, edit.body));
                    self.pruned.insert(key, edit);
                }
                Err(refusal) => scripts.keep_whole(key.body, refusal.to_string()),
            }
        }
        Ok(())
    }

    fn parse(&mut self, scripts: &mut Scripts) -> io::Result<()> {
        let unparsed = scripts.ran.par_iter().filter(|(key, _)| !self.outlines.contains_key(key));
        let parsed = unparsed.map(|(key, script)| {
            let outcome = self.parser.outline(&script.reading.source(key.body, &self.store)?, script.reading.goal);
            Ok((*key, outcome.as_ref().err().cloned(), self.store.shelve(&outcome.unwrap_or_default())))
        });
        for (key, refusal, outline) in parsed.collect::<io::Result<Vec<_>>>()? {
            if let Some(refusal) = refusal {
                scripts.keep_whole(key.body, refusal.to_string());
            }
            self.outlines.insert(key, outline);
        }
        Ok(())
    }

    fn choose(&mut self, scripts: &mut Scripts, groups: &[(&[ScriptKey], Margin)]) {
        let (grown, mut distinct) = (std::mem::take(&mut scripts.grown), HashSet::new());
        let is_due = |group: &&(&[ScriptKey], Margin)| {
            let mark = fingerprint(group);
            distinct.insert(mark) && (self.chosen.insert(mark) || group.0.iter().any(|key| grown.contains(key)))
        };
        for batch in Vec::from_iter(groups.iter().filter(is_due)).chunks(GROUPS_AT_ONCE) {
            let choices = batch.par_iter().flat_map_iter(|(keys, margin)| {
                let load =
                    |key| (self.store.unshelve(self.outlines[key]), self.store.unshelve(scripts.ran[key].coverage));
                let loaded: Vec<_> = keys.iter().map(load).collect();
                let views: Vec<_> = loaded.iter().map(|(outline, coverage)| Script { outline, coverage }).collect();
                keys.iter().copied().zip(select(&views, *margin))
            });
            for (key, choice) in choices.collect::<Vec<_>>() {
                match choice {
                    Ok(kept) => self.keep(key, kept),
                    Err(refusal) => scripts.keep_whole(key.body, refusal.to_string()),
                }
            }
        }
    }

    /// The cuts of a script if it has any, and the digest of the text that they leave.
    fn cut(&self, key: ScriptKey, scripts: &Scripts) -> io::Result<Result<Option<(Edit, Digest)>, Refusal>> {
        let (store, reading) = (&self.store, &scripts.ran[&key].reading);
        let source = reading.source(key.body, store)?;
        let cuts =
            match cut(&source, &store.unshelve(self.outlines[&key]), &store.unshelve(self.kept[&key]), &self.parser) {
                Ok(cuts) if !cuts.is_empty() => cuts,
                outcome => return Ok(outcome.map(|_| None)),
            };
        let edit = Edit::new(source.bytes(), cuts, store)?;
        Ok(Ok(Some((edit, Digest::of(reading.source(edit.body, store)?.text().as_bytes())))))
    }

    /// The cuts in each body: in script files, and in the inline scripts of documents.
    pub fn edits(&self, scripts: &Scripts) -> io::Result<Edits> {
        let files = self.pruned.iter().filter(|(key, _)| !key.inline);
        let mut edits: HashMap<_, _> = files.map(|(key, edit)| (key.body, *edit)).collect();
        for (document, inline) in scripts.documents.iter().filter(|(document, _)| !scripts.whole.contains_key(document))
        {
            let cuts = inline.iter().filter_map(|(range, key)| Some((range.start, self.pruned.get(key)?)));
            let cuts = cuts.flat_map(|(start, edit)| {
                let moved = move |span: Span| Span::of(start + span.range().start..start + span.range().end);
                self.store.unshelve(edit.cuts).into_iter().map(move |cut| Cut { span: moved(cut.span), ..cut })
            });
            let cuts: Vec<_> = cuts.collect();
            if cuts.is_empty() {
                continue;
            }
            // A cut may remove a `<!--` or a `<script` by which the HTML parser finds the script's end.
            let original = self.store.get(*document)?;
            let html = apply(&original, &cuts);
            let found = Markup::scan(&html).inline_scripts.into_iter().map(|range| Blob::of(&html[range]));
            if found.eq(inline.iter().map(|(_, key)| self.pruned.get(key).map_or(key.body, |edit| edit.body))) {
                edits.insert(*document, Edit::new(&original, cuts, &self.store)?);
            }
        }
        Ok(Edits { by_body: edits, code_urls: scripts.code_urls.clone() })
    }

    /// What ran in the pruned scripts of a visit, in the offsets of their originals, with the
    /// removed bodies that were called.
    pub fn trace(&self, seen: &Observation, scripts: &Scripts) -> io::Result<Vec<(ScriptKey, Coverage, Vec<Span>)>> {
        let mut traces = Vec::new();
        for used in seen.scripts.values() {
            for (key, body) in used.text.and_then(|text| self.by_text.get(&text)).into_iter().flatten() {
                let Some(edit) = self.pruned.get(key).filter(|edit| edit.body == *body) else { continue };
                let coverage = coverage_of(used, &scripts.ran[key].reading.source(*body, &self.store)?);
                let cuts = self.store.unshelve(edit.cuts);
                let back = original_spans(&cuts);
                let [ran, active] = [coverage.ran, coverage.active].map(|spans| spans.into_iter().map(&back).collect());
                let coverage = Coverage { ran, active, ..Coverage::default() };
                let called = called_cuts(&self.store.unshelve(self.outlines[key]), &cuts, &coverage.ran);
                traces.push((*key, coverage, called));
            }
        }
        Ok(traces)
    }
}
