//! Shares out the bytes of an archive among its pages and its types of resource, so that the shares add up.

use std::collections::{BTreeSet, HashMap};
use std::io;

use leanwarc_archive::{MediaKind, Record, Records, fingerprint, request_of};
use leanwarc_crawler::{Origin, RecordId};
use leanwarc_eval::{Breakdown, ResourceType, Stored};
use url::Url;

use crate::deduping::{AS_SCRIPT, Elsewhere, dedupe};
use crate::pages::{PageRun, Timeline};
use crate::reporting::{Reporter, is_script};
use crate::writing::Series;

/// The host of a page, without `www`.
pub(crate) fn site_of(url: &Url) -> &str {
    let host = url.host_str().unwrap_or_default();
    host.strip_prefix("www.").unwrap_or(host)
}

fn type_of(record: &Record) -> ResourceType {
    let stated = leanwarc_archive::essence(record.content_type());
    let path = record.uri().and_then(|uri| uri.split(['?', '#']).next()).unwrap_or_default();
    let has = |words: &[&str]| words.iter().any(|word| stated.contains(word));
    let is_capture = record.is("response") || record.is("revisit") || record.is("resource");
    match record.media_kind() {
        _ if !is_capture || path.starts_with("urn:leanwarc:") => ResourceType::Metadata,
        MediaKind::Html => ResourceType::Html,
        MediaKind::Script => ResourceType::Script,
        _ if has(&["/css"]) => ResourceType::Style,
        _ if has(&["image/"]) => ResourceType::Image,
        // Many servers know no type for fonts.
        _ if has(&["font"]) || [".woff", ".woff2", ".ttf", ".otf"].iter().any(|end| path.ends_with(end)) => {
            ResourceType::Font
        }
        _ if has(&["audio/", "video/"]) => ResourceType::Media,
        _ if has(&["json", "/xml", "+xml", "text/"]) => ResourceType::Data,
        _ => ResourceType::Other,
    }
}

/// The pages that each record belongs to.
pub(crate) struct Ledger {
    /// By URI and date, which a record keeps when it is altered and gives to its notes.
    owners: HashMap<u64, Vec<usize>>,
    sites: Vec<String>,
    /// The pages that were not observed come after the others, and take their share too.
    count: usize,
}

fn key(record: &Record) -> u64 {
    fingerprint((record.uri(), record.date()))
}

impl Ledger {
    /// A record belongs to the pages that asked for it. One that none asked for belongs to the page that a crawl
    /// fetched it for, or else to the nearest in time.
    pub fn new(origin: &Origin, records: &Records, pages: &[PageRun], unobserved: &[PageRun]) -> Self {
        let (recording, all) = (&origin.recording, || pages.iter().chain(unobserved).enumerate());
        let mut users = vec![Vec::new(); records.len()];
        for (at, run) in all() {
            let mut asked = BTreeSet::from_iter(run.document);
            for seen in run.with_trials(&origin.store) {
                asked.extend(seen.blocked.keys().filter_map(|url| recording.lookup(url, &run.page)));
                asked.extend(seen.served.iter().map(|(id, _)| *id));
            }
            asked.into_iter().for_each(|id| users[id.0].push(at));
        }
        let (by_url, timeline): (HashMap<_, _>, _) =
            (all().map(|(at, run)| (&run.page.url, at)).collect(), Timeline::of(all()));
        let mut owners = HashMap::<_, Vec<_>>::new();
        for (at, (record, request)) in records.iter().zip(request_of(records.iter())).enumerate() {
            if record.is("request") || (record.url().is_none() && !record.is("resource")) {
                continue;
            }
            let mut users = std::mem::take(&mut users[at]);
            if users.is_empty() {
                let fetched_for = recording.owner(RecordId(at)).and_then(|url| by_url.get(&url).copied());
                users.extend(fetched_for.or_else(|| timeline.nearest(record.date()?)));
            }
            for record in request.map(|at| records.get(at)).into_iter().chain([record]) {
                owners.entry(key(&record)).or_default().extend(&users);
            }
        }
        owners.values_mut().for_each(in_order);
        Self { owners, sites: pages.iter().map(|run| site_of(&run.page.url).into()).collect(), count: all().count() }
    }

    /// None for a record that is about the whole archive.
    pub fn pages_of(&self, record: &Record) -> impl Iterator<Item = usize> {
        self.owners.get(&key(record)).into_iter().flatten().copied()
    }

    /// What `records` take in `series`, repeats as revisits. Weighing the repeats whole as well takes time.
    pub fn tally(
        &self,
        (records, elsewhere): (&Records, &Elsewhere),
        series: &Series,
        reporter: &Reporter,
        weighs_repeats: bool,
    ) -> io::Result<Breakdown> {
        let deduped = series.weigh_each(&dedupe(records, elsewhere)?)?;
        let whole = if weighs_repeats { series.weigh_each(records)? } else { deduped.clone() };
        let mut common = Stored { bytes: series.overhead, undeduped_bytes: series.overhead, js_bytes: 0 };
        let (mut all, mut by_page) = (Breakdown::default(), vec![Stored::default(); self.count]);
        all.by_type.insert(ResourceType::Metadata, common);
        // The pages that use one body share its bytes, whichever of them has the first copy.
        let (mut bodies, mut scripts) = (HashMap::<_, (Stored, Vec<_>)>::new(), BTreeSet::new());
        for (at, record) in records.iter().enumerate() {
            let is_new_script = is_script(&record)
                && !elsewhere.contains_key(&(record.payload, AS_SCRIPT))
                && scripts.insert(record.payload);
            let js_bytes = if is_new_script { reporter.gzipped(record.payload)? } else { 0 };
            *all.by_type.entry(type_of(&record)).or_default() +=
                Stored { bytes: deduped[at], undeduped_bytes: whole[at], js_bytes };
            let (pages, stored) =
                (Vec::from_iter(self.pages_of(&record)), Stored { bytes: deduped[at], undeduped_bytes: 0, js_bytes });
            share(Stored { undeduped_bytes: whole[at], ..Stored::default() }, &pages, &mut by_page, &mut common);
            if record.is("request") || record.payload.len == 0 {
                share(stored, &pages, &mut by_page, &mut common);
            } else {
                let (sum, users) = bodies.entry(record.payload.digest.short()).or_default();
                *sum += stored;
                users.extend(pages);
            }
        }
        for (stored, mut pages) in bodies.into_values() {
            in_order(&mut pages);
            share(stored, &pages, &mut by_page, &mut common);
        }
        share(common, &Vec::from_iter(0..self.count), &mut by_page, &mut Stored::default());
        all.by_type.values().for_each(|stored| all.total += *stored);
        for (site, stored) in self.sites.iter().zip(by_page) {
            *all.by_site.entry(site.clone()).or_default() += stored;
            all.by_page.push(stored);
        }
        Ok(all)
    }
}

fn in_order(pages: &mut Vec<usize>) {
    pages.sort_unstable();
    pages.dedup();
}

/// Parts `stored` evenly and to the byte among `pages`; with none, it is `common`.
fn share(stored: Stored, pages: &[usize], by_page: &mut [Stored], common: &mut Stored) {
    let count = pages.len() as u64;
    if count == 0 {
        *common += stored;
    }
    for (&page, place) in pages.iter().zip(0..) {
        let part = |bytes: u64| bytes / count + u64::from(place < bytes % count);
        by_page[page] += Stored {
            bytes: part(stored.bytes),
            undeduped_bytes: part(stored.undeduped_bytes),
            js_bytes: part(stored.js_bytes),
        };
    }
}
