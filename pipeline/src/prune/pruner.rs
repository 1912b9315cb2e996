//! Cuts each distinct script, and cuts it again when its coverage has grown. What has stayed once
//! stays for good, so a page that has passed its check is not put at risk by a later round.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::io;

use itertools::Itertools;
use leanwarc_archive::{Blob, Digest, Saved, Store, fingerprint};
use leanwarc_crawler::Observation;
use leanwarc_js_prune::{
    Coverage, Kept, Margin, Outline, Reasons, Refusal, Script, apply, called_cuts, choose, cut,
    marks, original_spans, split,
};
use rayon::prelude::*;

use crate::context::progress::Progress;
use crate::pages::results::{ScriptKey, Trace};
use crate::prune::edits::{Edit, Edits};
use crate::prune::outlines::Outlines;
use crate::prune::scripts::{Scripts, coverage_of};
use crate::state::explanations::Explanation;

/// So many pages' choices are in memory at once.
const GROUPS_AT_ONCE: usize = 64;

pub(crate) struct Pruner {
    parsing: Outlines,
    store: Store,
    outlines: HashMap<ScriptKey, Saved<Outline>>,
    /// The fingerprints of the groups that have been chosen for.
    chosen: HashSet<u64>,
    pub kept: BTreeMap<ScriptKey, Saved<Kept>>,
    reasons: HashMap<ScriptKey, Saved<Reasons>>,
    /// The scripts that keep more than when they were last cut.
    outdated: BTreeSet<ScriptKey>,
    pub pruned: BTreeMap<ScriptKey, Edit>,
    by_text: HashMap<Digest, BTreeSet<(ScriptKey, Blob)>>,
}

impl Pruner {
    pub fn new(parsing: Outlines, store: &Store) -> Self {
        Self {
            parsing,
            store: store.clone(),
            outlines: HashMap::new(),
            chosen: HashSet::new(),
            kept: BTreeMap::new(),
            reasons: HashMap::new(),
            outdated: BTreeSet::new(),
            pruned: BTreeMap::new(),
            by_text: HashMap::new(),
        }
    }

    /// Adds to what a script keeps.
    pub fn keep(&mut self, key: ScriptKey, mut kept: Kept) -> io::Result<()> {
        let before = self
            .kept
            .get(&key)
            .map(|before| self.store.load(*before))
            .transpose()?;
        if let Some(before) = &before {
            kept.unite(before);
        }

        if before.as_ref() != Some(&kept) {
            self.kept.insert(key, self.store.save(&kept)?);
            self.outdated.insert(key);
        }
        Ok(())
    }

    /// Brings the cuts up to date. Each of `groups` is the scripts of a page, which may name each
    /// other.
    pub fn prune(
        &mut self,
        scripts: &mut Scripts,
        groups: &[(&[ScriptKey], Margin)],
        progress: &dyn Progress,
    ) -> io::Result<()> {
        // Parsing and choosing are most of the work, and a page that stays whole needs neither.
        let mut groups = Vec::from(groups);
        groups.retain(|(keys, _)| keys.iter().any(|key| scripts.may_cut(*key)));
        let cuttable = scripts.ran.keys().filter(|key| scripts.may_cut(**key));
        let needed = groups.iter().flat_map(|(keys, _)| *keys).chain(cuttable);
        self.parse(scripts, needed.copied().collect(), progress)?;
        self.choose(scripts, &groups)?;

        let is_cut = |key: &ScriptKey| scripts.may_cut(*key);
        let outdated = std::mem::take(&mut self.outdated);
        self.pruned
            .retain(|key, _| is_cut(key) && !outdated.contains(key));
        let due = Vec::from_iter(outdated.into_iter().filter(is_cut));
        progress.stage("Pruning", due.len(), "scripts");
        let results = due
            .into_par_iter()
            .map(|key| Ok((key, self.cut(key, scripts)?)))
            .inspect(|_| progress.step());
        for (key, result) in results.collect::<io::Result<Vec<_>>>()? {
            match result {
                Ok(None) => {}
                Ok(Some((edit, text))) => {
                    self.by_text
                        .entry(text)
                        .or_default()
                        .insert((key, edit.body));
                    self.pruned.insert(key, edit);
                }
                Err(refusal) => scripts.keep_whole(key.body, refusal.to_string()),
            }
        }
        Ok(())
    }

