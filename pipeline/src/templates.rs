//! Chooses which pages to explore. The pages that load the same script files are one template.
//!
//! A page has traits: the functions that it runs, the handlers that it registers, and its features. A trait is
//! settled for the template once a page that has it was explored to the end, and got no response from that which
//! was new to the run. A page needs exploring only for the traits that are not settled. So a site whose every page
//! loads content of its own on a click has every page explored.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, Hash, RandomState};

use leanwarc_crawler::{Feature, Observation, Origin, RecordId, Screen, Thoroughness, Use, has_saved_storage};

use crate::pages::PageRun;

/// From this page of a template on, one is explored each time that their number has doubled.
const FIRST_SAMPLE: usize = 128;
/// A page with so many unsettled functions has all its widgets tried. If they are one in `OWN_SHARE` of its functions,
/// it is explored in full.
const FEW_FUNCTIONS: usize = 8;
const OWN_SHARE: usize = 5;
/// The answer to a beacon is no longer than this.
const MAX_BEACON_LEN: u64 = 100;

/// What to try on a page.
#[derive(PartialEq, Eq)]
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
    /// How many of its observations come from its first visit, and how many have been learnt from.
    screened: usize,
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
fn without_data(code: &str) -> String {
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

impl<'a> Templates<'a> {
    /// `pages` have had their first visits, at the end of which there were `loaded_records`.
    pub fn new(
        origin: &'a Origin,
        pages: &[PageRun],
        screen: Option<&Screen>,
        loaded_records: usize,
        shares: bool,
    ) -> Self {
        let known = pages.iter().flat_map(|run| run.served().map(|(id, _)| id)).collect();
        let (hasher, members, settled) = Default::default();
        let mut all = Self { origin, hasher, members, settled, known, loaded_records, waves: 0 };
        let (mut sizes, mut members) = (HashMap::<_, usize>::new(), Vec::new());
        for (at, run) in pages.iter().enumerate().filter(|(_, run)| run.is_shown) {
            let Some(first) = run.seen.first() else { continue };
            let first = origin.store.unshelve(*first);
            // A live page without scripts may still load other images at another width.
            if !origin.is_live() && first.scripts.is_empty() && run.seen.len() == 1 {
                continue;
            }
            let has_changed = screen.is_some_and(|screen| first.blocked.keys().any(|url| screen.spares(url)));
            let files = run.served().filter(|(_, purpose)| *purpose == Use::Script);
            let files: BTreeSet<_> = files.map(|(id, _)| origin.recording.get(id).payload).collect();
            // What is in its storage may make it another page than the others.
            let is_apart = has_changed || run.document.is_some_and(|id| has_saved_storage(&origin.recording.get(id)));
            let template = (shares && !is_apart && first.features.is_some()).then(|| all.hasher.hash_one(files));
            let size = *sizes.entry(template).and_modify(|size| *size += 1).or_insert(1);
            let template = template.filter(|_| !(size >= FIRST_SAMPLE && size.is_power_of_two()));
            // Exploring takes time by the size of the document.
            let widgets = first.features.iter().flatten().filter(|feature| feature.is_widget).count();
            let weight = (all.code_of(0, &first).0.len(), widgets, Reverse(run.document_len(origin)));
            let screened = run.seen.len();
            members.push((Reverse(weight), Member { at, template, screened, learnt: screened, is_done: false }));
        }
        members.sort_by_key(|(weight, _)| *weight);
        all.members = members.into_iter().map(|(_, member)| member).collect();
        all
    }

    /// The places of the pages that there is something to explore on.
    pub fn candidates(&self) -> impl Iterator<Item = usize> {
        self.members.iter().map(|member| member.at)
    }

    fn key(&self, template: u64, what: impl Hash) -> u64 {
        self.hasher.hash_one((template, what))
    }

    /// What always calls for exploring: the template itself and the handlers. And the functions of script files that ran.
    fn code_of(&self, template: u64, seen: &Observation) -> (HashSet<u64>, HashSet<u64>) {
        let documents = seen.served.iter().filter(|(_, purpose)| matches!(purpose, Use::Page | Use::Frame));
        let documents: Vec<_> = documents.map(|(id, _)| self.origin.recording.get(*id)).collect();
        let is_document = |url: &String| documents.iter().any(|record| record.uri() == url.split('#').next());
        let files = seen.scripts.values().filter(|used| !used.urls.iter().any(is_document));
        let functions = files
            .flat_map(|used| used.ran.union(&used.forced).map(|function| self.key(template, (used.text, function))));
        let handlers = seen.registered.iter().map(|code| self.key(template, without_data(code)));
        (handlers.chain([template]).collect(), functions.collect())
    }

    /// Whether a visit got something of substance that no earlier one did.
    fn is_fruitful(&mut self, seen: &Observation) -> bool {
        let (recording, mut is_fruitful) = (&self.origin.recording, false);
        for &(id, purpose) in seen.served.iter().filter(|(id, _)| self.known.insert(*id)) {
            let record = recording.get(id);
            let earlier = record.url().map(|url| recording.lookup_all(&url)).unwrap_or_default();
            // An archive loses nothing by a response that is not asked for, but code may run on it.
            let is_new = match self.origin.is_live() {
                true => earlier.iter().chain([&id]).all(|id| id.0 >= self.loaded_records),
                false => purpose != Use::Other,
            };
            is_fruitful |=
                is_new && record.status() == Some(200) && (purpose == Use::Data || record.payload.len > MAX_BEACON_LEN);
        }
        is_fruitful
    }

    fn learn(&mut self, pages: &[PageRun]) {
        for index in 0..self.members.len() {
            let Member { at, template, learnt, .. } = self.members[index];
            let run = &pages[at];
            self.members[index].learnt = run.seen.len();
            let news = &run.seen[learnt..];
            let is_fruitful =
                news.iter().filter(|seen| self.is_fruitful(&self.origin.store.unshelve(**seen))).count() > 0;
            let is_over = run
                .explored
                .is_some_and(|explored| !explored.cut_short && explored.thoroughness >= Thoroughness::Brief);
            let Some(template) = template.filter(|_| !news.is_empty() && is_over && !is_fruitful && !run.holds_back)
            else {
                continue;
            };
            for (index, seen) in run.seen.iter().enumerate() {
                let seen = self.origin.store.unshelve(*seen);
                let (code, functions) = self.code_of(template, &seen);
                let tried = seen.features.iter().flatten().filter(|_| run.is_explored || index >= learnt);
                let tried: Vec<_> = tried.map(|feature| self.key(template, feature)).collect();
                self.settled.extend(code.into_iter().filter(|_| run.is_explored).chain(functions).chain(tried));
            }
        }
    }

    fn open_traits(&self, member: &Member, template: u64, run: &PageRun) -> Open {
        let (mut open, mut all_functions) = (Open::default(), HashSet::new());
        for (index, seen) in run.seen.iter().enumerate() {
            let (seen, is_first) = (self.origin.store.unshelve(*seen), index < member.screened);
            let (code, functions) = self.code_of(template, &seen);
            open.code.extend(code);
            all_functions.extend(functions.into_iter().filter(|_| is_first));
            for feature in seen.features.iter().flatten() {
                _ = if is_first { open.features.insert(*feature) } else { open.features.remove(feature) };
            }
        }
        open.widgets = open.features.iter().filter(|feature| feature.is_widget).copied().collect();
        open.code.retain(|key| !self.settled.contains(key));
        open.features.retain(|feature| !self.settled.contains(&self.key(template, feature)));
        // Functions are judged once the first page of the template is done.
        let unsettled = &all_functions - &self.settled;
        if unsettled.len() >= FEW_FUNCTIONS && !open.code.contains(&template) {
            if unsettled.len() * OWN_SHARE > all_functions.len() {
                open.code.extend(unsettled);
            } else if run.explored.is_none() {
                open.functions = unsettled;
            }
        }
        open
    }

    /// What to do next, by the place of the page. Nothing is left once this is empty.
    pub fn next_wave(&mut self, pages: &[PageRun]) -> BTreeMap<usize, Task> {
        self.learn(pages);
        // So many pages are explored for one trait. The first of most sites fetches the scripts that are loaded on
        // demand, and the second finds them there.
        let width = 2_u32.saturating_pow(self.waves.saturating_sub(1));
        let (mut tasks, mut takers) = (BTreeMap::new(), HashMap::<u64, u32>::new());
        for index in 0..self.members.len() {
            let (member, run) = (&self.members[index], &pages[self.members[index].at]);
            if member.is_done || run.is_explored {
                continue;
            }
            let at = member.at;
            let wants_all = run
                .explored
                .is_some_and(|explored| explored.cut_short || explored.thoroughness == Thoroughness::Thwarted);
            let Some(template) = member.template.filter(|_| !wants_all) else {
                tasks.insert(at, Task::All);
                continue;
            };
            let Open { code, functions, mut features, widgets } = self.open_traits(member, template, run);
            self.members[index].is_done = code.is_empty() && functions.is_empty() && features.is_empty();
            let is_free = |key: &u64| takers.get(key).is_none_or(|count| *count < width);
            let wants_all = code.iter().any(is_free);
            let wants_widgets = functions.iter().filter(|key| is_free(key)).count() >= FEW_FUNCTIONS;
            features.retain(|feature| wants_all || is_free(&self.key(template, feature)));
            // A settled widget may be out of reach without harm.
            features.extend(
                widgets.into_iter().filter(|_| wants_widgets).map(|widget| Feature { is_widget: false, ..widget }),
            );
            let taken = code
                .into_iter()
                .filter(|_| wants_all)
                .chain(functions.into_iter().filter(|_| wants_all || wants_widgets));
            taken
                .chain(features.iter().map(|feature| self.key(template, feature)))
                .for_each(|key| *takers.entry(key).or_default() += 1);
            if wants_all || wants_widgets || !features.is_empty() {
                tasks.insert(at, if wants_all { Task::All } else { Task::Only(features) });
            }
        }
        self.waves += 1;
        tasks
    }
}
