//! All that pruning needs to know of a script, so that it is parsed only once.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::bundle::shapes::ModuleId;
use crate::coverage::{ByteOffset, Span};
use crate::parse::gaps::Gap;
use crate::source::Source;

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

/// What an identifier or a property stands for, as far as the text tells.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Name {
    /// A variable that no other script can see.
    Local(String),
    /// A global or a property. Globals are properties of `window`, so they share one space.
    Shared(String),
    /// A module, and the value that it gives as a whole.
    Module(ModuleId),
    Export(ModuleId, String),
}

impl Name {
    /// The name as the script spells it.
    pub fn text(&self) -> &str {
        match self {
            Self::Local(text) | Self::Shared(text) | Self::Export(_, text) => text,
            Self::Module(ModuleId::Bundled(id) | ModuleId::File(id)) => id,
            Self::Module(ModuleId::Own) => "",
        }
    }
}

/// The functions of a script and the names that tie them together.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    pub(crate) goal: Goal,
    /// In source order, so that each function's inner ones follow it directly.
    pub(crate) functions: Vec<Function>,
    pub(crate) names: Vec<Name>,
    /// The first name may hold the value of the second, as after `a.b = c`.
    pub(crate) aliases: Vec<(NameId, NameId)>,
    /// What the code outside all functions names.
    pub(crate) top_level: Vec<Site>,
    pub(crate) declarations: Vec<Declaration>,
    pub(crate) gaps: Vec<Gap>,
    /// The same for two texts that differ only in their gaps.
    pub(crate) shape: u64,
}

impl Outline {
    /// Turns all offsets in the text into offsets in the stored bytes.
    pub(crate) fn count_in_bytes(&mut self, source: &Source) {
        let span = |span: &mut Span| *span = source.span_of_text(span.range());
        let offset = |at: &mut ByteOffset| *at = source.span_of_text(at.0 as usize..0).start;
        for function in &mut self.functions {
            span(&mut function.whole);
            span(&mut function.body);
        }
        for declaration in &mut self.declarations {
            span(&mut declaration.span);
            declaration.named_at.iter_mut().for_each(offset);
        }
        self.gaps.iter_mut().for_each(|gap| span(&mut gap.span));
    }

    /// The functions that lie in no other.
    pub(crate) fn outermost(&self) -> impl Iterator<Item = usize> {
        let all = self.functions.iter().enumerate();
        all.filter_map(|(index, function)| function.parent.is_none().then_some(index))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Function {
    /// From its first keyword or its key to its end.
    pub whole: Span,
    /// Its braces and what they hold, or an arrow's expression.
    pub body: Span,
    pub parent: Option<usize>,
    /// A number for the class whose body it stands in directly.
    pub class: Option<u32>,
    /// What may stand in for its body. With `None` it is never cut.
    pub stub: Option<Stub>,
    pub role: Role,
    /// Where it stands in the code that creates it.
    pub place: Place,
    pub known_as: Vec<NameId>,
    /// What its own code names, apart from its inner functions'.
    pub sites: Vec<Site>,
}

/// A function, a class or a value whose creation does nothing, and that only this script can name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Declaration {
    /// The whole statement, or the value that a variable starts with.
    pub span: Span,
    pub is_statement: bool,
    /// Where its name stands, apart from where it is declared.
    pub named_at: Vec<ByteOffset>,
}

/// What the code that creates a function does with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    /// Declares it, or puts it in a variable.
    Variable,
    /// Makes it a method or a property.
    Member,
    /// Makes it a getter or a setter, which the mere use of its property calls.
    Accessor,
    /// Gives it to a call such as `.on()` or `.then()`, or to a property such as `onClick`.
    Handler,
    /// Gives it to `setTimeout` or `setInterval`.
    Timer,
    /// Lists it as a module of a bundle.
    Module,
    /// Calls it, returns it, or gives it to any other call.
    #[default]
    Value,
}

/// How likely code is to run once the function around it does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Place {
    #[default]
    Body,
    /// Under a condition.
    Branch,
    /// In a `catch` clause, or on the way to a `throw`.
    Failure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Usage {
    Call,
    Mention,
    /// A string that spells the name, as in `el[open ? "show" : "hide"]()`.
    Text,
}

/// One use of a name.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Site<N = NameId> {
    pub name: N,
    pub usage: Usage,
    pub place: Place,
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
