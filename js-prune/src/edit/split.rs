//! Accounts for each byte of a pruned script.

use serde::{Deserialize, Serialize};

use crate::coverage::{Coverage, Span};
use crate::edit::cut::{Cut, stub_text};
use crate::parse::outline::Outline;
use crate::select::reasons::{Ground, Reason, Reasons};
use crate::select::usage::{marked, within};

/// What has become of the bytes of a script, uncompressed. They add up to its original size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Split {
    /// The functions that ran, and all outside functions.
    pub ran: u64,
    /// The margin on the ground [`Ground::Handler`].
    pub handlers: u64,
    /// That on [`Ground::Branch`].
    pub branches: u64,
    /// That on [`Ground::Callback`].
    pub callbacks: u64,
    /// The functions whose source a page has read.
    pub read: u64,
    /// Those that other sites, other shards or an earlier run need.
    pub elsewhere: u64,
    /// Those that are shorter than a stub.
    pub short: u64,
    /// The code that was cut.
    pub cut: u64,
    /// The comments and the white space that were removed.
    pub white_space: u64,
}

#[derive(Clone, Copy)]
enum Fate {
    Ran,
    Margin(Ground),
    Read,
    Elsewhere,
    Short,
    Cut,
    WhiteSpace,
}

impl Split {
    fn count(&mut self, fate: Fate) {
        *match fate {
            Fate::Ran => &mut self.ran,
            Fate::Margin(Ground::Handler) => &mut self.handlers,
            Fate::Margin(Ground::Branch) => &mut self.branches,
            Fate::Margin(Ground::Callback) => &mut self.callbacks,
            Fate::Read => &mut self.read,
            Fate::Elsewhere => &mut self.elsewhere,
            Fate::Short => &mut self.short,
            Fate::Cut => &mut self.cut,
            Fate::WhiteSpace => &mut self.white_space,
        } += 1;
    }
}

impl Outline {
    /// Whether `cut`, which was made in this script, is only of comments and white space.
    pub fn is_layout(&self, cut: &Cut) -> bool {
        self.gaps
            .binary_search_by_key(&cut.span, |gap| gap.span)
            .is_ok()
    }
}

/// Splits the `len` bytes of a script, and gives those of its `reasons` that are about a function
/// which has not run since, and which the `cuts` have left.
pub fn split(
    outline: &Outline,
    coverage: &Coverage,
    len: usize,
    reasons: &Reasons,
    cuts: &[Cut],
) -> (Split, Vec<Reason>) {
    let ran = marked(outline, coverage.ran.union(&coverage.forced)).unwrap_or_default();
    let mut is_read = vec![false; outline.functions.len()];
    for index in coverage.read.iter().flat_map(|span| within(outline, *span)) {
        is_read[index] = true;
    }
    let mut fates = vec![Fate::Ran; len];
    let mut mark = |span: Span, fate| fates.get_mut(span.range()).unwrap_or_default().fill(fate);
    let mut standing = Vec::new();
    for (index, function) in outline.functions.iter().enumerate() {
        let stub_len = function
            .stub
            .map_or(usize::MAX, |stub| stub_text(stub).len());
        let fate = match reasons.get(function.whole.start) {
            _ if ran.get(index) == Some(&true) => continue,
            _ if is_read[index] => Fate::Read,
            Some(reason) => {
                standing.push(reason.clone());
                Fate::Margin(reason.ground)
            }
            None if function.body.range().len() <= stub_len => Fate::Short,
            None => Fate::Elsewhere,
        };
        // The head of a function that is cut stays as a part of the code around it.
        mark(function.body, fate);
    }
    for cut in cuts {
        mark(
            cut.span,
            if outline.is_layout(cut) {
                Fate::WhiteSpace
            } else {
                Fate::Cut
            },
        );
    }
    standing.retain(|reason| {
        !matches!(
            fates.get(reason.function.offset.0 as usize),
            Some(Fate::Cut)
        )
    });
    let mut split = Split::default();
    fates.into_iter().for_each(|fate| split.count(fate));
    (split, standing)
}
