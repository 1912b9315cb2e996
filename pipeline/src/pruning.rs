//! Cuts each distinct script, and cuts it again when its coverage has grown. What has stayed once
//! stays for good, so a page that has passed its check is not put at risk by a later round.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;

use leanwarc_archive::{Blob, Digest, Store};
use leanwarc_crawler::{Markup, Observation};
use leanwarc_js_prune::{
    ByteOffset, Coverage, Cut, Kept, Margin, Outline, Parser, Refusal, Source, Span, apply, called_cuts, cut,
    original_offset, select,
};
use rayon::prelude::*;

use crate::scripts::{ScriptKey, Scripts, coverage_of};

/// A script with cuts in it.
pub(crate) struct Pruned {
    pub cuts: Vec<Cut>,
    pub body: Blob,
    source: Source,
    text: Digest,
}

pub(crate) struct Pruner {
    parser: Parser,
    outlines: HashMap<ScriptKey, Outline>,
    kept: HashMap<ScriptKey, Kept>,
    pub pruned: BTreeMap<ScriptKey, Pruned>,
}

impl Pruner {
    pub fn new(parser: Parser) -> Self {
        Self { parser, outlines: HashMap::new(), kept: HashMap::new(), pruned: BTreeMap::new() }
    }

    /// Brings the cuts up to date. Each of `groups` is the scripts of a page, which may name each other.
    pub fn prune(
        &mut self,
        scripts: &mut Scripts,
        groups: &[(&BTreeSet<ScriptKey>, Margin)],
        store: &Store,
    ) -> io::Result<()> {
        let unparsed = scripts.ran.par_iter().filter(|(key, _)| !self.outlines.contains_key(key));
        let parsed: Vec<_> =
            unparsed.map(|(key, script)| (*key, self.parser.outline(&script.source, script.goal))).collect();
        let mut refusals = Vec::new();
        for (key, outline) in parsed {
            refusals.extend(outline.as_ref().err().map(|refusal| (key, refusal.clone())));
            self.outlines.insert(key, outline.unwrap_or_default());
        }
        let refuse = |scripts: &mut Scripts, refusals: Vec<(ScriptKey, Refusal)>| {
            refusals.into_iter().for_each(|(key, refusal)| scripts.keep_whole(key.body, refusal.to_string()));
        };
        refuse(scripts, refusals);
        let (grown, refusals) = self.choose(scripts, groups);
        refuse(scripts, refusals);

        let is_cut = |key: &ScriptKey| !scripts.whole.contains_key(&key.body) && key.is_worth_cutting();
        self.pruned.retain(|key, _| is_cut(key) && !grown.contains(key));
        let results = grown
            .par_iter()
            .filter(|key| is_cut(key))
            .map(|key| (*key, cut(&scripts.ran[key].source, &self.outlines[key], &self.kept[key], &self.parser)));
        for (key, result) in results.collect::<Vec<_>>() {
            match result {
                Ok(cuts) if cuts.is_empty() => {}
                Ok(cuts) => {
                    let original = &scripts.ran[&key].source;
                    let source = original.with_bytes(apply(original.bytes(), &cuts));
                    let (body, text) = (store.put(source.bytes())?, Digest::of(source.text().as_bytes()));
                    self.pruned.insert(key, Pruned { cuts, body, source, text });
                }
                Err(refusal) => scripts.keep_whole(key.body, refusal.to_string()),
            }
        }
        Ok(())
    }

    /// Adds to what each script keeps, and gives the scripts for which that has changed.
    fn choose(
        &mut self,
        scripts: &Scripts,
        groups: &[(&BTreeSet<ScriptKey>, Margin)],
    ) -> (BTreeSet<ScriptKey>, Vec<(ScriptKey, Refusal)>) {
        let choices = groups.par_iter().flat_map_iter(|(keys, margin)| {
            let view =
                |key| leanwarc_js_prune::Script { outline: &self.outlines[key], coverage: &scripts.ran[key].coverage };
            keys.iter().copied().zip(select(&keys.iter().map(view).collect::<Vec<_>>(), *margin))
        });
        let (mut grown, mut refusals) = (BTreeSet::new(), Vec::new());
        for (key, choice) in choices.collect::<Vec<_>>() {
            match choice {
                Ok(mut kept) => {
                    self.kept.get(&key).into_iter().for_each(|before| kept.unite(before));
                    grown.extend((self.kept.get(&key) != Some(&kept)).then_some(key));
                    self.kept.insert(key, kept);
                }
                Err(refusal) => refusals.push((key, refusal)),
            }
        }
        (grown, refusals)
    }

    /// The cuts in each body: in script files, and in the inline scripts of documents.
    pub fn edits(&self, scripts: &Scripts, store: &Store) -> io::Result<HashMap<Blob, Vec<Cut>>> {
        let files = self.pruned.iter().filter(|(key, _)| !key.inline);
        let mut edits: HashMap<_, _> = files.map(|(key, pruned)| (key.body, pruned.cuts.clone())).collect();
        for (document, inline) in scripts.documents.iter().filter(|(document, _)| !scripts.whole.contains_key(document))
        {
            let cuts = inline.iter().filter_map(|(range, key)| Some((range.start, self.pruned.get(key)?)));
            let cuts = cuts.flat_map(|(start, pruned)| {
                let moved = move |span: Span| Span::of(start + span.range().start..start + span.range().end);
                pruned.cuts.iter().map(move |cut| Cut { span: moved(cut.span), stub: cut.stub.clone() })
            });
            let cuts: Vec<_> = cuts.collect();
            if cuts.is_empty() {
                continue;
            }
            // A cut may remove a `<!--` or a `<script` by which the HTML parser finds the script's end.
            let html = apply(&store.get(*document)?, &cuts);
            let found = Markup::scan(&html).inline_scripts.into_iter().map(|range| Blob::of(&html[range]));
            if found.eq(inline.iter().map(|(_, key)| self.pruned.get(key).map_or(key.body, |pruned| pruned.body))) {
                edits.insert(*document, cuts);
            }
        }
        Ok(edits)
    }

    /// What ran in the pruned scripts of a visit, in the offsets of their originals, with the
    /// removed bodies that were called.
    pub fn trace(&self, seen: &Observation) -> Vec<(ScriptKey, Coverage, Vec<Span>)> {
        let by_text: HashMap<_, _> = seen.scripts.values().filter_map(|used| Some((used.text?, used))).collect();
        let traces = self.pruned.iter().filter_map(|(key, pruned)| {
            let coverage = coverage_of(by_text.get(&pruned.text)?, &pruned.source);
            let back = |offset: ByteOffset| original_offset(&pruned.cuts, offset);
            let moved = |spans: BTreeSet<Span>| {
                spans.into_iter().map(|span| Span { start: back(span.start), end: back(span.end) }).collect()
            };
            let coverage = Coverage { ran: moved(coverage.ran), active: moved(coverage.active), ..Coverage::default() };
            let called = called_cuts(&self.outlines[key], &pruned.cuts, &coverage.ran);
            Some((*key, coverage, called))
        });
        traces.collect()
    }
}

/// Each edited body by its original.
pub(crate) fn edited_bodies(edits: &HashMap<Blob, Vec<Cut>>, store: &Store) -> io::Result<HashMap<Blob, Blob>> {
    edits.par_iter().map(|(body, cuts)| Ok((*body, store.put(&apply(&store.get(*body)?, cuts))?))).collect()
}
