//! Chooses which pages to explore. The pages that load the same script files are one template.
//!
//! A page has traits: the functions that it runs, the handlers that it registers, and its features.
//! A trait is settled for the template once a page that has it was explored to the end, and got no
//! response from that which was new to the run. A page needs exploring only for the traits that are
//! not settled. So a site whose every page loads content of its own on a click has every page
//! explored.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, Hash, RandomState};
use std::io;

use leanwarc_crawler::{
    BlockPolicy, Feature, Observation, Origin, RecordId, Thoroughness, Use, has_saved_storage,
};

use crate::filter_check::named::MAX_BEACON_LEN;
use crate::pages::row::PageRow;
use crate::pages::table::PageTable;

/// From this page of a template on, one is explored each time that their number has doubled.
const FIRST_SAMPLE: usize = 128;
/// A page with so many unsettled functions has all its widgets tried. If they are one in
/// `OWN_SHARE` of its functions, it is explored in full.
const FEW_FUNCTIONS: usize = 8;
const OWN_SHARE: usize = 5;

/// What to try on a page.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Task {
    All,
    Only(BTreeSet<Feature>),
}

/// The traits of a page that are not settled.
#[derive(Default)]
struct Open {
    /// Those that call for exploring it in full.
    code: HashSet<u64>,
    /// Those that call for trying all its `widgets`, settled or not.
    functions: HashSet<u64>,
    widgets: BTreeSet<Feature>,
    features: BTreeSet<Feature>,
}

struct Member {
    at: usize,
    /// `None` for a page that is explored whatever the others have.
    template: Option<u64>,
    /// How many of its observations come from its first visit.
    first_loads: usize,
    /// How many have been learnt from.
    learnt: usize,
    /// Whether nothing that exploring others could find would change its fate.
    is_done: bool,
}

pub(crate) struct Templates<'a> {
    origin: &'a Origin,
    hasher: RandomState,
    /// Those with the most traits first, so that few pages cover them all.
    members: Vec<Member>,
    settled: HashSet<u64>,
    known: HashSet<RecordId>,
    loaded_records: usize,
    waves: u32,
}

/// A handler in a document differs from page to page by the data in it.
pub(crate) fn without_data(code: &str) -> String {
    let mut quote = None;
    let is_code = |c: &char| {
        match quote {
            None if matches!(c, '"' | '\'') => quote = Some(*c),
            Some(open) if open == *c => quote = None,
            _ => {}
        }
        quote.is_none() && !c.is_ascii_digit()
    };
    code.chars().filter(is_code).collect()
}

/// Counts the pages of one wave that are explored for each trait.
struct Wave {
    counts: HashMap<u64, u32>,
    /// So many pages may be explored for one trait.
    width: u32,
}

impl Wave {
    fn is_free(&self, key: u64) -> bool {
        self.counts
            .get(&key)
            .is_none_or(|count| *count < self.width)
    }

    /// Decides what a page with `open` traits gets in this wave. `key_of` gives the key of a
    /// feature.
    fn assign(&mut self, open: Open, key_of: impl Fn(&Feature) -> u64) -> Option<Task> {
        let Open {
            code,
            functions,
            mut features,
            widgets,
        } = open;
        let wants_all = code.iter().any(|key| self.is_free(*key));
        let wants_widgets =
            functions.iter().filter(|key| self.is_free(**key)).count() >= FEW_FUNCTIONS;
        let mut taken = Vec::new();
        if wants_all {
            taken.extend(code);
        } else {
            features.retain(|feature| self.is_free(key_of(feature)));
        }
        if wants_all || wants_widgets {
            taken.extend(functions);
        }
        if wants_widgets {
            // A settled widget may be out of reach without harm, so it is not marked as one.
            features.extend(widgets.into_iter().map(|widget| Feature {
                is_widget: false,
                ..widget
            }));
        }
        for key in taken.into_iter().chain(features.iter().map(key_of)) {
            *self.counts.entry(key).or_default() += 1;
        }
        if wants_all {
            Some(Task::All)
        } else {
            (wants_widgets || !features.is_empty()).then_some(Task::Only(features))
        }
    }
}

