//! The rows of the report for pages.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use itertools::Itertools;
use leanwarc_archive::{MediaKind, Record, Store, html_text_length, timestamp14};
use leanwarc_crawler::{Explored, Origin, Stop, Thoroughness, is_readable};
use leanwarc_eval as eval;
use leanwarc_filters::Rule;
use url::{Position, Url};

use crate::pages::held::Holdings;
use crate::pages::results::PageFacts;
use crate::pages::row::{PageRow, site_of};
use crate::pages::table::PageTable;
use crate::report::parts::{OwnParts, lack_of};
use crate::report::record_rows::filtered;
use crate::report::script_sizer::ScriptSizer;

/// Says where a page has ended, if that is not at its own URL. It may be a login form.
fn ending_of(facts: &PageFacts, document: Option<&Record>) -> Option<String> {
    let is_other =
        |url: &Url| url[..Position::AfterQuery] != facts.page.url[..Position::AfterQuery];
    let forward = facts
        .leads_to
        .clone()
        .filter(is_other)
        .map(|url| format!("it sends its reader on to {url}"));
    forward.or_else(|| {
        document?
            .url()
            .filter(is_other)
            .map(|url| format!("it ended at {url}"))
    })
}

fn markup_text_length(document: &Record, store: &Store) -> io::Result<Option<usize>> {
    let is_html = document.media_kind() == MediaKind::Html && is_readable(document);
    is_html
        .then(|| Ok(html_text_length(&store.get(document.payload)?)))
        .transpose()
}

fn explored_row(done: Explored) -> eval::Explored {
    let extent = match done.thoroughness {
        Thoroughness::Full => eval::Extent::Full,
        Thoroughness::Brief | Thoroughness::Thwarted => eval::Extent::Brief,
        Thoroughness::Shared => eval::Extent::Shared,
    };
    eval::Explored {
        actions: done.actions,
        loads: done.loads,
        cut_short: done.cut_short,
        extent,
    }
}

/// The requests of a page that no visit got an answer to.
struct Unanswered {
    blocked: BTreeMap<Url, Rule>,
    missing: BTreeMap<Url, String>,
    refused: BTreeSet<(String, Url)>,
    stops: BTreeSet<Stop>,
}

impl Unanswered {
    fn of(row: &PageRow, origin: &Origin) -> io::Result<Self> {
        let mut blocked = BTreeMap::new();
        let mut missing = BTreeMap::new();
        let (mut refused, mut stops) = (BTreeSet::new(), BTreeSet::new());
        for (visit, seen) in row.observations(&origin.store).enumerate() {
            let seen = seen?;
            blocked.extend(seen.blocked);
            refused.extend(seen.refused);
            // Exploring makes requests fail on purpose.
            stops.extend(
                seen.stops
                    .into_iter()
                    .filter(|stop| visit == 0 || !matches!(stop, Stop::Repeating(_))),
            );
            // Exploring provokes requests without end, so only those of the first visit are listed.
            if visit == 0 {
                missing.extend(seen.missing);
            }
        }
        missing.extend(row.facts.missing.clone());
        for id in row.served_ids() {
            if blocked.is_empty() && missing.is_empty() && refused.is_empty() {
                break;
            }
            if let Some(url) = origin.recording.record(id)?.url() {
                blocked.remove(&url);
                missing.remove(&url);
                refused.remove(&("GET".into(), url));
            }
        }
        Ok(Self {
            blocked,
            missing,
            refused,
            stops,
        })
    }
}

pub(crate) struct PageReporter<'a> {
    origin: &'a Origin,
    sizer: &'a ScriptSizer,
    holdings: Holdings<'a>,
}

impl<'a> PageReporter<'a> {
    pub fn new(origin: &'a Origin, pages: &'a PageTable, sizer: &'a ScriptSizer) -> Self {
        Self {
            origin,
            sizer,
            holdings: Holdings::new(origin, pages),
        }
    }

    /// The script bytes that stay whole because of a visited page.
    fn held_back_bytes(&mut self, row: &PageRow) -> io::Result<u64> {
        let mut held = if row.holds_back {
            self.holdings.of(row)?
        } else {
            BTreeSet::new()
        };
        let culprits = row
            .verified
            .iter()
            .flat_map(|verified| &verified.kept_whole);
        for url in culprits.flat_map(|url| Url::parse(url)) {
            held.extend(self.origin.recording.find(&url, &row.facts.page)?);
        }
        self.sizer.total_of(held, &self.origin.recording)
    }

    /// The row of the page at a place, without its sizes and its links to other rows.
    pub fn visited(&mut self, at: usize, row: &PageRow) -> io::Result<eval::Page> {
        let facts = &row.facts;
        let document = row.document(&self.origin.recording)?;
        let Unanswered {
            blocked,
            missing,
            refused,
            stops,
        } = Unanswered::of(row, self.origin)?;
        let parts = OwnParts::of(row, document.as_ref(), &missing, self.origin)?;
        let text_length = match &document {
            Some(document) if !facts.is_shown => markup_text_length(document, &self.origin.store)?,
            _ => facts.text_length,
        };
        let (status, reason) = row.outcome();
        let remarks = reason
            .map(String::from)
            .into_iter()
            .chain(stops.iter().map(Stop::to_string))
            .chain(lack_of(&parts.failed))
            .chain(ending_of(facts, document.as_ref()))
            .join("; ");
        let [screenshot, text] = row.snapshot.file_names(at);
        let spared = facts.spared.iter().map(|spared| {
            let reason = spared.because.clone();
            filtered(
                spared.url.as_str(),
                &Rule {
                    reason,
                    ..spared.rule.clone()
                },
            )
        });
        Ok(eval::Page {
            url: facts.page.url.to_string(),
            site: site_of(&facts.page.url).into(),
            total_bytes: eval::Change::default(),
            js_bytes: eval::Change::default(),
            scripts: Vec::new(),
            dropped: Vec::new(),
            timestamp: timestamp14(
                document
                    .as_ref()
                    .and_then(Record::date)
                    .unwrap_or(facts.page.date),
            ),
            status,
            reason: (!remarks.is_empty()).then_some(remarks),
            screenshot,
            text,
            title: facts.title.clone(),
            http_status: document.and_then(|record| record.status()),
            held_back_bytes: self.held_back_bytes(row)?,
            explored: row.explored.map(explored_row),
            verified: row.verified.clone(),
            blocked: blocked
                .iter()
                .map(|(url, rule)| filtered(url.as_str(), rule))
                .collect(),
            spared: spared.collect(),
            refused: refused
                .iter()
                .map(|(method, url)| format!("{method} {url}"))
                .collect(),
            limits: stops.iter().map(Stop::to_string).collect(),
            failed_parts: parts.failed,
            parts: parts.got,
            text_length,
            missing: missing
                .into_iter()
                .map(|(url, reason)| eval::Missing {
                    url: url.into(),
                    reason,
                })
                .collect(),
        })
    }

    pub fn unobserved(&mut self, row: &PageRow) -> io::Result<eval::Unobserved> {
        Ok(eval::Unobserved {
            url: row.url().to_string(),
            timestamp: timestamp14(row.facts.page.date),
            held_back_bytes: self
                .sizer
                .total_of(self.holdings.of(row)?, &self.origin.recording)?,
        })
    }
}
