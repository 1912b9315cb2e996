//! Works out the sizes and the rows of the report.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;

use leanwarc_archive::{Blob, MediaKind, Record, Records, Store, gzip_len, request_of, timestamp14};
use leanwarc_crawler::{Origin, RecordId, Thoroughness};
use leanwarc_eval as eval;
use leanwarc_filters::Rule;
use parking_lot::Mutex;
use rayon::prelude::*;
use url::{Position, Url};

use crate::deduping::{AS_SCRIPT, Elsewhere};
use crate::drops::Drops;
use crate::ledger::{Ledger, site_of};
use crate::pages::PageRun;
use crate::portraits::file_names;
use crate::reduction::Reduction;

/// A size after each stage: as read, filtered, pruned, finished, and as written beside an earlier run.
pub(crate) fn size([before, filtered, pruned, finished, after]: [u64; 5], is_live: bool) -> eval::Size {
    let less = |from: u64, to: u64| from as i64 - to as i64;
    eval::Size {
        // What a crawl drops, it fetched only to check a filter.
        before: if is_live { filtered } else { before },
        after,
        removed_by_filtering: (!is_live).then(|| less(before, filtered)),
        removed_by_pruning: less(filtered, pruned),
        added: less(finished, pruned),
        removed_by_earlier_run: less(finished, after),
    }
}

/// Gives each type of resource and each page its bytes.
pub(crate) fn set_shares(report: &mut eval::Report, before: &eval::Breakdown, after: &eval::Breakdown) {
    let bytes = |all: &eval::Breakdown, kind| all.by_type.get(kind).map_or(0, |stored| stored.bytes);
    let types = before.by_type.keys().chain(after.by_type.keys());
    report.storage.by_type =
        types.map(|kind| (*kind, eval::Change { before: bytes(before, kind), after: bytes(after, kind) })).collect();
    for (page, (before, after)) in report.pages.iter_mut().zip(before.by_page.iter().zip(&after.by_page)) {
        page.total_bytes = eval::Change { before: before.bytes, after: after.bytes };
        page.js_bytes = eval::Change { before: before.js_bytes, after: after.js_bytes };
    }
}

/// Tells each page which of the report's scripts and dropped records are its own.
pub(crate) fn link_pages(
    report: &mut eval::Report,
    ledger: &Ledger,
    records: &Records,
    drops: &Drops,
    reduction: Option<&Reduction>,
) {
    let rows: HashMap<_, _> =
        report.scripts.iter().enumerate().map(|(at, row)| ((row.digest.clone(), row.inline), at)).collect();
    let files =
        records.iter().enumerate().filter(|(at, record)| is_script(record) && !drops.contains_key(&RecordId(*at)));
    let files = files
        .flat_map(|(_, record)| Vec::from_iter(ledger.pages_of(&record).map(|page| (page, record.payload, false))));
    let ran = reduction.into_iter().flat_map(|reduction| reduction.used.iter().enumerate());
    let ran = ran.flat_map(|(page, keys)| keys.iter().map(move |key| (page, key.body, key.inline)));
    let links = files
        .chain(ran)
        .filter_map(|(page, body, inline)| Some((page, *rows.get(&(body.digest.to_string(), inline))?)));
    for (page, row) in links.collect::<BTreeSet<_>>() {
        if let Some(page) = report.pages.get_mut(page) {
            page.scripts.push(row);
        }
    }
    for (row, page) in drops
        .keys()
        .enumerate()
        .flat_map(|(row, id)| Vec::from_iter(ledger.pages_of(&records.get(id.0)).map(|page| (row, page))))
    {
        if let Some(page) = report.pages.get_mut(page) {
            page.dropped.push(row);
        }
    }
}

/// Why a record holds only a part of its body, if it does.
pub(crate) fn cut_because(record: &Record) -> Option<&'static str> {
    Some(match record.warc.get("WARC-Truncated")? {
        "length" => "it is larger than the limit",
        "time" => "it did not end within the time limit",
        "disconnect" => "the download broke off",
        _ => "the server sent no more",
    })
}