impl<'a> Templates<'a> {
    /// `pages` have had their first visits, at the end of which there were `loaded_records`.
    /// Those from the place `first` on are left to explore. Without `shares`, each of them is explored.
    pub fn new(
        origin: &'a Origin,
        pages: &PageTable,
        first: usize,
        blocks: Option<&BlockPolicy>,
        loaded_records: usize,
        shares: bool,
    ) -> io::Result<Self> {
        let mut all = Self {
            origin,
            hasher: RandomState::new(),
            members: Vec::new(),
            settled: HashSet::new(),
            known: pages.rows().iter().flat_map(PageRow::served_ids).collect(),
            loaded_records,
            waves: 0,
        };
        let mut sizes = HashMap::<_, usize>::new();
        let mut members = Vec::new();
        for (at, row) in pages.shown().filter(|(at, _)| *at >= first) {
            let Some(first) = row.first_seen(&origin.store)? else {
                continue;
            };
            // A live page without scripts may still load other images at another width.
            let has_no_script = first.features.is_some() && first.scripts.is_empty();
            if !origin.is_live() && has_no_script && row.seen.len() == 1 {
                continue;
            }
            let mut template = if shares {
                all.template_of(row, &first, blocks)?
            } else {
                None
            };
            let size = *sizes
                .entry(template)
                .and_modify(|size| *size += 1)
                .or_insert(1);
            if size >= FIRST_SAMPLE && size.is_power_of_two() {
                template = None;
            }
            // Exploring takes time by the size of the document.
            let widgets = first
                .features
                .iter()
                .flatten()
                .filter(|feature| feature.is_widget)
                .count();
            let weight = (
                all.code_of(0, &first)?.0.len(),
                widgets,
                Reverse(row.document_len(&origin.recording)?),
            );
            let first_loads = row.seen.len();
            members.push((
                Reverse(weight),
                Member {
                    at,
                    template,
                    first_loads,
                    learnt: first_loads,
                    is_done: false,
                },
            ));
        }
        members.sort_by_key(|(weight, _)| *weight);
        all.members = members.into_iter().map(|(_, member)| member).collect();
        Ok(all)
    }

    /// `None` for a page that may differ from the others with its scripts in ways that its `first`
    /// visit does not show.
    fn template_of(
        &self,
        row: &PageRow,
        first: &Observation,
        blocks: Option<&BlockPolicy>,
    ) -> io::Result<Option<u64>> {
        let recording = &self.origin.recording;
        let has_gained_scripts =
            blocks.is_some_and(|blocks| first.blocked.keys().any(|url| blocks.spares(url)));
        let has_storage = row
            .document(recording)?
            .is_some_and(|document| has_saved_storage(&document));
        if has_gained_scripts || has_storage || first.features.is_none() {
            return Ok(None);
        }
        let files = row
            .served_as(Use::Script)
            .map(|id| Ok(recording.record(id)?.payload));
        Ok(Some(
            self.hasher
                .hash_one(files.collect::<io::Result<BTreeSet<_>>>()?),
        ))
    }

    /// The places of the pages that there is something to explore on.
    pub fn candidates(&self) -> impl Iterator<Item = usize> {
        self.members.iter().map(|member| member.at)
    }

    fn key(&self, template: u64, what: impl Hash) -> u64 {
        self.hasher.hash_one((template, what))
    }

    /// Gives the traits that always call for exploring, which are the template itself and the
    /// handlers, and then the functions of script files that ran.
    fn code_of(
        &self,
        template: u64,
        seen: &Observation,
    ) -> io::Result<(HashSet<u64>, HashSet<u64>)> {
        let documents = seen
            .served
            .iter()
            .filter(|(_, purpose)| matches!(purpose, Use::Page | Use::Frame));
        let documents = documents
            .map(|(id, _)| self.origin.recording.record(*id))
            .collect::<io::Result<Vec<_>>>()?;
        let is_document = |url: &String| {
            documents
                .iter()
                .any(|record| record.target_uri() == url.split('#').next())
        };
        let mut functions = HashSet::new();
        for used in seen
            .scripts
            .values()
            .filter(|used| !used.urls.iter().any(is_document))
        {
            functions.extend(
                used.ran
                    .union(&used.forced)
                    .map(|function| self.key(template, (used.text, function))),
            );
        }
        let handlers = seen
            .registered
            .iter()
            .map(|code| self.key(template, without_data(code)));
        Ok((handlers.chain([template]).collect(), functions))
    }

    /// Whether a visit got something of substance that no earlier one did.
    fn is_fruitful(&mut self, seen: &Observation) -> io::Result<bool> {
        let recording = &self.origin.recording;
        let mut is_fruitful = false;
        for &(id, purpose) in seen.served.iter().filter(|(id, _)| self.known.insert(*id)) {
            let record = recording.record(id)?;
            let is_new = if self.origin.is_live() {
                let same_url = record
                    .url()
                    .map_or(Ok(Vec::new()), |url| recording.find_all(&url))?;
                same_url
                    .iter()
                    .chain([&id])
                    .all(|id| id.0 >= self.loaded_records)
            } else {
                // An archive loses nothing by a response that is not asked for, but code may run on
                // it.
                purpose != Use::Other
            };
            let has_substance = purpose == Use::Data || record.payload.len > MAX_BEACON_LEN;
            is_fruitful |= is_new && record.status() == Some(200) && has_substance;
        }
        Ok(is_fruitful)
    }

