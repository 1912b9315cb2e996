//! Writes what a run has found as verdicts, for other shards and for later runs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use leanwarc_archive::{Blob, Tag, sought_names};
use leanwarc_crawler::CrawlContext;

use crate::error::Error;
use crate::exchange::earlier::Earlier;
use crate::exchange::script_urls::ScriptUrls;
use crate::filter_check::policy::FilterPolicy;
use crate::pages::results::ScriptKey;
use crate::pages::table::PageTable;
use crate::prune::table::ScriptTable;
use crate::state::verdicts::{self, Line, Lines, Verdict};

fn script_lines(scripts: Option<&ScriptTable>) -> Vec<Lines<'_>> {
    let Some(scripts) = scripts else {
        return Vec::new();
    };
    let whole = scripts.whole().into_iter().map(|(body, reason)| {
        Ok(Line::Script {
            body: *body,
            verdict: Verdict::Whole(reason.clone()),
        })
    });
    let cut = scripts.kept().map(|found| {
        let (body, reading, kept) = found?;
        let reading = reading.clone();
        Ok(Line::Script {
            body,
            verdict: Verdict::Cut { reading, kept },
        })
    });
    vec![Box::new(whole), Box::new(cut)]
}

fn lines<'a>(all: impl IntoIterator<Item = Line> + 'a) -> Lines<'a> {
    Box::new(all.into_iter().map(Ok))
}

/// Writes what other shards have to know.
pub(crate) fn write_share(
    path: &Path,
    crawl: &CrawlContext,
    pages: &PageTable,
    policy: &FilterPolicy,
    scripts: Option<&ScriptTable>,
) -> Result<(), Error> {
    let urls = ScriptUrls::of(pages, policy, &crawl.origin)?;
    let mut sought = BTreeSet::new();
    for found in crawl.origin.recording.records().tagged(Tag::Revisit) {
        sought.extend(sought_names(&found?.1));
    }
    let mut sources = script_lines(scripts);
    sources.extend([
        lines([Line::Client {
            profile: crawl.profile.clone(),
            first_date: pages.first_date(),
        }]),
        lines(urls.held.into_keys().map(|url| Line::Url {
            url,
            held: true,
            lacked: false,
        })),
        lines(urls.lacked.into_keys().map(|url| Line::Url {
            url,
            held: false,
            lacked: true,
        })),
        lines(sought.into_iter().map(Line::Sought)),
    ]);
    crawl.origin.check_disk()?;
    verdicts::write(path, sources, |_| true)
}

/// Writes what a later run has to know: of this one, which has `held` these scripts and `known` these pages, and of the
/// `earlier` one that it builds on.
pub(crate) fn write_verdicts(
    path: &Path,
    held: BTreeMap<String, BTreeSet<Blob>>,
    scripts: Option<&ScriptTable>,
    known: Vec<Line>,
    earlier: Option<&Earlier>,
) -> Result<(), Error> {
    let is_cut = |body: Blob| {
        scripts.is_some_and(|scripts| {
            scripts.is_cut(ScriptKey {
                body,
                inline: false,
            })
        })
    };
    let whole: BTreeSet<_> = held
        .values()
        .flatten()
        .copied()
        .filter(|body| !is_cut(*body))
        .collect();
    let stays_whole = |body| Line::Script {
        body,
        verdict: Verdict::Whole("an earlier run holds it whole".into()),
    };
    let mut sources = script_lines(scripts);
    if let Some(earlier) = earlier {
        let is_lasting = |line: &Result<Line, Error>| !matches!(line, Ok(Line::Page(_)));
        sources.push(Box::new(
            verdicts::read(&earlier.verdicts())?.filter(is_lasting),
        ));
    }
    sources.push(lines(known));
    sources.push(lines(whole.into_iter().map(stays_whole)));
    sources.push(lines(held.into_keys().map(|url| Line::Url {
        url,
        held: true,
        lacked: false,
    })));
    verdicts::write(path, sources, |_| true)
}