    fn parse(
        &mut self,
        scripts: &mut Scripts,
        keys: BTreeSet<ScriptKey>,
        progress: &dyn Progress,
    ) -> io::Result<()> {
        let all = keys.iter().map(|key| (key, &scripts.ran[key]));
        let unparsed = Vec::from_iter(all.filter(|(key, _)| !self.outlines.contains_key(key)));
        progress.stage("Parsing", unparsed.len(), "scripts");
        let parsed = unparsed
            .into_par_iter()
            .map(|(key, ran)| Ok((*key, self.parsing.of(key.body, &ran.decoding)?)))
            .inspect(|_| progress.step());
        for (key, parsed) in parsed.collect::<io::Result<Vec<_>>>()? {
            let outline = match parsed {
                Ok(outline) => outline,
                Err(refusal) => {
                    scripts.keep_whole(key.body, refusal.to_string());
                    self.store.save(&Outline::default())?
                }
            };
            self.outlines.insert(key, outline);
        }
        Ok(())
    }

    /// Chooses what stays, for each group that is new or whose coverage has grown.
    fn choose(
        &mut self,
        scripts: &mut Scripts,
        groups: &[(&[ScriptKey], Margin)],
    ) -> io::Result<()> {
        let grown = std::mem::take(&mut scripts.grown);
        let mut due = Vec::new();
        for group in groups.iter().unique() {
            let is_new = self.chosen.insert(fingerprint(group));
            if is_new || group.0.iter().any(|key| grown.contains(key)) {
                due.push(group);
            }
        }
        for batch in due.chunks(GROUPS_AT_ONCE) {
            let choices = batch.par_iter().map(|(keys, margin)| {
                let load = |key| {
                    Ok((
                        self.store.load(self.outlines[key])?,
                        self.store.load(scripts.ran[key].coverage)?,
                    ))
                };
                let loaded = keys.iter().map(load).collect::<io::Result<Vec<_>>>()?;
                let views = keys
                    .iter()
                    .zip(&loaded)
                    .map(|(key, (outline, coverage))| Script {
                        url: &scripts.ran[key].url,
                        outline,
                        coverage,
                        is_explored: !scripts.of_other_routes.contains(key),
                    });
                let views: Vec<_> = views.collect();
                Ok(keys.iter().copied().zip(choose(&views, margin)))
            });
            for (key, choice) in choices
                .collect::<io::Result<Vec<_>>>()?
                .into_iter()
                .flatten()
            {
                match choice {
                    Ok(choice) => {
                        let mut reasons = self.reasons_of(key)?;
                        reasons.extend(choice.reasons);
                        self.reasons.insert(key, self.store.save(&reasons)?);
                        self.keep(key, choice.kept)?;
                    }
                    Err(refusal) => scripts.keep_whole(key.body, refusal.to_string()),
                }
            }
        }
        Ok(())
    }

    fn reasons_of(&self, key: ScriptKey) -> io::Result<Reasons> {
        match self.reasons.get(&key) {
            Some(saved) => self.store.load(*saved),
            None => Ok(Reasons::default()),
        }
    }

    pub fn explanations(&self, scripts: &Scripts) -> impl Iterator<Item = io::Result<Explanation>> {
        self.pruned.iter().map(|(key, edit)| {
            let ran = &scripts.ran[key];

            let cuts = self.store.load(edit.cuts)?;
            let (split, margin) = split(
                &self.store.load(self.outlines[key])?,
                &self.store.load(ran.coverage)?,
                key.body.len as usize,
                &self.reasons_of(*key)?,
                &cuts,
            );
            Ok(Explanation {
                url: ran.url.clone(),
                digest: key.body.digest.to_string(),
                inline: key.inline,
                split,
                margin,
            })
        })
    }

