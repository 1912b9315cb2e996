//! Decides which records are left out: blocked ones, and those that only blocked scripts load.

use std::collections::{BTreeMap, HashMap, HashSet};

use leanwarc_archive::{MediaKind, fingerprint, request_of};
use leanwarc_crawler::{Origin, RecordId, Screen};
use leanwarc_determinism::canonical;
use leanwarc_filters::{Query, Rule};
use url::Url;

use crate::pages::{PageRun, Timeline};

/// Why a record is left out.
#[derive(Clone)]
pub(crate) struct Cause {
    pub rule: Rule,
    /// The blocked script that loads it, if the rule matches that.
    pub loaded_by: Option<String>,
}

pub(crate) type Drops = BTreeMap<RecordId, Cause>;

/// `held` is what pages that were not observed may use. A URL that any page needs stays, with all
/// its recordings, since a replay tool may choose any of them.
pub(crate) fn find_drops(origin: &Origin, screen: &Screen, pages: &[PageRun], held: &[RecordId]) -> Drops {
    let recording = &origin.recording;
    let used = pages.iter().flat_map(|run| run.served().map(|(id, _)| id).chain(run.document));
    let used: HashSet<_> = used.chain(held.iter().copied()).collect();
    let needed: HashSet<_> = used.into_iter().filter_map(|id| Some(canonical(&recording.get(id).url()?))).collect();
    let mut drops = Drops::new();
    let mut leave_out = |id: RecordId, cause: &Cause| {
        if recording.get(id).url().is_some_and(|url| !needed.contains(&canonical(&url))) {
            drops.entry(id).or_insert_with(|| cause.clone());
        }
    };

    let (mut blocked, mut judged) = (HashMap::new(), HashSet::new());
    let all_blocked = pages.iter().flat_map(|run| run.observations(&origin.store)).flat_map(|seen| seen.blocked);
    for (url, rule) in
        all_blocked.filter(|(url, _)| judged.insert(fingerprint(url)) && !needed.contains(&canonical(url)))
    {
        let cause = Cause { rule, loaded_by: None };
        recording.lookup_all(&url).into_iter().for_each(|id| leave_out(id, &cause));
        blocked.insert(url.to_string(), Cause { loaded_by: Some(url.into()), ..cause });
    }

    // A script that no visit asked for is judged as if the page nearest in time had, in the frame that its request
    // names.
    let timeline = Timeline::of(pages.iter().enumerate().filter(|(_, run)| run.is_shown));
    let records = recording.records();
    for (at, (record, request)) in records.iter().zip(request_of(records.iter())).enumerate() {
        if !record.is("response") || record.media_kind() != MediaKind::Script {
            continue;
        }
        let nearest = timeline.nearest(record.date().unwrap_or_default()).map(|at| &pages[at]);
        let frame = request.and_then(|at| Url::parse(records.get(at).header("referer")?).ok());
        let rule = nearest.zip(record.url()).and_then(|(run, url)| {
            let query = Query { url: &url, page: &run.page.url, kind: "script" };
            screen.blocks_in(frame.as_ref().unwrap_or(query.page), &query)
        });
        if let Some(rule) = rule {
            leave_out(RecordId(at), &Cause { rule, loaded_by: None });
        }
    }
    for trial in pages.iter().flat_map(|run| &run.trials).map(|trial| origin.store.unshelve(*trial)) {
        let named = trial.initiators.iter().flat_map(|(url, causes)| causes.iter().chain([url]));
        let mut traced: HashMap<_, _> =
            named.filter_map(|url| Some((url.clone(), blocked.get(url)?.clone()))).collect();
        loop {
            let untraced = trial.initiators.iter().filter(|(url, _)| !traced.contains_key(*url));
            let found = untraced.filter(|(url, _)| Url::parse(url).is_ok_and(|url| !needed.contains(&canonical(&url))));
            let found = found.filter_map(|(url, causes)| {
                Some((url.clone(), causes.iter().find_map(|cause| traced.get(cause))?.clone()))
            });
            let found: Vec<_> = found.collect();
            if found.is_empty() {
                break;
            }
            traced.extend(found);
        }
        let traced: HashMap<_, _> =
            traced.iter().filter_map(|(url, cause)| Some((canonical(&Url::parse(url).ok()?), cause))).collect();
        for (id, _) in &trial.served {
            let cause = recording.get(*id).url().and_then(|url| traced.get(&canonical(&url)));
            if let Some(cause) = cause {
                leave_out(*id, cause);
            }
        }
    }
    drops
}