/// Says where a page has ended, if that is not at its own URL. It may be a login form.
fn ending_of(run: &PageRun, document: Option<&Record>) -> Option<String> {
    let is_other = |url: &Url| url[..Position::AfterQuery] != run.page.url[..Position::AfterQuery];
    let forward = run.leads_to.clone().filter(is_other).map(|url| format!("it sends its reader on to {url}"));
    forward.or_else(|| document?.url().filter(is_other).map(|url| format!("it ended at {url}")))
}

pub(crate) fn is_script(record: &Record) -> bool {
    (record.is("response") || record.is("resource"))
        && record.media_kind() == MediaKind::Script
        && record.payload.len > 0
}

fn filtered(url: &str, rule: &Rule) -> eval::Filtered {
    let Rule { list, rule, category, reason } = rule.clone();
    eval::Filtered { url: url.into(), list, rule, category, reason }
}

pub(crate) struct Reporter<'a> {
    origin: &'a Origin,
    store: &'a Store,
    gzipped: Mutex<HashMap<Blob, u64>>,
}

impl<'a> Reporter<'a> {
    pub fn new(origin: &'a Origin) -> Self {
        Self { origin, store: &origin.store, gzipped: Mutex::default() }
    }

    pub fn gzipped(&self, body: Blob) -> io::Result<u64> {
        let known = self.gzipped.lock().get(&body).copied();
        let len = known.map_or_else(|| gzip_len(body, self.store), Ok)?;
        self.gzipped.lock().insert(body, len);
        Ok(len)
    }

    /// The distinct bodies that `records` serve as JavaScript, each gzipped alone.
    pub fn script_bytes(&self, records: impl Iterator<Item = Record>, elsewhere: &Elsewhere) -> io::Result<u64> {
        let bodies: BTreeSet<_> = records.filter(is_script).map(|record| record.payload).collect();
        bodies
            .into_par_iter()
            .filter(|body| !elsewhere.contains_key(&(*body, AS_SCRIPT)))
            .map(|body| self.gzipped(body))
            .sum()
    }

    pub fn held_back_bytes(&self, held: &BTreeSet<RecordId>) -> io::Result<u64> {
        self.script_bytes(held.iter().map(|id| self.origin.recording.get(*id)), &Elsewhere::new())
    }

    pub fn page(&self, at: usize, run: &PageRun, held: &BTreeSet<RecordId>) -> io::Result<eval::Page> {
        let document = run.document.map(|id| self.origin.recording.get(id));
        let served: BTreeSet<_> = run.served().filter_map(|(id, _)| self.origin.recording.get(id).url()).collect();
        let unserved = |url: &&Url| !served.contains(url);
        let blocked: BTreeMap<_, _> =
            run.observations(self.store).flat_map(|seen| seen.blocked).filter(|(url, _)| unserved(&url)).collect();
        // Exploring provokes requests without end, so only those of the first visit are listed.
        let first = run.first_seen(self.store);
        let missing = first.missing.iter().chain(&run.missing);
        let missing: BTreeMap<_, _> = missing.filter(|(url, _)| unserved(url)).collect();
        let ((status, reason), [screenshot, text]) = (run.outcome(), file_names(at, run.portrayed));
        let remarks = [reason.map(String::from), ending_of(run, document.as_ref())];
        let spared = run.spared.iter().map(|spared| eval::Filtered {
            reason: spared.because.clone(),
            ..filtered(spared.url.as_str(), &spared.rule)
        });
        let left_whole = run.verified.iter().flat_map(|verified| &verified.kept_whole);
        let left_whole = left_whole.filter_map(|url| self.origin.recording.lookup(&Url::parse(url).ok()?, &run.page));
        Ok(eval::Page {
            url: run.page.url.to_string(),
            site: site_of(&run.page.url).into(),
            total_bytes: eval::Change::default(),
            js_bytes: eval::Change::default(),
            scripts: Vec::new(),
            dropped: Vec::new(),
            timestamp: timestamp14(document.as_ref().and_then(|record| record.date()).unwrap_or(run.page.date)),
            status,
            reason: remarks.into_iter().flatten().reduce(|all, next| format!("{all}; {next}")),
            screenshot,
            text,
            title: run.title.clone(),
            http_status: document.and_then(|record| record.status()),
            held_back_bytes: self.held_back_bytes(&held.iter().copied().chain(left_whole).collect())?,
            explored: run.explored.map(|done| eval::Explored {
                actions: done.actions,
                loads: done.loads,
                cut_short: done.cut_short,
                extent: match done.thoroughness {
                    Thoroughness::Full => eval::Extent::Full,
                    Thoroughness::Brief | Thoroughness::Thwarted => eval::Extent::Brief,
                    Thoroughness::Shared => eval::Extent::Shared,
                },
            }),
            verified: run.verified.clone(),
            blocked: blocked.into_iter().map(|(url, rule)| filtered(url.as_str(), &rule)).collect(),
            spared: spared.collect(),
            missing: missing
                .into_iter()
                .map(|(url, reason)| eval::Missing { url: url.to_string(), reason: reason.clone() })
                .collect(),
        })
    }

