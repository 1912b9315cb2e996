//! What exploring a page could gain, worked out from its first visit.

use std::collections::{BTreeSet, HashMap};
use std::io;

use leanwarc_archive::{Blob, gzip_len};
use leanwarc_crawler::Origin;
use leanwarc_js_prune::most_removable;
use rayon::prelude::*;

use crate::markers::unmarkable::find_unmarkable;
use crate::pages::results::ScriptKey;
use crate::pages::table::PageTable;
use crate::prune::outlines::Outlines;
use crate::prune::scripts::Scripts;

/// A page with less to lose saves about what the provenance of its altered records would cost.
const NEXT_TO_NONE: u64 = 500;
/// The pages that are passed over have at most one part in so many of what is at stake in the run.
const PARTS: u64 = 100;

/// What each page of a run could gain.
pub(crate) struct Stakes {
    /// About how many compressed bytes each script could lose at most.
    by_script: HashMap<ScriptKey, u64>,
    /// The scripts that each page has run in its first visit.
    used: Vec<BTreeSet<ScriptKey>>,
}

impl Stakes {
    /// What the page at a place could lose.
    pub fn of_page(&self, at: usize) -> u64 {
        self.used[at]
            .iter()
            .filter_map(|key| self.by_script.get(key))
            .sum()
    }

    /// Takes out the scripts of a page, which will stay whole. Gives the places of the pages that have
    /// next to nothing left to gain for that reason.
    pub fn write_off(&mut self, at: usize) -> Vec<usize> {
        let is_worth = |stakes: &Self, at: &usize| stakes.of_page(*at) >= NEXT_TO_NONE;
        if self.of_page(at) == 0 {
            return Vec::new();
        }
        let mut others = Vec::from_iter((0..self.used.len()).filter(|at| is_worth(self, at)));
        self.by_script.retain(|key, _| !self.used[at].contains(key));
        others.retain(|at| !is_worth(self, at));
        others
    }
}

pub(crate) fn stakes_of(
    pages: &PageTable,
    origin: &Origin,
    outlines: &Outlines,
    marks_urls: bool,
) -> io::Result<Stakes> {
    let store = &origin.store;
    let mut scripts = Scripts::default();
    let mut used = Vec::new();
    for row in pages.rows() {
        let first = row.first_seen(store)?.unwrap_or_default();
        used.push(scripts.add(&first, origin)?);
    }
    if marks_urls {
        for (body, reason) in find_unmarkable(pages, origin)? {
            scripts.keep_whole(body, reason);
        }
    }
    let cuttable = scripts
        .ran
        .par_iter()
        .filter(|(key, _)| scripts.may_cut(**key));
    let stakes = cuttable.map(|(key, ran)| {
        let body: Blob = key.body;
        let Ok(outline) = outlines.of(body, &ran.decoding)? else {
            return Ok((*key, 0));
        };
        let removable = most_removable(&store.load(outline)?, &store.load(ran.coverage)?);
        Ok((*key, gzip_len(body, store)? * removable / body.len.max(1)))
    });
    let by_script = stakes.collect::<io::Result<_>>()?;
    Ok(Stakes { by_script, used })
}

/// The places of the pages whose `stakes` are not worth exploring for. In a run of nothing but
/// small pages there are none.
pub(crate) fn negligible(stakes: &[u64]) -> Vec<usize> {
    let mut small: Vec<_> = (0..stakes.len())
        .filter(|at| stakes[*at] < NEXT_TO_NONE)
        .collect();
    small.sort_by_key(|at| stakes[*at]);
    let allowed = stakes.iter().sum::<u64>() / PARTS;
    let mut lost = 0;
    small.retain(|at| {
        lost += stakes[*at];
        allowed >= NEXT_TO_NONE && lost <= allowed
    });
    small
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_small_beside_the_rest_of_the_run_is_passed_over() {
        for (stakes, expect) in [
            (&[0, 300][..], &[][..]),
            (&[300, 90_000, 0, 500], &[2, 0]),
            (&[400, 60_000, 300], &[2]),
        ] {
            assert_eq!(negligible(stakes), expect, "{stakes:?}");
        }
    }
}
