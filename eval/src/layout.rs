//! Compares the visible elements of a page with those of its references, moment by moment, after
//! FidEx (Zhu et al.). Only what all the references agree on has to hold.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use crate::{LayoutScore, NamedElement};

/// An element's name, such as `#menu a "Home"`, and its box.
pub type Element = (Arc<str>, [i32; 4]);

/// A box that is off by no more pixels than this is the same.
const TOLERANCE: u32 = 2;
/// Boxes of one name that are not equal are paired by a search, among so many.
const MAX_SEARCHED: usize = 200;
const MAX_NAMED: usize = 30;

type Boxes<'a> = HashMap<&'a str, Vec<[i32; 4]>>;

fn by_name(layout: &[Element]) -> Boxes<'_> {
    let mut boxes = Boxes::new();
    layout
        .iter()
        .for_each(|(name, bounds)| boxes.entry(name).or_default().push(*bounds));
    boxes.values_mut().for_each(|boxes| boxes.sort_unstable());
    boxes
}

fn of<'a>(boxes: &'a Boxes, name: &str) -> &'a [[i32; 4]] {
    boxes.get(name).map_or(&[], Vec::as_slice)
}

/// Those of `wanted` that `offered` has too. Both are sorted, and each box is used once.
fn shared(wanted: &[[i32; 4]], offered: &[[i32; 4]]) -> Vec<[i32; 4]> {
    let mut found = Vec::new();
    let mut open = Vec::new();
    let mut spare = Vec::new();
    let mut offered = offered.iter().peekable();
    for bounds in wanted {
        spare.extend(std::iter::from_fn(|| {
            offered.next_if(|other| *other < bounds)
        }));
        if offered.next_if_eq(&bounds).is_some() {
            &mut found
        } else {
            &mut open
        }
        .push(*bounds);
    }
    spare.extend(offered);
    for bounds in open {
        let is_near = |other: &&[i32; 4]| {
            bounds
                .iter()
                .zip(*other)
                .all(|(own, other)| own.abs_diff(*other) <= TOLERANCE)
        };
        if let Some(at) = spare.iter().take(MAX_SEARCHED).position(is_near) {
            spare.remove(at);
            found.push(bounds);
        }
    }
    found.sort_unstable();
    found
}

/// A name without its label: where a clock is, whatever it says.
fn place(name: &str) -> &str {
    name.split(" \"").next().unwrap_or(name)
}

/// What differs at one moment, by name.
#[derive(Default)]
struct Moment<'a> {
    missing: Vec<(&'a str, usize)>,
    moved: Vec<(&'a str, usize)>,
    added: Vec<(&'a str, usize)>,
    set_aside: usize,
}

impl Moment<'_> {
    /// Keeps what differs in `other` too.
    fn meet(mut self, other: Self) -> Self {
        for (own, other) in [
            (&mut self.missing, other.missing),
            (&mut self.moved, other.moved),
            (&mut self.added, other.added),
        ] {
            let other: HashMap<_, _> = other.into_iter().collect();
            own.iter_mut().for_each(|(name, count)| {
                *count = other.get(name).map_or(0, |other| *other.min(count))
            });
            own.retain(|(_, count)| *count > 0);
        }
        self
    }
}

fn compare<'a>(references: &[&'a [Element]], candidate: &'a [Element]) -> Moment<'a> {
    let (references, own): (Vec<_>, _) = (
        references.iter().map(|layout| by_name(layout)).collect(),
        by_name(candidate),
    );
    let mut moment = Moment::default();
    let mut restless = HashSet::new();
    let counts = |name: &'a str| references.iter().map(move |boxes| of(boxes, name).len());
    for &name in references.iter().flat_map(|boxes| boxes.keys()) {
        restless.extend((counts(name).min() != counts(name).max()).then(|| place(name)));
    }
    for (&name, boxes) in references.iter().take(1).flatten() {
        let steady = references[1..].iter().fold(boxes.clone(), |steady, other| {
            shared(&steady, of(other, name))
        });
        let missing = counts(name)
            .min()
            .unwrap_or(0)
            .saturating_sub(of(&own, name).len());
        let moved = (steady.len() - shared(&steady, of(&own, name)).len()).saturating_sub(missing);
        moment.set_aside += boxes.len() - steady.len();
        moment
            .missing
            .extend((missing > 0).then_some((name, missing)));
        moment.moved.extend((moved > 0).then_some((name, moved)));
    }
    for (&name, boxes) in own
        .iter()
        .filter(|(name, _)| !restless.contains(place(name)))
    {
        let added = boxes.len().saturating_sub(counts(name).max().unwrap_or(0));
        moment.added.extend((added > 0).then_some((name, added)));
    }
    moment
}

/// For each name, the first moment at which it differed and the most elements at any moment.
#[derive(Default)]
struct Tally<'a>(BTreeMap<&'a str, (usize, usize)>);

