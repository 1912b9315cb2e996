//! Decides which records are left out: blocked ones, and those that only blocked scripts load.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::io;

use leanwarc_archive::{MediaKind, RecordType, Store, fingerprint};
use leanwarc_crawler::{BlockPolicy, Observation, Origin, RecordId, Recording};
use leanwarc_determinism::canonical;
use leanwarc_filters::{Query, Rule};
use url::Url;

use crate::filter_check::named::named_parts;
use crate::pages::table::{PageTable, Timeline};

/// Why a record is left out.
#[derive(Clone)]
pub(crate) struct Cause {
    pub rule: Rule,
    /// The blocked script that loads it, if the rule matches that.
    pub loaded_by: Option<String>,
}

pub(crate) type Drops = BTreeMap<RecordId, Cause>;

/// Collects the records to leave out. A URL that any page needs stays, with all its captures, since
/// a replay tool may choose any of them.
struct DropFinder<'a> {
    recording: &'a Recording,
    /// The fingerprints of the canonical URLs that pages need.
    needed: HashSet<u64>,
    drops: Drops,
}

impl DropFinder<'_> {
    fn is_needed(&self, url: &Url) -> bool {
        self.needed.contains(&fingerprint(canonical(url)))
    }

    fn leave_out(&mut self, id: RecordId, cause: &Cause) -> io::Result<()> {
        if self
            .recording
            .record(id)?
            .url()
            .is_some_and(|url| !self.is_needed(&url))
        {
            self.drops.entry(id).or_insert_with(|| cause.clone());
        }
        Ok(())
    }

    /// Leaves out what visits have blocked. Gives, for each such URL, the cause for dropping what
    /// only it loads.
    fn leave_out_blocked(
        &mut self,
        pages: &PageTable,
        store: &Store,
    ) -> io::Result<HashMap<String, Cause>> {
        let mut blocked = HashMap::new();
        for seen in pages.rows().iter().flat_map(|row| row.observations(store)) {
            for (url, rule) in seen?.blocked {
                if blocked.contains_key(url.as_str()) || self.is_needed(&url) {
                    continue;
                }
                let cause = Cause {
                    rule,
                    loaded_by: None,
                };
                let captures = self.recording.find_all(&url)?;
                captures
                    .into_iter()
                    .try_for_each(|id| self.leave_out(id, &cause))?;
                blocked.insert(
                    url.to_string(),
                    Cause {
                        loaded_by: Some(url.into()),
                        ..cause
                    },
                );
            }
        }
        Ok(blocked)
    }

    /// A script that no visit asked for is judged as if the page nearest in time had, in the frame
    /// that its request names.
    fn leave_out_listed_scripts(
        &mut self,
        blocks: &BlockPolicy,
        pages: &PageTable,
    ) -> io::Result<()> {
        let timeline = Timeline::of(pages.shown());
        for found in self.recording.records().without_requests() {
            let (at, record) = found?;
            if !record.is(RecordType::Response) || record.media_kind() != MediaKind::Script {
                continue;
            }
            let nearest = timeline.nearest(record.date().unwrap_or_default());
            let Some((nearest, url)) = nearest.zip(record.url()) else {
                continue;
            };
            let frame = self.recording.referrer(RecordId(at))?;
            let query = Query {
                url: &url,
                page: pages.rows()[nearest].url(),
                kind: "script",
            };
            if let Some(rule) = blocks.blocks_in(frame.as_ref().unwrap_or(query.page), &query) {
                self.leave_out(
                    RecordId(at),
                    &Cause {
                        rule,
                        loaded_by: None,
                    },
                )?;
            }
        }
        Ok(())
    }

    /// Leaves out what `blocked` scripts have loaded in a `trial`, which is a visit that let them
    /// through.
    fn leave_out_loaded(
        &mut self,
        trial: &Observation,
        blocked: &HashMap<String, Cause>,
    ) -> io::Result<()> {
        let traced = trace_to_blocked(&trial.initiators, blocked, |url| self.is_needed(url));
        for (id, _) in &trial.served {
            let url = self.recording.record(*id)?.url();
            if let Some(cause) = url.and_then(|url| traced.get(&canonical(&url))) {
                self.leave_out(*id, cause)?;
            }
        }
        Ok(())
    }
}

