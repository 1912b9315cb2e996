//! The owner of the coverage, the verdict and the stored body of each distinct script.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io;

use leanwarc_archive::{Blob, Store};
use leanwarc_crawler::{Observation, Origin, RecordId};
use leanwarc_determinism::canonical;
use leanwarc_js_prune::{Coverage, Kept};

use crate::context::config::Level;
use crate::context::progress::Progress;
use crate::context::run_context::RunContext;
use crate::pages::held::Holdings;
use crate::pages::results::{Decoding, ScriptKey, Trace};
use crate::pages::row::PageRow;
use crate::pages::table::PageTable;
use crate::pages::unseen::hold_back_unseen;
use crate::prune::edits::{Edit, Edits};
use crate::prune::margins::margin_for;
use crate::prune::outlines::Outlines;
use crate::prune::pruner::Pruner;
use crate::prune::scripts::Scripts;
use crate::prune::whole::keep_forbidden_whole;
use crate::state::explanations::Explanation;

/// A script that has cuts.
pub(crate) struct PrunedScript<'a> {
    pub key: ScriptKey,
    pub url: &'a str,
    pub edit: &'a Edit,
}

/// The scripts of a run. It merges what pages have done with them, and keeps their cuts up to date
/// with that.
pub(crate) struct ScriptTable {
    store: Store,
    level: Level,
    scripts: Scripts,
    pruner: Pruner,
    /// The scripts that ran on each page, in order.
    used: Vec<Vec<ScriptKey>>,
    /// How many of each page's observations have been merged.
    merged: Vec<usize>,
}

impl ScriptTable {
    /// The scripts of `pages`, before anything is cut. One whose record `is_written` already stays whole.
    pub fn new(
        level: Level,
        outlines: Outlines,
        pages: &mut PageTable,
        run: &RunContext,
        is_written: impl Fn(RecordId) -> bool,
    ) -> io::Result<Self> {
        hold_back_unseen(pages, run.origin())?;
        if level != Level::Max {
            pages.hold_back_unfinished();
        }
        let mut scripts = Scripts::default();
        keep_forbidden_whole(&mut scripts, pages, run, is_written)?;
        let store = run.store();
        let count = pages.rows().len();
        let mut table = Self {
            store: store.clone(),
            level,
            scripts,
            pruner: Pruner::new(outlines, store),
            used: vec![Vec::new(); count],
            merged: vec![0; count],
        };
        table.merge(pages, 1, run.origin())?;
        table.scripts.end_first_visits(store)?;
        table.merge(pages, usize::MAX, run.origin())?;
        Ok(table)
    }

    /// Merges what is new in `pages`, and cuts.
    pub fn update(
        &mut self,
        pages: &PageTable,
        origin: &Origin,
        progress: &dyn Progress,
    ) -> io::Result<()> {
        let explored: HashSet<_> = self.scripts.ran.keys().copied().collect();
        self.merge(pages, usize::MAX, origin)?;
        let used = self.used.iter().flatten();
        for key in used.filter(|key| !explored.contains(key)) {
            self.scripts
                .keep_whole(key.body, "only a check loaded it, so it was never explored");
        }
        self.keep_unexplored_whole(pages, origin)?;
        self.scripts.keep_other_routes_whole();
        let mut groups = Vec::new();
        for (row, keys) in pages.rows().iter().zip(&self.used) {
            let bytes = keys.iter().map(|key| key.body.len).sum();
            let margin = margin_for(self.level, row, bytes);
            groups.push((keys.as_slice(), margin));
        }
        self.pruner.prune(&mut self.scripts, &groups, progress)
    }

    /// Merges what is new among the first `most` observations of each page.
    fn merge(&mut self, pages: &PageTable, most: usize, origin: &Origin) -> io::Result<()> {
        for (at, row) in pages.rows().iter().enumerate() {
            let mut keys = BTreeSet::from_iter(std::mem::take(&mut self.used[at]));
            let count = row.seen.len().min(most);
            for seen in &row.seen[self.merged[at]..count] {
                keys.extend(self.scripts.add(&self.store.load(*seen)?, origin)?);
            }
            self.merged[at] = count;
            self.used[at] = keys.into_iter().collect();
        }
        Ok(())
    }

    fn keep_unexplored_whole(&mut self, pages: &PageTable, origin: &Origin) -> io::Result<()> {
        let in_full = pages
            .rows()
            .iter()
            .zip(&self.used)
            .filter(|(row, _)| row.is_explored_in_full());
        let recalled = pages.rows().iter().flat_map(|row| &row.recalled);
        let in_full = in_full.flat_map(|(_, keys)| keys).map(|key| &key.body);
        let in_full: HashSet<_> = in_full
            .chain(recalled.flat_map(|earlier| &earlier.scripts))
            .collect();
        for key in self
            .used
            .iter()
            .flatten()
            .filter(|key| key.is_worth_cutting() && !in_full.contains(&key.body))
        {
            self.scripts
                .keep_whole(key.body, "no page that runs it was explored in full");
        }
        let reason_of = |row: &PageRow| {
            if row.holds_back || !row.is_passed_over {
                let url = row.url();
                format!("{url} may use it, and that page was not fully observed")
            } else {
                "a page that may run it has too little to lose to be worth exploring".into()
            }
        };
        let passed_over = pages.rows().iter().filter(|row| row.is_passed_over);
        let mut holdings = Holdings::new(origin, pages);
        for row in passed_over.chain(pages.holding_back()) {
            for id in holdings.of(row)? {
                let body = origin.recording.record(id)?.payload;
                self.scripts.keep_whole(body, reason_of(row));
            }
        }
        let rows = pages.rows().iter().zip(&self.used);
        for (row, keys) in rows.filter(|(row, _)| row.is_passed_over || row.holds_back) {
            for key in keys.iter().filter(|key| key.is_worth_cutting()) {
                self.scripts.keep_whole(key.body, reason_of(row));
            }
        }
        Ok(())
    }