    /// Settles the traits of the pages that have been explored since the last wave.
    fn learn(&mut self, rows: &[PageRow]) -> io::Result<()> {
        let store = &self.origin.store;
        for index in 0..self.members.len() {
            let Member {
                at,
                template,
                learnt,
                ..
            } = self.members[index];
            let row = &rows[at];
            self.members[index].learnt = row.seen.len();
            let mut is_fruitful = false;
            for seen in &row.seen[learnt..] {
                is_fruitful |= self.is_fruitful(&store.load(*seen)?)?;
            }
            let is_over = row.explored.is_some_and(|explored| {
                !explored.cut_short && explored.thoroughness >= Thoroughness::Brief
            });
            let settles = row.seen.len() > learnt && is_over && !is_fruitful && !row.holds_back;
            let (true, Some(template)) = (settles, template) else {
                continue;
            };
            for (index, seen) in row.observations(store).enumerate() {
                let seen = seen?;
                let (code, functions) = self.code_of(template, &seen)?;
                self.settled.extend(functions);
                if row.is_explored {
                    self.settled.extend(code);
                }
                if row.is_explored || index >= learnt {
                    for feature in seen.features.iter().flatten() {
                        self.settled.insert(self.key(template, feature));
                    }
                }
            }
        }
        Ok(())
    }

    fn open_traits(&self, member: &Member, template: u64, row: &PageRow) -> io::Result<Open> {
        let mut open = Open::default();
        let mut all_functions = HashSet::new();
        for (index, seen) in row.observations(&self.origin.store).enumerate() {
            let seen = seen?;
            let (code, functions) = self.code_of(template, &seen)?;
            open.code.extend(code);
            // A first visit lists the features that there are, and an exploring those that it has
            // tried.
            let features = seen.features.unwrap_or_default();
            if index < member.first_loads {
                all_functions.extend(functions);
                open.features.extend(features);
            } else {
                open.features.retain(|feature| !features.contains(feature));
            }
        }
        open.widgets = open
            .features
            .iter()
            .filter(|feature| feature.is_widget)
            .copied()
            .collect();
        open.code.retain(|key| !self.settled.contains(key));
        open.features
            .retain(|feature| !self.settled.contains(&self.key(template, feature)));
        // Functions are judged once the first page of the template is done.
        let unsettled = &all_functions - &self.settled;
        if unsettled.len() >= FEW_FUNCTIONS && !open.code.contains(&template) {
            if unsettled.len() * OWN_SHARE > all_functions.len() {
                open.code.extend(unsettled);
            } else if row.explored.is_none() {
                open.functions = unsettled;
            }
        }
        Ok(open)
    }

    /// What to do next, by the place of the page. Nothing is left once this is empty.
    pub fn next_wave(&mut self, rows: &[PageRow]) -> io::Result<BTreeMap<usize, Task>> {
        self.learn(rows)?;
        // The first page of most sites fetches the scripts that are loaded on demand, and the
        // second finds them there. So the first two waves take one page for each trait, and each
        // later one twice as many as the last.
        let mut wave = Wave {
            counts: HashMap::new(),
            width: 2_u32.saturating_pow(self.waves.saturating_sub(1)),
        };
        let mut tasks = BTreeMap::new();
        for index in 0..self.members.len() {
            let member = &self.members[index];
            let at = member.at;
            let row = &rows[member.at];
            if member.is_done || row.is_explored || row.is_passed_over {
                continue;
            }
            let wants_all = row.explored.is_some_and(|explored| {
                explored.cut_short || explored.thoroughness == Thoroughness::Thwarted
            });
            let (false, Some(template)) = (wants_all, member.template) else {
                tasks.insert(at, Task::All);
                continue;
            };
            let open = self.open_traits(member, template, row)?;
            self.members[index].is_done =
                open.code.is_empty() && open.functions.is_empty() && open.features.is_empty();
            if let Some(task) = wave.assign(open, |feature| self.key(template, feature)) {
                tasks.insert(at, task);
            }
        }
        self.waves += 1;
        Ok(tasks)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_open_trait_is_given_to_one_page_of_a_wave() {
        let features = |hashes: &[u64]| {
            hashes
                .iter()
                .map(|&hash| Feature {
                    hash,
                    is_widget: false,
                })
                .collect()
        };
        let only = |hashes| Some(Task::Only(features(hashes)));
        let mut wave = Wave {
            counts: HashMap::new(),
            width: 1,
        };
        for (code, functions, open_features, expect) in [
            (&[1][..], 0..0, &[10][..], Some(Task::All)),
            (&[1], 0..0, &[10], None),
            (&[1], 0..0, &[10, 11], only(&[11])),
            (&[1, 2], 0..0, &[], Some(Task::All)),
            (&[], 100..107, &[], None),
            (&[], 100..108, &[], only(&[99])),
            (&[], 101..109, &[], None),
        ] {
            let open = Open {
                code: code.iter().copied().collect(),
                functions: functions.collect(),
                features: features(open_features),
                widgets: [Feature {
                    hash: 99,
                    is_widget: true,
                }]
                .into(),
            };
            assert_eq!(wave.assign(open, |feature| feature.hash), expect);
        }
    }

    #[test]
    fn handlers_that_differ_only_in_data_are_one() {
        assert_eq!(
            without_data("show('a', 12)"),
            without_data("show('b\"c', 3)")
        );
        assert_ne!(without_data("show('a')"), without_data("hide('a')"));
    }
}