/// Follows `initiators`, which has the URLs that led to each request, from the `blocked` URLs on.
/// Gives the value of the blocked URL that leads to each canonical URL. It does not go through a
/// URL that is needed.
fn trace_to_blocked<'a, T>(
    initiators: &BTreeMap<String, BTreeSet<String>>,
    blocked: &'a HashMap<String, T>,
    is_needed: impl Fn(&Url) -> bool,
) -> HashMap<String, &'a T> {
    let named = initiators
        .iter()
        .flat_map(|(url, causes)| causes.iter().chain([url]));
    let mut traced: HashMap<_, _> = named
        .filter_map(|url| Some((url, blocked.get(url)?)))
        .collect();
    let mut open: Vec<_> = initiators.iter().collect();
    open.retain(|(url, _)| {
        !traced.contains_key(url) && Url::parse(url).is_ok_and(|url| !is_needed(&url))
    });
    loop {
        let count = open.len();
        open.retain(|(url, causes)| {
            match causes.iter().find_map(|cause| traced.get(cause).copied()) {
                Some(value) => traced.insert(url, value).is_some(),
                None => true,
            }
        });
        if open.len() == count {
            break;
        }
    }
    traced
        .into_iter()
        .filter_map(|(url, value)| Some((canonical(&Url::parse(url).ok()?), value)))
        .collect()
}

/// The records that `blocks` makes useless. `needed` is what has to stay beside all that `pages`
/// were served.
pub(crate) fn find_drops(
    origin: &Origin,
    blocks: &BlockPolicy,
    pages: &PageTable,
    mut needed: BTreeSet<RecordId>,
) -> io::Result<Drops> {
    let mut finder = DropFinder {
        recording: &origin.recording,
        needed: HashSet::new(),
        drops: Drops::new(),
    };
    needed.extend(
        pages
            .rows()
            .iter()
            .flat_map(|row| row.served_ids().chain(row.facts.document)),
    );
    for row in pages.rows() {
        needed.extend(named_parts(row, origin, blocks)?);
    }
    for id in needed {
        let url = origin.recording.record(id)?.url();
        finder
            .needed
            .extend(url.map(|url| fingerprint(canonical(&url))));
    }
    let blocked = finder.leave_out_blocked(pages, &origin.store)?;
    finder.leave_out_listed_scripts(blocks, pages)?;
    for trial in pages.rows().iter().flat_map(|row| &row.trials) {
        finder.leave_out_loaded(&origin.store.load(*trial)?, &blocked)?;
    }
    Ok(finder.drops)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_blocked_script_loads_is_traced_unless_a_page_needs_it() {
        let url = |name: char| format!("http://a.test/{name}");
        let blocked = HashMap::from([(url('t'), ())]);
        // "tp" says that t has loaded p.
        for (loads, needed, expect) in [
            ("tp", "", "pt"),
            ("ba tb", "", "abt"),
            ("ba tb", "b", "t"),
            ("da tp", "", "pt"),
            ("ab ba", "", ""),
        ] {
            let mut initiators = BTreeMap::<_, BTreeSet<_>>::new();
            for pair in loads
                .split(' ')
                .map(|pair| Vec::from_iter(pair.chars().map(url)))
            {
                initiators
                    .entry(pair[1].clone())
                    .or_default()
                    .insert(pair[0].clone());
            }
            let traced = trace_to_blocked(&initiators, &blocked, |url| {
                needed.contains(&url.path()[1..])
            });
            let names: BTreeSet<_> = traced.keys().map(|form| &form[7..8]).collect();
            assert_eq!(String::from_iter(names), expect, "{loads}");
        }
    }
}
