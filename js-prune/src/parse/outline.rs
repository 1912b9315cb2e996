//! All that pruning needs to know of a script, so that it is parsed only once.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::coverage::{ByteOffset, Span};
use crate::parse::gaps::Gap;

/// How a script is parsed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Goal {
    /// A classic script or worker.
    #[default]
    Script,
    /// An ES module.
    Module,
}

/// An index into [`Outline::names`].
pub(crate) type NameId = u32;

/// The functions of a script and the names that tie them together.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    pub(crate) goal: Goal,
    /// In source order, so that each function's inner ones follow it directly.
    pub(crate) functions: Vec<Function>,
    /// The text of each global or property, which other scripts may share; `None` for a local.
    pub(crate) names: Vec<Option<String>>,
    /// The first name may hold the value of the second, as after `a.b = c`.
    pub(crate) aliases: Vec<(NameId, NameId)>,
    /// What the code outside all functions names.
    pub(crate) top_level: Uses,
    pub(crate) gaps: Vec<Gap>,
    /// The same for two texts that differ only in their gaps.
    pub(crate) shape: u64,
}

impl Outline {
    /// How many functions the script has.
    pub fn function_count(&self) -> usize {
        self.functions.len()
    }

    /// The function at `index` and all those inside it.
    pub(crate) fn with_inner(&self, index: usize) -> std::ops::Range<usize> {
        let end = self.functions[index].whole.end;
        index
            ..index
                + 1
                + self.functions[index + 1..]
                    .iter()
                    .take_while(|inner| inner.whole.start < end)
                    .count()
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Function {
    /// From its first keyword or its key to its end.
    pub whole: Span,
    /// Its braces and what they hold, or an arrow's expression.
    pub body: Span,
    pub parent: Option<usize>,
    /// What may stand in for its body. With `None` it is never cut.
    pub stub: Option<Stub>,
    /// Whether it is written as the argument of a call such as `.on()` or `.then()`.
    pub is_subscriber: bool,
    /// Whether it is written as the argument of `setTimeout` or `setInterval`.
    pub is_delayed: bool,
    pub known_as: Vec<NameId>,
    /// What its own code names, apart from its inner functions'.
    pub uses: Uses,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Uses {
    pub called: Vec<NameId>,
    pub mentioned: Vec<NameId>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Stub {
    /// Strictness shows in a function's own properties, so the directive stays.
    pub strict: bool,
    /// The constructor of a derived class cannot return without calling `super`.
    pub derived: bool,
    /// A local variable hides `console` here.
    pub console_hidden: bool,
}

/// Matches V8's ranges to the parser's functions. The ends agree; V8's start lies anywhere before
/// the body, and arrows in a chain share their end.
pub(crate) struct Locator<'a> {
    functions: &'a [Function],
    by_end: HashMap<ByteOffset, Vec<usize>>,
}

impl<'a> Locator<'a> {
    pub fn new(outline: &'a Outline) -> Self {
        let mut by_end = HashMap::<_, Vec<_>>::new();
        for (index, function) in outline.functions.iter().enumerate() {
            by_end.entry(function.whole.end).or_default().push(index);
        }
        Self {
            functions: &outline.functions,
            by_end,
        }
    }

    pub fn find(&self, span: Span) -> Option<usize> {
        let head =
            |index: usize| self.functions[index].whole.start..self.functions[index].body.start;
        self.by_end
            .get(&span.end)?
            .iter()
            .copied()
            .find(|&index| head(index).contains(&span.start))
    }
}
