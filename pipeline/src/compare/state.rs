//! What a page has shown and done in a visit, or in all of several.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use leanwarc_crawler::{Observation, View};
use leanwarc_determinism::without_markers;
use leanwarc_js_prune::PRUNED_MESSAGE;
use regex::Regex;
use url::{Position, Url};

/// The line and the column after a URL in a stack trace, which any cut or insertion moves.
static STACK_PLACE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(://\S+?):\d+:\d+").expect("it is valid"));

#[derive(Clone, Default)]
pub(crate) struct PageState {
    /// Where it has called a removed function, as the console has it.
    pub removed_call: Option<String>,
    /// Its uncaught errors.
    pub errors: BTreeSet<String>,
    /// Its requests that got no answer, or were blocked.
    pub failed: BTreeSet<Url>,
    /// What it showed after its load, and after each input.
    pub moments: Vec<Moment>,
    /// The places of its frames that show images.
    pub pictured: BTreeSet<String>,
}

#[derive(Clone, Default)]
pub(crate) struct Moment {
    pub lines: Vec<String>,
    /// Whether those are all its lines, in their order. Otherwise it may have more.
    pub is_complete: bool,
    /// A hash of its layout, if that is known and the same in every visit.
    pub layout: Option<i64>,
}

impl Moment {
    /// One that has at least these lines.
    pub fn showing(lines: impl IntoIterator<Item = String>) -> Self {
        Self {
            lines: lines.into_iter().collect(),
            ..Self::default()
        }
    }
}

/// A URL without its query, which often holds the time or a count.
pub(crate) fn place(url: &Url) -> &str {
    &url[..Position::AfterPath]
}

impl PageState {
    pub fn new(seen: &Observation, views: &[View]) -> Self {
        let mut warnings = seen.warnings.iter();
        let call = warnings.find_map(|warning| warning.strip_prefix(PRUNED_MESSAGE));
        let moment = |view: &View| {
            let lines = Vec::from_iter(
                view.lines
                    .iter()
                    .map(|line| STACK_PLACE.replace_all(line, "$1").into()),
            );
            Moment {
                layout: (lines == view.lines).then_some(view.layout),
                lines,
                is_complete: true,
            }
        };
        Self {
            removed_call: call.map(without_markers),
            errors: seen.errors.clone(),
            failed: seen
                .missing
                .keys()
                .chain(seen.blocked.keys())
                .filter_map(|url| without_markers(url.as_str()).parse().ok())
                .collect(),
            moments: views.iter().map(moment).collect(),
            pictured: BTreeSet::new(),
        }
    }

    /// Takes in another visit of the same page. Only what both agree on then has to hold, so a clock
    /// or a carousel is no difference.
    pub fn allow_for(&mut self, repeat: Self) {
        self.errors.extend(repeat.errors);
        self.failed.extend(repeat.failed);
        self.pictured
            .retain(|place| repeat.pictured.contains(place));
        let mut others = repeat.moments.into_iter();
        for (own, other) in self.moments.iter_mut().zip(&mut others) {
            own.is_complete &= other.is_complete && own.lines == other.lines;
            own.layout = own
                .layout
                .filter(|_| own.is_complete && own.layout == other.layout);
            let shown: HashSet<_> = other.lines.iter().collect();
            own.lines.retain(|line| shown.contains(line));
        }
        self.moments.extend(others);
    }
}