    /// For a document, this goes for its inline scripts. It takes effect with the next
    /// [`update`](Self::update).
    pub fn keep_whole(&mut self, body: Blob, reason: impl Into<String>) {
        self.scripts.keep_whole(body, reason);
    }

    /// Adds what ran in a pruned script. It takes effect with the next [`update`](Self::update).
    pub fn add_coverage(&mut self, key: ScriptKey, coverage: &Coverage) -> io::Result<()> {
        self.scripts.unite(key, coverage, &self.store)
    }

    /// Keeps what another run or shard has `kept` of a script. If no page of this run has run it,
    /// `url` is where it lies.
    pub fn add_kept(
        &mut self,
        body: Blob,
        url: &str,
        decoding: Decoding,
        kept: Kept,
    ) -> io::Result<()> {
        if !self.has_run(ScriptKey {
            body,
            inline: decoding.inline,
        }) && let Ok(url) = url.parse()
        {
            self.scripts.code_urls.insert(canonical(&url));
        }
        let key = self.scripts.enter(body, url, decoding, &self.store)?;
        self.pruner.keep(key, kept)
    }

    pub fn has_run(&self, key: ScriptKey) -> bool {
        self.scripts.ran.contains_key(&key)
    }

    pub fn url_of(&self, key: ScriptKey) -> Option<&str> {
        self.scripts.ran.get(&key).map(|script| script.url.as_str())
    }

    pub fn is_cut(&self, key: ScriptKey) -> bool {
        self.pruner.pruned.contains_key(&key)
    }

    /// Why a script file stays whole, if it has to.
    pub fn why_whole(&self, body: Blob) -> Option<&str> {
        match self.scripts.whole.get(&body) {
            Some(reason) => Some(reason),
            None => (!self.has_run(ScriptKey {
                body,
                inline: false,
            }))
            .then_some("no page ran it"),
        }
    }

    /// The bodies that must not be cut, in order, each with the reason.
    pub fn whole(&self) -> BTreeMap<&Blob, &String> {
        self.scripts.whole.iter().collect()
    }

    /// What stays of each script that is worth cutting, in the order of their bodies.
    pub fn kept(&self) -> impl Iterator<Item = io::Result<(Blob, &Decoding, Kept)>> {
        let all = self
            .pruner
            .kept
            .iter()
            .filter(|(key, _)| key.is_worth_cutting());
        all.map(|(key, kept)| {
            Ok((
                key.body,
                &self.scripts.ran[key].decoding,
                self.store.load(*kept)?,
            ))
        })
    }

    /// The scripts that are stored with cuts. An inline script is not if all its documents stay whole.
    pub fn pruned(&self) -> impl Iterator<Item = PrunedScript<'_>> {
        let documents = self.scripts.documents.iter();
        let edited = documents.filter(|(document, _)| !self.scripts.whole.contains_key(document));
        let inline: HashSet<_> = edited
            .flat_map(|(_, inline)| inline)
            .map(|(_, key)| *key)
            .collect();
        let all = self.pruner.pruned.iter();
        all.filter(move |(key, _)| !key.inline || inline.contains(key))
            .map(|(key, edit)| PrunedScript {
                key: *key,
                url: &self.scripts.ran[key].url,
                edit,
            })
    }

    /// A pruned script as it would be with its comments and its white space.
    pub fn with_layout(&self, script: &PrunedScript) -> io::Result<Blob> {
        self.pruner.with_layout(script.key, script.edit)
    }

    /// What has become of each script that has cuts, and why.
    pub fn explanations(&self) -> impl Iterator<Item = io::Result<Explanation>> {
        self.pruner.explanations(&self.scripts)
    }

    /// The scripts that ran on each page.
    pub fn used_by_page(&self) -> &[Vec<ScriptKey>] {
        &self.used
    }

    /// The cuts in each body: in script files, and in the inline scripts of documents.
    pub fn edits(&self) -> io::Result<Edits> {
        self.pruner.edits(&self.scripts)
    }

    /// In place of the cuts, a mark on each function of the scripts that have any. Also gives those
    /// scripts, by the numbers that their marks have.
    pub fn marked(&self) -> io::Result<(Edits, Vec<ScriptKey>)> {
        self.pruner.marked(&self.scripts)
    }

    /// Adds to the `coverage` of a script's original the removed bodies that it has called.
    pub fn trace_of(&self, script: ScriptKey, coverage: Coverage) -> io::Result<Trace> {
        self.pruner.trace_of(script, coverage)
    }

    /// What ran in the pruned scripts of a visit.
    pub fn trace(&self, seen: &Observation) -> io::Result<Vec<Trace>> {
        self.pruner.trace(seen, &self.scripts)
    }
}
