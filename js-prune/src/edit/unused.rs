//! Finds the declarations that nothing can name once the idle functions are cut. Those go whole: a
//! function leaves no stub, and a table or a text leaves a 0.

use crate::coverage::{ByteOffset, Span};
use crate::parse::outline::{Declaration, Outline};
use crate::source::Source;

/// An idle function that is shorter than a stub, such as the getter of an export, is cut only if
/// that frees a value of so many bytes.
const LARGE_VALUE: usize = 512;

/// The bodies of the functions that may go. Each list is in order.
pub(crate) struct IdleBodies {
    pub long: Vec<Span>,
    pub short: Vec<Span>,
}

#[derive(Default)]
pub(crate) struct Unused {
    /// In order and none in another, each with what takes its place.
    pub declarations: Vec<(Span, &'static str)>,
    /// The short bodies that name any of those, and so have to be cut too.
    pub bodies: Vec<Span>,
}

/// The one of `spans`, which are in order and apart, that `at` lies in.
pub(crate) fn around(spans: &[Span], at: ByteOffset) -> Option<Span> {
    let before = spans.partition_point(|span| span.start <= at);
    spans[..before].last().copied().filter(|span| at < span.end)
}

/// What can take the place of a declaration without joining the code on its two sides.
fn filler(declaration: &Declaration, source: &Source) -> Option<&'static str> {
    let range = source.text_range(declaration.span);
    let before = source.text().get(..range.start)?;
    let after = source.text().get(range.end..)?.trim_ascii_start();
    if !declaration.is_statement {
        return after.starts_with([',', ';', '}']).then_some("0");
    }
    // A string that came first in its function would be a directive.
    let is_apart = before.ends_with([';', '{', '}'])
        && after.starts_with(|next: char| next.is_ascii_alphabetic() || next == '}');
    Some(if is_apart { "" } else { ";" })
}

/// Declarations in order, each with the one that it lies in.
struct Nesting<'a> {
    all: Vec<(&'a Declaration, &'static str)>,
    outer: Vec<Option<usize>>,
}

impl<'a> Nesting<'a> {
    fn new(all: Vec<(&'a Declaration, &'static str)>) -> Self {
        let mut nesting = Self {
            outer: Vec::new(),
            all,
        };
        for index in 0..nesting.all.len() {
            let start = nesting.all[index].0.span.start;
            let outer = nesting.enclosing(index.checked_sub(1), start);
            nesting.outer.push(outer);
        }
        nesting
    }

    fn enclosing(&self, first: Option<usize>, at: ByteOffset) -> Option<usize> {
        let mut outwards = std::iter::successors(first, |index| self.outer[*index]);
        outwards.find(|index| at < self.all[*index].0.span.end)
    }

    fn innermost(&self, at: ByteOffset) -> Option<usize> {
        let before = self.all.partition_point(|(own, _)| own.span.start <= at);
        self.enclosing(before.checked_sub(1), at)
    }

    /// Which declarations are named from outside all of them, or from one that is named so.
    fn named(&self, counts: impl Fn(&Declaration, ByteOffset) -> bool) -> Vec<bool> {
        let mut names = vec![Vec::new(); self.all.len()];
        let mut open = Vec::new();
        for (index, (declaration, _)) in self.all.iter().enumerate() {
            for &at in declaration
                .named_at
                .iter()
                .filter(|at| counts(declaration, **at))
            {
                match self.innermost(at) {
                    Some(owner) => names[owner].push(index),
                    None => open.push(index),
                }
            }
        }
        let mut is_named = vec![false; self.all.len()];
        while let Some(index) = open.pop() {
            is_named[index] = true;
            open.append(&mut names[index]);
        }
        is_named
    }
}

/// `is_verbatim` tells the text that must not change.
pub(crate) fn find_unused(
    source: &Source,
    outline: &Outline,
    idle: &IdleBodies,
    is_verbatim: impl Fn(Span) -> bool,
) -> Unused {
    let is_cut = |at| around(&idle.long, at).is_some();
    let stays_for_now = |own: &&Declaration| {
        let start = own.span.start;
        !is_cut(start) && around(&idle.short, start).is_none() && !is_verbatim(own.span)
    };
    let candidates = outline.declarations.iter().filter(stays_for_now);
    let candidates = candidates.filter_map(|own| Some((own, filler(own, source)?)));
    let nesting = Nesting::new(candidates.collect());

    let is_large_value = |own: &Declaration| {
        let first = idle
            .long
            .partition_point(|body| body.start < own.span.start);
        let inner = idle.long[first..]
            .iter()
            .take_while(|body| own.span.contains(**body));
        let cut: usize = inner.map(|body| body.range().len()).sum();
        !own.is_statement && own.span.range().len() - cut >= LARGE_VALUE
    };
    let is_named = nesting.named(|own, at| {
        !is_cut(at) && (around(&idle.short, at).is_none() || !is_large_value(own))
    });

    let mut unused = Unused::default();
    for (index, (own, filler)) in nesting.all.iter().enumerate() {
        if is_named[index] || nesting.outer[index].is_some_and(|outer| !is_named[outer]) {
            continue;
        }
        unused.declarations.push((own.span, filler));
        let stays = |at: &&ByteOffset| nesting.innermost(**at).is_none_or(|owner| is_named[owner]);
        let places = own.named_at.iter().filter(stays);
        unused
            .bodies
            .extend(places.filter_map(|at| around(&idle.short, *at)));
    }
    unused.bodies.sort();
    unused.bodies.dedup();
    unused
}
