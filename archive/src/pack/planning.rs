//! Chooses the stored bodies that a new block is compressed against.

use std::collections::{BTreeSet, BinaryHeap};

use rustc_hash::FxHashSet;

use crate::pack::blocks::MAX_BLOCK;
use crate::pack::bodies::BlockId;
use crate::pack::likeness::{Sketches, shingles};
use crate::pack::opening::{BodyId, PackStore};

/// Reading a block never takes more blocks than this, so the hundredth crawl reads about as fast as the
/// third, and damage spreads only so far. A chain that is full starts anew.
const MAX_NEEDED: usize = 12;
const MAX_NEEDED_BYTES: u64 = 2 * MAX_BLOCK;
/// A base has to bring a new shingle for every so many of its bytes, since indexing it takes time.
const MAX_BYTES_A_SHINGLE: u64 = 1500;
const MIN_SHINGLES: usize = 8;

/// A body that may become a base.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// About how many bytes of it are in the block, and in no base so far.
    gain: u64,
    id: BodyId,
    /// Its bytes and its shingles, once it has been read.
    read: Option<(Vec<u8>, Vec<u32>)>,
}

/// The bases for a block of the bytes `plain`, the most useful last. `read` gives the bytes of a body,
/// unless it is damaged.
pub(crate) fn choose_bases(
    plain: &[u8],
    packs: &PackStore,
    sketches: &Sketches,
    read: impl Fn(BodyId) -> Option<Vec<u8>>,
) -> Vec<(BodyId, Vec<u8>)> {
    let lower_halves =
        |text: &[u8]| FxHashSet::from_iter(shingles(text).map(|shingle| shingle as u32));
    let mut uncovered = lower_halves(plain);
    // A sketch is a small sample. Rounding its share up lets the versions of a script be compared in full.
    let guess = |id: BodyId, uncovered: &FxHashSet<u32>| {
        let body = packs.body(id);
        let shared = body
            .sketch
            .iter()
            .filter(|shingle| uncovered.contains(shingle))
            .count() as u64;
        body.size * (shared + shared.min(1)) / body.sketch.len() as u64
    };
    let found = sketches.sharing(&uncovered).into_iter();
    let mut candidates: BinaryHeap<_> = found
        .map(|id| Candidate {
            gain: guess(id, &uncovered),
            id,
            read: None,
        })
        .collect();

    let mut room = (3 * plain.len() as u64 + (1 << 20)).min(MAX_BLOCK);
    let mut needed = BTreeSet::<BlockId>::new();
    let mut bases = Vec::new();
    while let Some(Candidate {
        gain,
        id,
        read: known,
    }) = candidates.pop()
    {
        let size = packs.body(id).size;
        let with_it = packs
            .needed(packs.block_of(id))
            .map(|more| &needed | &more)
            .ok();
        let fits = |all: &BTreeSet<_>| {
            all.len() < MAX_NEEDED
                && all.iter().map(|id| packs.block(*id).size).sum::<u64>() <= MAX_NEEDED_BYTES
        };
        let Some(with_it) = with_it.filter(|all| size <= room && fits(all)) else {
            continue;
        };
        let guessed = guess(id, &uncovered);
        if known.is_none() && guessed < gain {
            candidates.extend((guessed > 0).then_some(Candidate {
                gain: guessed,
                id,
                read: None,
            }));
            continue;
        }
        let with_shingles = |bytes: Vec<u8>| (Vec::from_iter(lower_halves(&bytes)), bytes);
        let Some((own, bytes)) = known
            .map(|(bytes, own)| (own, bytes))
            .or_else(|| read(id).map(with_shingles))
        else {
            continue;
        };

        let shared = own
            .iter()
            .filter(|shingle| uncovered.contains(shingle))
            .count();
        let gain = size * shared as u64 / own.len().max(1) as u64;
        if shared < MIN_SHINGLES || size > shared as u64 * MAX_BYTES_A_SHINGLE {
            continue;
        }
        if candidates.peek().is_some_and(|next| next.gain > gain) {
            candidates.push(Candidate {
                gain,
                id,
                read: Some((bytes, own)),
            });
            continue;
        }
        for shingle in &own {
            uncovered.remove(shingle);
        }
        (room, needed) = (room - size, with_it);
        bases.push((id, bytes));
    }
    bases.reverse();
    bases
}
