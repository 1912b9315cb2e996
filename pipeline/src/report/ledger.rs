//! Shares out the bytes of an archive among its pages and its types of resource, so that the shares
//! add up.

use std::collections::{BTreeSet, HashMap};
use std::io;

use itertools::Itertools;
use leanwarc_archive::{RecordType, Records, Tag};
use leanwarc_crawler::{Origin, RecordId, Recording};
use leanwarc_eval::{Breakdown, ResourceType, Stored};

use crate::pages::row::{PageRow, site_of};
use crate::pages::table::{PageTable, Timeline};
use crate::report::resource_type::type_of;
use crate::report::script_sizer::ScriptSizer;
use crate::write::draft::Draft;
use crate::write::external::ExternalBodies;
use crate::write::sink::FinishedSink;

/// The pages that each record belongs to.
pub(crate) struct Ledger {
    /// The IDs of records, each with the place of a page, in order.
    owners: Vec<(u32, u32)>,
    /// The site of each visited page.
    sites: Vec<String>,
    /// How many pages there are. The unobserved ones come after the others, and take their share
    /// too.
    count: usize,
}

/// A draft, and the bytes that its records take in an archive.
pub(crate) struct Weighed<'a> {
    pub draft: &'a Draft,
    pub sizes: &'a [u64],
    /// The same without deduping.
    pub undeduped_sizes: &'a [u64],
    /// The bytes of the archive that are in no record of the draft.
    pub overhead: u64,
    pub elsewhere: &'a ExternalBodies,
}

impl<'a> Weighed<'a> {
    /// What `sink` has written. It counts repeats as revisits in both kinds of size.
    pub fn written(sink: &'a FinishedSink) -> Self {
        Self {
            draft: &sink.draft,
            sizes: &sink.sizes,
            undeduped_sizes: &sink.sizes,
            overhead: sink.overhead,
            elsewhere: &sink.elsewhere,
        }
    }
}

/// The records that a page has asked for, whether it got them or they were blocked.
fn asked_by(row: &PageRow, origin: &Origin) -> io::Result<BTreeSet<RecordId>> {
    let mut asked = BTreeSet::from_iter(row.facts.document);
    for seen in row.observations_with_trials(&origin.store) {
        let seen = seen?;
        for url in seen.blocked.keys() {
            asked.extend(origin.recording.find(url, &row.facts.page)?);
        }
        asked.extend(seen.served.iter().map(|(id, _)| *id));
    }
    Ok(asked)
}

impl Ledger {
    /// A record belongs to the pages that asked for it. One that none asked for belongs to the page
    /// that a crawl fetched it for, or else to the nearest in time: of the site that its referrer
    /// or its URL names, if that has pages. A request goes with its response.
    pub fn new(origin: &Origin, originals: &Records, pages: &PageTable) -> io::Result<Self> {
        let recording = &origin.recording;
        let sites = pages
            .rows()
            .iter()
            .map(|row| site_of(row.url()).into())
            .collect();
        let mut ledger = Self {
            owners: Vec::new(),
            sites,
            count: pages.all().count(),
        };
        if ledger.count == 0 {
            return Ok(ledger);
        }
        let mut is_asked = vec![false; originals.len()];
        for (page, row) in pages.all().enumerate() {
            for id in asked_by(row, origin)? {
                is_asked[id.0] = true;
                ledger.add(id, page, recording);
            }
        }
        let by_url: HashMap<_, _> = pages.all().map(PageRow::url).zip(0..).collect();
        let timeline = Timeline::of(pages.all().enumerate());
        let by_site = pages
            .all()
            .enumerate()
            .into_group_map_by(|(_, row)| site_of(row.url()));
        let by_site: HashMap<_, _> = by_site
            .into_iter()
            .map(|(site, rows)| (site, Timeline::of(rows.into_iter())))
            .collect();
        for at in (0..originals.len())
            .filter(|at| !is_asked[*at] && !originals.has_tag(*at, Tag::Request))
        {
            let record = originals.read(at)?;
            if record.url().is_none() && !record.is(RecordType::Resource) {
                continue;
            }
            let fetched_for = recording
                .fetched_for(RecordId(at))?
                .and_then(|url| by_url.get(&url).copied());
            let is_site_open = fetched_for.is_none() && by_site.len() > 1;
            let referrer = if is_site_open {
                recording.referrer(RecordId(at))?
            } else {
                None
            };
            let mut named = referrer.into_iter().chain(record.url());
            let timeline = named
                .find_map(|url| by_site.get(site_of(&url)))
                .unwrap_or(&timeline);
            if let Some(page) = fetched_for.or_else(|| timeline.nearest(record.date()?)) {
                ledger.add(RecordId(at), page, recording);
            }
        }
        ledger.owners.sort_unstable();
        Ok(ledger)
    }