    pub fn truncated(&self) -> Vec<eval::Truncated> {
        let recording = &self.origin.recording;
        let rows = (0..recording.count()).map(RecordId).filter_map(|id| {
            let record = recording.get(id);
            let (reason, url) = (cut_because(&record).filter(|_| record.is("response"))?.into(), record.uri()?.into());
            Some(eval::Truncated { url, reason, bytes: record.payload.len, page: recording.owner(id).map(Into::into) })
        });
        rows.collect()
    }

    /// Each script among the records that were `kept`, and each other one that was cut. Largest first.
    pub fn scripts(&self, kept: &Records, reduction: Option<&Reduction>) -> io::Result<Vec<eval::Script>> {
        let mut rows = BTreeMap::new();
        for record in kept.iter().filter(is_script) {
            let (body, before) = (record.payload, self.gzipped(record.payload)?);
            let kept_whole = reduction.and_then(|Reduction { scripts, .. }| {
                let has_run = scripts.ran.contains_key(&crate::scripts::ScriptKey { body, inline: false });
                scripts.whole.get(&body).cloned().or_else(|| (!has_run).then(|| "no page ran it".into()))
            });
            let (url, digest) = (record.uri().unwrap_or_default().into(), body.digest.to_string());
            rows.entry((body, false)).or_insert(eval::Script {
                url,
                digest,
                inline: false,
                before,
                after: before,
                cuts: 0,
                kept_whole,
            });
        }
        for Reduction { scripts, pruner, .. } in reduction.into_iter() {
            for (key, pruned) in &pruner.pruned {
                let (url, digest) = (scripts.ran[key].url.clone(), key.body.digest.to_string());
                let (before, after) = (self.gzipped(key.body)?, self.gzipped(pruned.body)?);
                let row = eval::Script {
                    url,
                    digest,
                    inline: key.inline,
                    before,
                    after,
                    cuts: pruned.functions,
                    kept_whole: None,
                };
                rows.insert((key.body, key.inline), row);
            }
        }
        let mut rows: Vec<_> = rows.into_values().collect();
        rows.sort_by_key(|row| std::cmp::Reverse(row.before));
        Ok(rows)
    }

    /// `sizes` are those of `records` in an archive that has them all.
    pub fn dropped(&self, drops: &Drops, records: &Records, sizes: &[u64]) -> io::Result<Vec<eval::Dropped>> {
        let requests = request_of(records.iter());
        let rows = drops.iter().map(|(id, cause)| {
            let record = self.origin.recording.get(*id);
            Ok(eval::Dropped {
                filtered: filtered(record.uri().unwrap_or_default(), &cause.rule),
                timestamp: timestamp14(record.date().unwrap_or_default()),
                record_id: record.id().into(),
                bytes: self.gzipped(record.payload)?,
                stored_bytes: sizes[id.0] + requests[id.0].map_or(0, |request| sizes[request]),
                loaded_by: cause.loaded_by.clone(),
            })
        });
        rows.collect()
    }
}