    /// The cuts of a script if it has any, and the digest of the text that they leave.
    fn cut(
        &self,
        key: ScriptKey,
        scripts: &Scripts,
    ) -> io::Result<Result<Option<(Edit, Digest)>, Refusal>> {
        let store = &self.store;
        let decoding = &scripts.ran[&key].decoding;
        let source = decoding.source(key.body, store)?;
        let outline = store.load(self.outlines[&key])?;
        let cuts = match cut(
            &source,
            &outline,
            &store.load(self.kept[&key])?,
            &self.parsing.parser,
        ) {
            Ok(cuts) if !cuts.is_empty() => cuts,
            outcome => return Ok(outcome.map(|_| None)),
        };
        let of_code = cuts.iter().filter(|cut| !outline.is_layout(cut)).count();
        let edit = Edit::new(source.bytes(), cuts, of_code, store)?;
        Ok(Ok(Some((
            edit,
            Digest::of(decoding.source(edit.body, store)?.text().as_bytes()),
        ))))
    }

    /// A script with cuts as it would be with its comments and its white space.
    pub fn with_layout(&self, key: ScriptKey, edit: &Edit) -> io::Result<Blob> {
        let outline = self.store.load(self.outlines[&key])?;
        let mut cuts = self.store.load(edit.cuts)?;
        cuts.retain(|cut| !outline.is_layout(cut));
        self.store.put(&apply(&self.store.get(key.body)?, &cuts))
    }

    /// The cuts in each body: in script files, and in the inline scripts of documents.
    pub fn edits(&self, scripts: &Scripts) -> io::Result<Edits> {
        Edits::new(&self.pruned, scripts, &self.store)
    }

    /// In place of the cuts, a [mark](marks) on each function of the scripts that have any. Also
    /// gives those scripts, by the numbers that their marks have.
    pub fn marked(&self, scripts: &Scripts) -> io::Result<(Edits, Vec<ScriptKey>)> {
        let keys: Vec<_> = self.pruned.keys().copied().collect();
        let mut by_script = BTreeMap::new();
        for (number, key) in keys.iter().enumerate() {
            let marks = marks(&self.store.load(self.outlines[key])?, number);
            let edit = Edit::new(&self.store.get(key.body)?, marks, 0, &self.store)?;
            by_script.insert(*key, edit);
        }
        Ok((Edits::new(&by_script, scripts, &self.store)?, keys))
    }

    /// Adds to the `coverage` of a script's original the removed bodies that it has called.
    pub fn trace_of(&self, script: ScriptKey, coverage: Coverage) -> io::Result<Trace> {
        let cuts = match self.pruned.get(&script) {
            Some(edit) => self.store.load(edit.cuts)?,
            None => Vec::new(),
        };
        let outline = self.store.load(self.outlines[&script])?;
        Ok(Trace {
            script,
            called: called_cuts(&outline, &cuts, &coverage.ran),
            coverage,
        })
    }

    /// What ran in the pruned scripts of a visit, in the offsets of their originals, with the
    /// removed bodies that were called.
    pub fn trace(&self, seen: &Observation, scripts: &Scripts) -> io::Result<Vec<Trace>> {
        let mut traces = Vec::new();
        for used in seen.scripts.values() {
            for (key, body) in used
                .text
                .and_then(|text| self.by_text.get(&text))
                .into_iter()
                .flatten()
            {
                let Some(edit) = self.pruned.get(key).filter(|edit| edit.body == *body) else {
                    continue;
                };
                let coverage =
                    coverage_of(used, &scripts.ran[key].decoding.source(*body, &self.store)?);
                let cuts = self.store.load(edit.cuts)?;
                let back = original_spans(&cuts);
                let [ran, active] = [coverage.ran, coverage.active]
                    .map(|spans| spans.into_iter().map(&back).collect());
                let coverage = Coverage {
                    ran,
                    active,
                    ..Coverage::default()
                };
                traces.push(self.trace_of(*key, coverage)?);
            }
        }
        Ok(traces)
    }
}