    fn add(&mut self, id: RecordId, page: usize, recording: &Recording) {
        for id in [id].into_iter().chain(recording.partner(id)) {
            self.owners.push((id.0 as u32, page as u32));
        }
    }

    /// The places of the pages that an original belongs to, in order. None if it is about the whole
    /// archive.
    pub fn pages_of(&self, id: RecordId) -> impl Iterator<Item = usize> {
        let start = self
            .owners
            .partition_point(|(other, _)| (*other as usize) < id.0);
        let own = self.owners[start..]
            .iter()
            .take_while(move |(other, _)| *other as usize == id.0);
        own.map(|(_, page)| *page as usize)
    }

    /// Breaks an archive down by type, page and site.
    pub fn tally(&self, weighed: &Weighed, sizer: &ScriptSizer) -> io::Result<Breakdown> {
        let Weighed {
            draft,
            sizes,
            undeduped_sizes,
            overhead,
            elsewhere,
        } = *weighed;
        let js_bytes = sizer.by_first_copy(&draft.records, elsewhere)?;
        let stored_at = |at: usize| Stored {
            bytes: sizes[at],
            undeduped_bytes: undeduped_sizes[at],
            js_bytes: js_bytes.get(&at).copied().unwrap_or(0),
        };
        let pages_at = |at: usize| {
            draft
                .source(at)
                .into_iter()
                .flat_map(|id| self.pages_of(id))
        };

        let overhead = Stored {
            bytes: overhead,
            undeduped_bytes: overhead,
            js_bytes: 0,
        };
        let mut shares = Shares {
            by_page: vec![Stored::default(); self.count],
            common: overhead,
        };
        let mut all = Breakdown::default();
        all.by_type.insert(ResourceType::Metadata, overhead);
        let mut bodies = Vec::new();
        for at in 0..draft.len() {
            let mut own = stored_at(at);
            let mut kind = ResourceType::Metadata;
            if !draft.records.has_tag(at, Tag::Request) {
                let record = draft.records.read(at)?;
                kind = type_of(&record);
                if record.payload.len > 0 {
                    bodies.push((record.payload.digest.short(), at));
                    own = Stored {
                        undeduped_bytes: own.undeduped_bytes,
                        ..Stored::default()
                    };
                }
            }
            *all.by_type.entry(kind).or_default() += stored_at(at);
            shares.add(own, &Vec::from_iter(pages_at(at)));
        }
        // The pages that use one body share its bytes, whichever of them has the first copy.
        bodies.sort_unstable();
        for copies in bodies.chunk_by(|a, b| a.0 == b.0) {
            let mut sum = Stored::default();
            for (_, at) in copies {
                sum += Stored {
                    undeduped_bytes: 0,
                    ..stored_at(*at)
                };
            }
            let users = copies.iter().flat_map(|(_, at)| pages_at(*at));
            shares.add(sum, &users.sorted_unstable().dedup().collect_vec());
        }
        for stored in all.by_type.values() {
            all.total += *stored;
        }
        for (site, stored) in self.sites.iter().zip(shares.finish()) {
            *all.by_site.entry(site.clone()).or_default() += stored;
            all.by_page.push(stored);
        }
        Ok(all)
    }
}

/// The bytes of each page so far.
struct Shares {
    by_page: Vec<Stored>,
    /// What belongs to no page.
    common: Stored,
}

impl Shares {
    /// Parts `stored` evenly and to the byte among `pages`.
    fn add(&mut self, stored: Stored, pages: &[usize]) {
        let count = pages.len() as u64;
        if count == 0 {
            self.common += stored;
        }
        for (&page, place) in pages.iter().zip(0..) {
            let portion = |bytes: u64| bytes / count + u64::from(place < bytes % count);
            self.by_page[page] += Stored {
                bytes: portion(stored.bytes),
                undeduped_bytes: portion(stored.undeduped_bytes),
                js_bytes: portion(stored.js_bytes),
            };
        }
    }

    /// The share of each page, with its part of what is common.
    fn finish(mut self) -> Vec<Stored> {
        self.add(self.common, &Vec::from_iter(0..self.by_page.len()));
        self.by_page
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_add_up_to_the_byte() {
        let mut shares = Shares {
            by_page: vec![Stored::default(); 3],
            common: Stored::default(),
        };
        for (bytes, pages) in [(7, &[0, 2][..]), (5, &[]), (1, &[1])] {
            shares.add(
                Stored {
                    bytes,
                    ..Stored::default()
                },
                pages,
            );
        }
        assert_eq!(
            shares
                .finish()
                .iter()
                .map(|share| share.bytes)
                .collect_vec(),
            [6, 3, 4]
        );
    }
}