impl<'a> Tally<'a> {
    fn add(&mut self, step: usize, names: &[(&'a str, usize)]) {
        for &(name, count) in names {
            let (_, most) = self.0.entry(name).or_insert((step, count));
            *most = count.max(*most);
        }
    }

    fn count(&self) -> usize {
        self.0.values().map(|(_, count)| count).sum()
    }

    /// The earliest, and of those the ones that show something themselves.
    fn named(&self) -> Vec<NamedElement> {
        let mut rows: Vec<_> = self.0.iter().collect();
        rows.sort_by_key(|(name, (step, _))| (*step, place(name) == **name));
        let row = |(name, &(step, count)): (&&str, _)| NamedElement {
            name: (*name).into(),
            step,
            count,
        };
        rows.into_iter().take(MAX_NAMED).map(row).collect()
    }
}

/// Scores visits with the same input, each with a layout after the load and one after each step.
/// What counts is what all `references` have and all `candidates` lack, or the other way round.
pub fn compare_layouts(
    references: &[&[Arc<[Element]>]],
    candidates: &[&[Arc<[Element]>]],
) -> LayoutScore {
    let mut score = LayoutScore::default();
    let [mut missing, mut moved, mut added] = <[Tally; 3]>::default();
    let all = || references.iter().chain(candidates);
    let mut differs = false;
    for step in 0..all().map(|layouts| layouts.len()).min().unwrap_or(0) {
        let others: Vec<_> = references.iter().map(|layouts| &*layouts[step]).collect();
        // Most steps change nothing.
        if step == 0 || !all().all(|layouts| Arc::ptr_eq(&layouts[step - 1], &layouts[step])) {
            let moments = candidates
                .iter()
                .map(|layouts| compare(&others, &layouts[step]));
            let moment = moments.reduce(Moment::meet).unwrap_or_default();
            missing.add(step, &moment.missing);
            moved.add(step, &moment.moved);
            added.add(step, &moment.added);
            score.set_aside = score.set_aside.max(moment.set_aside);
            differs = [moment.missing, moment.moved, moment.added]
                .iter()
                .any(|names| !names.is_empty());
        }
        if step == 0 {
            score.elements = others.first().map_or(0, |layout| layout.len());
            (score.missing_at_load, score.moved_at_load) = (missing.count(), moved.count());
        }
        score.moments += 1;
        score.differing_moments += usize::from(differs);
    }
    LayoutScore {
        missing: missing.count(),
        moved: moved.count(),
        added: added.count(),
        missing_elements: missing.named(),
        moved_elements: moved.named(),
        ..score
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Moments are parted by `|` and elements by `,`. Each is a name, `@` and its left edge.
    fn visit(text: &str) -> Vec<Arc<[Element]>> {
        let element = |text: &str| {
            text.split_once('@')
                .map(|(name, left)| (name.into(), [left.parse().unwrap(), 0, 9, 9]))
        };
        text.split('|')
            .map(|moment| moment.split(',').filter_map(element).collect())
            .collect()
    }

    #[track_caller]
    fn check(references: &[&str], candidates: &str, expect: &str) {
        let references: Vec<_> = references.iter().map(|text| visit(text)).collect();
        let candidates: Vec<_> = candidates.split(" and ").map(visit).collect();
        let [references, candidates] =
            [&references, &candidates].map(|all| all.iter().map(Vec::as_slice).collect::<Vec<_>>());
        let score = compare_layouts(&references, &candidates);
        let names = |rows: &[NamedElement]| {
            rows.iter()
                .map(|row| format!("{}x{} at {};", row.count, row.name, row.step))
                .collect::<String>()
        };
        let missing = names(&score.missing_elements);
        let moved = names(&score.moved_elements);
        assert_eq!(
            format!(
                "missing {missing} moved {moved} added {} aside {}",
                score.added, score.set_aside
            ),
            expect
        );
    }

    #[test]
    fn what_is_gone_or_has_moved_is_named() {
        check(
            &["li@0,li@10,li@20"],
            "li@0,li@21",
            "missing 1xli at 0; moved  added 0 aside 0",
        );
        check(
            &["div@0,div@300"],
            "div@0,div@340",
            "missing  moved 1xdiv at 0; added 0 aside 0",
        );
        check(
            &["b@0|b@0,a@0|b@0,a@0"],
            "b@0|b@0|b@0,i@0",
            "missing 1xa at 1; moved  added 1 aside 0",
        );
    }

    #[test]
    fn a_difference_has_to_be_in_each_visit() {
        check(
            &["a@0,b@0,i@0"],
            "a@9,i@0 and a@0,i@9",
            "missing 1xb at 0; moved  added 0 aside 0",
        );
    }

    #[test]
    fn what_the_references_disagree_on_is_set_aside() {
        let references = [r#"p "10:01"@0,img@0,a@5"#, r#"p "10:02"@0,img@50,a@5"#];
        check(
            &references,
            r#"p "10:03"@0,img@100,a@5"#,
            "missing  moved  added 0 aside 2",
        );
        check(
            &references,
            r#"p "10:03"@0,a@9"#,
            "missing 1ximg at 0; moved 1xa at 0; added 0 aside 2",
        );
    }
}
