//! Merges what the pages of a run have done with their scripts, and keeps the cuts up to date with that.

use std::collections::{BTreeSet, HashSet};
use std::io;

use leanwarc_archive::Store;
use leanwarc_crawler::Origin;
use leanwarc_js_prune::Parser;

use crate::Level;
use crate::held::Holdings;
use crate::pages::PageRun;
use crate::pruning::Pruner;
use crate::scripts::{ScriptKey, Scripts};

/// The scripts of a run, and their cuts.
pub(crate) struct Reduction {
    pub scripts: Scripts,
    pub pruner: Pruner,
    level: Level,
    /// The scripts that ran on each page, in order.
    pub used: Vec<Vec<ScriptKey>>,
    /// How many of each page's observations have been merged.
    merged: Vec<usize>,
}

impl Reduction {
    pub fn new(level: Level, parser: Parser, pages: usize, store: &Store) -> Self {
        let pruner = Pruner::new(parser, store, level == Level::Safe);
        Self { scripts: Scripts::default(), pruner, level, used: vec![Vec::new(); pages], merged: vec![0; pages] }
    }

    /// Merges what is new, and cuts.
    pub fn update(&mut self, pages: &[PageRun], unobserved: &[PageRun], origin: &Origin) -> io::Result<()> {
        let explored: Option<HashSet<_>> =
            self.merged.iter().any(|count| *count > 0).then(|| self.scripts.ran.keys().copied().collect());
        for (at, run) in pages.iter().enumerate() {
            let mut keys = BTreeSet::from_iter(std::mem::take(&mut self.used[at]));
            for seen in &run.seen[std::mem::replace(&mut self.merged[at], run.seen.len())..] {
                keys.extend(self.scripts.add(&origin.store.unshelve(*seen), origin)?);
            }
            self.used[at] = keys.into_iter().collect();
        }
        for key in self.used.iter().flatten().filter(|key| explored.as_ref().is_some_and(|keys| !keys.contains(key))) {
            self.scripts.keep_whole(key.body, "only a check loaded it, so it was never explored");
        }
        let in_full = pages.iter().zip(&self.used).filter(|(run, _)| run.is_explored_in_full());
        let in_full: BTreeSet<_> = in_full.flat_map(|(_, keys)| keys).collect();
        for key in self.used.iter().flatten().filter(|key| key.is_worth_cutting() && !in_full.contains(key)) {
            self.scripts.keep_whole(key.body, "no page that runs it was explored in full");
        }
        let holdings = Holdings::new(origin, pages);
        for run in pages.iter().filter(|run| run.holds_back).chain(unobserved) {
            for id in holdings.of(run)? {
                let reason = format!("{} may use it, and that page was not fully observed", run.page.url);
                self.scripts.keep_whole(origin.recording.get(id).payload, reason);
            }
        }
        let mut groups = Vec::new();
        for (run, keys) in pages.iter().zip(&self.used) {
            let cut_short = run.explored.filter(|explored| explored.cut_short);
            groups.push((
                &keys[..],
                cut_short.map_or(self.level.margin(), |explored| self.level.wide_margin(explored.actions)),
            ));
        }
        self.pruner.prune(&mut self.scripts, &groups)
    }
}
