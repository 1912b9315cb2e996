//! Which functions have run on any page, which steps of the exploring plan have made them run, and
//! what those steps have cost.

use std::collections::HashMap;
use std::time::Duration;

use leanwarc_archive::Digest;

/// Stands for one function of one script.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct FunctionKey(u64);

impl FunctionKey {
    pub fn new(text: Digest, (start, end): (u32, u32)) -> Self {
        Self(text.short() ^ (u64::from(start) << 32 | u64::from(end)))
    }
}

/// A step of the plan, as one bit.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Finder(u32);

impl Finder {
    /// Any visit that is no step of the plan, such as a page's first.
    pub const OTHER: Self = Self(1);

    /// The step at this place in the plan, which has room for 31.
    pub const fn at(place: usize) -> Self {
        Self(2 << place)
    }
}

/// The work of one step, on all pages.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spent {
    pub loads: u32,
    pub actions: u32,
    /// That of the browsers, if the system tells.
    pub cpu: Option<Duration>,
}

#[derive(Default)]
struct Found {
    length: u32,
    /// The bits of all that have made it run.
    finders: u32,
    /// Whether it has run on more than made-up events.
    is_real: bool,
}

/// Coverage is united, so only functions that are not in here are news, and the later pages of a
/// site take less exploring than its first.
#[derive(Default)]
pub(crate) struct Finds {
    functions: HashMap<FunctionKey, Found>,
    spent: HashMap<Finder, Spent>,
}

impl Finds {
    /// Notes that a function has run. True if it `is_real` for the first time.
    pub fn note(&mut self, key: FunctionKey, length: u32, finder: Finder, is_real: bool) -> bool {
        let found = self.functions.entry(key).or_default();
        let is_new = is_real && !found.is_real;
        found.length = length;
        found.finders |= finder.0;
        found.is_real |= is_real;
        is_new
    }

    pub fn charge(&mut self, finder: Finder, more: Spent) {
        let spent = self.spent.entry(finder).or_default();
        spent.loads += more.loads;
        spent.actions += more.actions;
        spent.cpu = more.cpu.map(|cpu| cpu + spent.cpu.unwrap_or_default());
    }

    pub fn spent_by(&self, finder: Finder) -> Spent {
        self.spent.get(&finder).copied().unwrap_or_default()
    }

    /// The length of the functions that nothing but `finder` has made run.
    pub fn only_by(&self, finder: Finder) -> u64 {
        let all = self.functions.values();
        let own = all.filter(|found| found.finders == finder.0);
        own.map(|found| u64::from(found.length)).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_is_credited_with_what_no_other_has_run() {
        let key = |start| FunctionKey::new(Digest::of(b"script"), (start, 999));
        let (first, second) = (Finder::at(0), Finder::at(1));
        let mut finds = Finds::default();
        for (start, finder, is_real, is_new) in [
            (1, Finder::OTHER, true, true),
            (1, first, true, false),
            (20, first, false, false),
            (20, first, true, true),
            (300, first, true, true),
            (300, second, false, false),
        ] {
            assert_eq!(finds.note(key(start), start, finder, is_real), is_new);
        }
        assert_eq!([finds.only_by(first), finds.only_by(second)], [20, 0]);
    }
}
