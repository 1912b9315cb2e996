//! Undoes a minifier's renaming between two versions of a script.
//!
//! A minifier deals out its short names anew in each build, so that a line which has not changed reads
//! differently. We line up an earlier version with the new one by what lies between the names, and list
//! where a name has become another. With that list applied, the earlier version is a far better prefix
//! for zstd. The new script itself is never changed, so any bytes are safe, whether or not they parse.

use std::io;
use std::ops::Range;

use rustc_hash::FxHashMap;

const MAX_NAME: usize = 3;
/// Two places are taken for the same if what lies between so many names in a row agrees.
const MIN_RUN: usize = 8;
/// In the list, this adds to a gap and ends none.
const LONG_GAP: u8 = 255;

/// Its bytes, with zeros after them.
type Name = [u8; 4];

fn is_word(byte: u8) -> bool {
    static WORD: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
            byte += 1;
        }
        table
    };
    WORD[usize::from(byte)]
}

/// The places of all runs of letters, digits, `_` and `$`.
pub(crate) fn words(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].iter().position(|byte| is_word(*byte))?;
        end = text[start..]
            .iter()
            .position(|byte| !is_word(*byte))
            .map_or(text.len(), |len| start + len);
        Some(start..end)
    })
}

/// The places of the short words that may be variables, and so are no properties and start no string.
fn names(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    words(text).filter(|word| {
        word.len() <= MAX_NAME
            && !text[word.start].is_ascii_digit()
            && match text[..word.start] {
                [.., b'.', b'.'] => true,
                [.., b'.' | b'"' | b'\'' | b'\\'] => false,
                [.., b'{' | b','] => text.get(word.end) != Some(&b':'),
                _ => true,
            }
    })
}

fn name_of(bytes: &[u8]) -> Name {
    std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0))
}

fn spelling(name: &Name) -> &[u8] {
    &name[..name.iter().position(|byte| *byte == 0).unwrap_or(MAX_NAME)]
}

fn hash_of(value: impl std::hash::Hash) -> u64 {
    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, value)
}

/// The names of a script, and a hash of what lies before each.
struct Skeleton {
    names: Vec<Name>,
    between: Vec<u32>,
}

impl Skeleton {
    fn of(text: &[u8]) -> Self {
        let mut end = 0;
        let each = |name: Range<usize>| {
            let between = hash_of(&text[std::mem::replace(&mut end, name.end)..name.start]);
            (name_of(&text[name]), between as u32)
        };
        let (names, between) = names(text).map(each).unzip();
        Self { names, between }
    }

    /// For each of its names, the one that stands in its place in `new`, if that place is found.
    /// `places` has the first place in `new` of each run.
    fn counterparts(&self, new: &Self, places: &FxHashMap<u64, u32>) -> Vec<Option<Name>> {
        let mut found = vec![None; self.names.len()];
        let agreeing = |own: usize, other: usize| {
            let pairs = self.between[own..]
                .iter()
                .zip(new.between.get(other..).unwrap_or_default());
            pairs.take_while(|(own, other)| own == other).count()
        };
        let (mut at, mut done, mut offset) = (0, 0, 0);
        while let Some(run) = self.between.get(at..at + MIN_RUN) {
            // An idiom lies in many places, of which the one that goes on from the last match is likeliest.
            let candidates = [
                places.get(&hash_of(run)).map(|place| *place as usize),
                at.checked_add_signed(offset),
            ];
            let best = candidates
                .into_iter()
                .flatten()
                .map(|other| (agreeing(at, other), other))
                .max_by_key(|(len, _)| *len);
            let Some((len @ MIN_RUN.., other)) = best else {
                at += 1;
                continue;
            };
            let before = self.between[done..at]
                .iter()
                .rev()
                .zip(new.between[..other].iter().rev());
            // The name before a run borders on it too.
            let back = (before.take_while(|(own, other)| own == other).count() + 1)
                .min(at - done)
                .min(other);
            for (slot, name) in found[at - back..at + len]
                .iter_mut()
                .zip(&new.names[other - back..])
            {
                *slot = Some(*name);
            }
            offset = other as isize - at as isize;
            (at, done) = (at + len, at + len);
        }
        found
    }
}

