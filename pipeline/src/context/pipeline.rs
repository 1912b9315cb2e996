//! The entry to all commands, with the settings that [`Options`](crate::Options) has no field for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use leanwarc_archive::{Mirror, Store};
use leanwarc_crawler::{Effort, Entry, Page, PageActions};
use regex::Regex;
use url::Url;

use crate::context::labels::Labels;

/// Runs commands. Each of its methods is one, and they keep to the settings that it was given.
#[derive(Clone, Debug, Default)]
pub struct Pipeline {
    max_unpacked: Option<u64>,
    mirrors: Vec<Mirror>,
    effort: Effort,
    known_functions: Option<PathBuf>,
    pywb: Option<PathBuf>,
    pub(crate) shares_collection: bool,
    pub(crate) is_per_file: bool,
    pub(crate) keep_whole: Vec<Regex>,
    pub(crate) dedupe_indexes: Vec<PathBuf>,
    pub(crate) labels: Labels,
    /// For an estimate: the pages to reduce, as if the others of the inputs needed nothing.
    pub(crate) sample: Option<HashSet<Page>>,
    pub(crate) actions: PageActions,
    pub(crate) compares_levels: bool,
    pub(crate) second_try: Option<Arc<SecondTry>>,
}

/// What a crawl starts from that tries the failed pages of a finished one again.
#[derive(Debug)]
pub(crate) struct SecondTry {
    /// The pages to try, as the first crawl had reached them.
    pub failed: Vec<Entry>,
    /// Those that the user has added to its list.
    pub added: Vec<Url>,
    /// Its other pages, which are not visited again.
    pub done: Vec<Url>,
}

impl Pipeline {
    /// Sets how many bytes an input may unpack to, beyond 200 times its size. By default that is 1
    /// GiB.
    #[must_use]
    pub fn with_max_unpacked(self, bytes: u64) -> Self {
        Self {
            max_unpacked: Some(bytes),
            ..self
        }
    }

    /// Sets the mirrored sites that a run on archives, and a conversion, read beside their files.
    #[must_use]
    pub fn with_mirrors(self, mirrors: Vec<Mirror>) -> Self {
        Self { mirrors, ..self }
    }

    /// Sets the budget for exploring and verifying a page.
    #[must_use]
    pub fn with_effort(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    /// Sets a file that tells which functions of libraries earlier runs have needed. A run that
    /// prunes keeps those, and adds what it finds. The file is created if it is absent.
    #[must_use]
    pub fn with_known_functions(self, file: PathBuf) -> Self {
        Self {
            known_functions: Some(file),
            ..self
        }
    }

    /// Sets pywb's `wayback` program. A run that prunes and verifies then also uses each page in
    /// that, and keeps the functions that run there.
    #[must_use]
    pub fn with_pywb(self, program: PathBuf) -> Self {
        Self {
            pywb: Some(program),
            ..self
        }
    }

    /// Sets whether pruned scripts are stored under marked URLs, which only the pages of their own
    /// run ask for. The archive can then share a collection with other captures.
    #[must_use]
    pub fn with_shared_collection(self, shares_collection: bool) -> Self {
        Self {
            shares_collection,
            ..self
        }
    }

    /// Sets whether a run on archive files writes one WARC for each, and a remainder from which
    /// those files can be made again.
    #[must_use]
    pub fn with_per_file(self, is_per_file: bool) -> Self {
        Self {
            is_per_file,
            ..self
        }
    }

    /// Sets patterns for the URLs of scripts and of pages that are not filtered, pruned or pinned.
    /// For a page, that goes for all that it loads.
    #[must_use]
    pub fn with_keep_whole(self, keep_whole: Vec<Regex>) -> Self {
        Self { keep_whole, ..self }
    }

    /// Sets the CDX or CDXJ indexes of a collection. A body that it holds becomes a revisit.
    #[must_use]
    pub fn with_dedupe_indexes(self, dedupe_indexes: Vec<PathBuf>) -> Self {
        Self {
            dedupe_indexes,
            ..self
        }
    }

    /// Sets the names and the descriptions of the files that a run writes.
    #[must_use]
    pub fn with_labels(self, labels: Labels) -> Self {
        Self { labels, ..self }
    }

    /// Sets what a live crawl does on each page, beside loading and scrolling it.
    #[must_use]
    pub fn with_actions(self, actions: PageActions) -> Self {
        Self { actions, ..self }
    }

    /// Sets whether an evaluation also has an arm for each other level of pruning, and one that
    /// fires each handler once.
    #[must_use]
    pub fn with_all_levels(self, compares_levels: bool) -> Self {
        Self {
            compares_levels,
            ..self
        }
    }

    pub(crate) fn keeps_whole(&self, url: &Url) -> bool {
        let mut patterns = self.keep_whole.iter();
        patterns.any(|pattern| pattern.is_match(url.as_str()))
    }

    pub(crate) fn pywb(&self) -> Option<&Path> {
        self.pywb.as_deref()
    }

    pub(crate) fn effort(&self) -> Effort {
        self.effort
    }

    pub(crate) fn known_functions(&self) -> Option<&Path> {
        self.known_functions.as_deref()
    }

    pub(crate) fn mirrors(&self) -> &[Mirror] {
        &self.mirrors
    }

    /// Gives `store` these limits.
    pub fn limit(&self, store: Store) -> Store {
        match self.max_unpacked {
            Some(bytes) => store.with_max_unpacked(bytes),
            None => store,
        }
    }
}
