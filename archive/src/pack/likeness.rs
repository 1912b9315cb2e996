//! Finds the stored bodies that are most like some new ones, by their contents.
//!
//! A *shingle* is a hash of a few long words in a row. Short words are left out, since minifiers change
//! them. The *sketch* of a body is its smallest shingles, and so a fair sample of them: the share of it
//! that a new text has tells how much of the body is in that text.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::pack::opening::BodyId;
use crate::pack::renaming::words;

/// Only the latest bodies with a shingle are remembered, so the hundredth version costs no more to
/// look for than the fifth.
const LATEST: usize = 4;
/// A smaller body saves less as a base than its sketch costs.
const MIN_SKETCHED: usize = 400;

pub(crate) fn shingles(text: &[u8]) -> impl Iterator<Item = u64> {
    let mut last = [0_u64; 3];
    words(text).filter(|word| word.len() > 3).map(move |word| {
        let hash = text[word].iter().fold(0_u64, |hash, byte| {
            (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3)
        });
        last = [last[1], last[2], hash];
        let mixed = (last[0].rotate_left(42) ^ last[1].rotate_left(21) ^ hash)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mixed ^ (mixed >> 32)
    })
}

/// The order of the shingles rests on their upper halves, so only their lower halves are kept.
pub(crate) fn sketch(text: &[u8]) -> Box<[u32]> {
    let count = if text.len() < MIN_SKETCHED {
        0
    } else {
        (4 + text.len() / (16 << 10)).min(64)
    };
    let mut smallest = std::collections::BTreeSet::new();
    for shingle in shingles(text) {
        if smallest.len() < count || smallest.last().is_some_and(|last| shingle < *last) {
            smallest.insert(shingle);
            if smallest.len() > count {
                smallest.pop_last();
            }
        }
    }
    smallest.into_iter().map(|shingle| shingle as u32).collect()
}

/// The bodies of a store, by the shingles in their sketches.
#[derive(Default)]
pub(crate) struct Sketches {
    bodies: Vec<BodyId>,
    /// Their places in `bodies` counted from 1, the latest first.
    latest: FxHashMap<u32, [u32; LATEST]>,
}

impl Sketches {
    pub fn add(&mut self, body: BodyId, sketch: &[u32]) {
        if !sketch.is_empty() {
            self.bodies.push(body);
        }
        for shingle in sketch {
            let latest = self.latest.entry(*shingle).or_default();
            latest.rotate_right(1);
            latest[0] = self.bodies.len() as u32;
        }
    }

    /// The bodies that have any of `shingles` in their sketches.
    pub fn sharing(&self, shingles: &FxHashSet<u32>) -> FxHashSet<BodyId> {
        let places = shingles
            .iter()
            .filter_map(|shingle| self.latest.get(shingle))
            .flatten();
        places
            .filter_map(|place| Some(self.bodies[place.checked_sub(1)? as usize]))
            .collect()
    }
}