/// The list that makes the names of `bases` those of `new`, unless they are already.
pub(crate) fn find_renames(bases: &[&[u8]], new: &[u8]) -> Option<Vec<u8>> {
    bases.first()?;
    let new = Skeleton::of(new);
    let runs = new.between.windows(MIN_RUN).enumerate().rev();
    let places = runs.map(|(at, run)| (hash_of(run), at as u32)).collect();

    let (mut names, mut gaps, mut gap) = (Vec::new(), Vec::new(), 0);
    for base in bases {
        let old = Skeleton::of(base);
        let wanted = old.counterparts(&new, &places);
        // What each name should be at its next use.
        let mut later = FxHashMap::default();
        let pairs = old.names.iter().zip(&wanted).rev();
        let mut next = Vec::from_iter(pairs.map(|(name, wanted)| later.insert(*name, (*wanted)?)));

        let mut current = FxHashMap::default();
        for (name, wanted) in old.names.iter().zip(wanted) {
            let now = current.get(name).unwrap_or(name);
            // A change that the next use would take back costs more than it saves.
            let lasts = next.pop().flatten().as_ref() != Some(now);
            let Some(wanted) = wanted.filter(|wanted| wanted != now && lasts) else {
                gap += 1;
                continue;
            };
            current.insert(*name, wanted);
            names.extend(spelling(&wanted).iter().chain(b" "));
            gaps.extend(std::iter::repeat_n(LONG_GAP, gap / usize::from(LONG_GAP)));
            gaps.push((std::mem::take(&mut gap) % usize::from(LONG_GAP)) as u8);
        }
    }
    (!names.is_empty()).then(|| [&names[..], b"\n", &gaps].concat())
}

/// All `bases`, one after the other, with their names changed as the `list` says.
pub(crate) fn rename(bases: &[&[u8]], list: &[u8]) -> io::Result<Vec<u8>> {
    let end = memchr::memchr(b'\n', list)
        .ok_or_else(|| io::Error::other("a list of renames has no end"))?;
    let mut new_names = list[..end]
        .split(|byte| *byte == b' ')
        .map(|name| name_of(&name[..name.len().min(MAX_NAME)]));
    let gaps = list[end + 1..].split_inclusive(|byte| *byte != LONG_GAP);
    let mut gaps = gaps.map(|parts| parts.iter().map(|part| usize::from(*part)).sum::<usize>());
    let mut gap = gaps.next();

    let mut out = Vec::with_capacity(bases.iter().map(|base| base.len() + base.len() / 16).sum());
    for base in bases {
        let mut current = FxHashMap::default();
        let mut copied = 0;
        for place in names(base) {
            let name = name_of(&base[place.clone()]);
            gap = match gap {
                Some(0) => {
                    current.insert(name, new_names.next().unwrap_or(name));
                    gaps.next()
                }
                gap => gap.map(|gap| gap - 1),
            };
            if let Some(new) = current.get(&name) {
                out.extend_from_slice(&base[copied..place.start]);
                out.extend_from_slice(spelling(new));
                copied = place.end;
            }
        }
        out.extend_from_slice(&base[copied..]);
    }
    Ok(out)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build(names: [&str; 3], extra: &str) -> Vec<u8> {
        let [a, b, c] = names;
        let function = |number| {
            format!(
                "function task{number}({a},{b}){{return {c}({a}.id,{{x:{b}}},[...{a}],\"e\")+{number}*{b}}}"
            )
        };
        ((0..40).map(function).collect::<String>() + extra).into()
    }

    #[test]
    fn an_earlier_build_gets_the_names_of_a_later_one() {
        let (old, new) = (
            build(["e", "t", "Zq"], ""),
            build(["t", "e", "aAb"], ";more()"),
        );
        let list = find_renames(&[&old], &new).unwrap();
        assert!(list.len() < 20, "{list:?}");
        assert_eq!(
            rename(&[&old], &list).unwrap(),
            build(["t", "e", "aAb"], "")
        );
        assert!(find_renames(&[&old], &old).is_none());
    }
}
