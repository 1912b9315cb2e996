//! Spares a repeat crawl the exploring of the pages whose code and controls are as they were.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::Path;

use futures_util::{StreamExt, stream};
use leanwarc_archive::{Blob, Digest};
use leanwarc_crawler::{Explored, Observation, Origin, Reference, Thoroughness, Use};
use leanwarc_determinism::Markup;

use crate::context::config::Config;
use crate::context::run_context::RunContext;
use crate::error::Error;
use crate::explore::templates::without_data;
use crate::filter_check::policy::FilterPolicy;
use crate::pages::results::Exploration;
use crate::pages::row::{PageRow, Recalled};
use crate::pages::table::PageTable;
use crate::prune::table::ScriptTable;
use crate::state::verdicts::{self, ExploredPage, Line};

/// What a page is known by.
struct Keys {
    /// Its URL, its code, its controls and the settings.
    page: String,
    /// The handlers and timers of its first visit. They vary a little from load to load, so they count only
    /// if the document has changed.
    handlers: Digest,
}

/// Hashes all that decides what exploring finds on a page, as far as its first visit shows. Code in a
/// document counts without its strings and numbers, which are mostly the day's data.
fn keys_of(row: &PageRow, config: &Config, origin: &Origin) -> io::Result<Option<Keys>> {
    let first = row.first_seen(&origin.store)?;
    let Some(Observation {
        features: Some(features),
        served,
        registered,
        ..
    }) = first
    else {
        return Ok(None);
    };
    let handlers = BTreeSet::from_iter(registered.iter().map(|code| without_data(code)));
    let mut code = BTreeSet::new();
    for (id, purpose) in served {
        let body = origin.recording.record(id)?.payload;
        if purpose == Use::Script {
            code.insert(body.digest);
        } else if matches!(purpose, Use::Page | Use::Frame) {
            let html = origin.store.get(body)?;
            let inline = Markup::scan(&html).inline_scripts.into_iter();
            let texts = inline.map(|range| without_data(&String::from_utf8_lossy(&html[range])));
            code.extend(texts.map(|text| Digest::of(text.as_bytes())));
        }
    }
    let level = config.pruning.level.map(|level| level.to_string());
    let settings = (
        config.exploring.effort_name(),
        level,
        config.pins,
        config.verify,
        config.pruning.pywb.is_some(),
    );

    let all = serde_json::to_vec(&(row.url(), settings, code, features))?;
    Ok(Some(Keys {
        page: Digest::of(&all).hex(),
        handlers: Digest::of(&serde_json::to_vec(&handlers)?),
    }))
}

/// The lines by which a later run knows the explored `pages`, in order.
pub(crate) fn explored_lines(
    config: &Config,
    pages: &PageTable,
    scripts: Option<&ScriptTable>,
    origin: &Origin,
) -> io::Result<Vec<Line>> {
    let mut all = Vec::new();
    for (at, row) in pages.shown() {
        let is_cut_short = match row.explored {
            // A live page is tried again, since it may have more to load.
            _ if row.has_broken_off && !origin.is_live() => true,
            // A later try may have more time, or more luck.
            Some(done) if !done.is_out_of_time && (done.cut_short || !row.holds_back) => {
                done.cut_short
            }
            _ => continue,
        };
        let Some((keys, document)) =
            keys_of(row, config, origin)?.zip(row.document(&origin.recording)?)
        else {
            continue;
        };
        let first = row.first_seen(&origin.store)?.unwrap_or_default().served;
        let mut loaded = Vec::new();
        for &(id, purpose) in row.served.iter().filter(|used| !first.contains(used)) {
            let record = origin.recording.record(id)?;
            loaded.extend(record.url().map(|url| (url, record.payload, purpose)));
        }
        let ran = scripts
            .iter()
            .flat_map(|scripts| &scripts.used_by_page()[at]);
        let scripts = ran
            .filter(|key| key.is_worth_cutting())
            .map(|key| key.body)
            .collect();
        all.push(ExploredPage {
            key: keys.page,
            handlers: keys.handlers,
            document: document.payload,
            is_cut_short,
            scripts,
            loaded,
        });
    }
    all.sort_by(|a, b| a.key.cmp(&b.key));
    Ok(all.into_iter().map(Line::Explored).collect())
}

/// What the page has `loaded` in the earlier run, as this run has it. `None` unless all is there, and
/// its code and data are the same.
async fn load_again(
    earlier: &ExploredPage,
    row: &PageRow,
    run: &RunContext<'_>,
    policy: &FilterPolicy,
) -> io::Result<Option<Observation>> {
    let page = &row.facts.page;
    let origin = run.origin();
    if origin.is_live() && !earlier.loaded.is_empty() {
        let is_trusted = origin.is_private(&page.url);
        let named = earlier
            .loaded
            .iter()
            .map(|(url, ..)| Reference::of_part(url.clone(), is_trusted));
        run.fetch_parts(page, row.served_ids(), named.collect(), policy.blocks())
            .await?;
    }
    let mut seen = Observation::default();
    for (url, body, purpose) in &earlier.loaded {
        let Some(id) = origin.recording.find(url, page)? else {
            return Ok(None);
        };
        if *purpose != Use::Other && origin.recording.record(id)?.payload != *body {
            return Ok(None);
        }
        seen.served.insert((id, *purpose));
        seen.answered.insert(url.clone());
        seen.initiators.entry(url.to_string()).or_default();
    }
    Ok(Some(seen))
}

/// Takes the exploring of each unchanged page from the verdicts at `path`.
pub(crate) async fn recall_unchanged(
    path: &Path,
    config: &Config,
    run: &RunContext<'_>,
    policy: &FilterPolicy,
    pages: &mut PageTable,
) -> Result<(), Error> {
    let mut by_key = HashMap::new();
    for (at, row) in pages.shown().filter(|_| !config.exploring.every_page) {
        by_key.extend(
            keys_of(row, config, run.origin())?.map(|keys| (keys.page, (at, keys.handlers))),
        );
    }
    let mut alike = Vec::new();
    for line in verdicts::read(path)? {
        if let Line::Explored(earlier) = line? {
            alike.extend(
                by_key
                    .remove(&earlier.key)
                    .map(|(at, handlers)| (at, handlers, earlier)),
            );
        }
    }
    let rows = pages.rows();
    let check = async |at: usize, handlers: Digest, earlier: ExploredPage| {
        let document: Option<Blob> = rows[at].document(run.recording())?.map(|own| own.payload);
        let is_same_document = document == Some(earlier.document);
        // Where input has fetched content, another document may lead it to other content.
        let may_fetch_more = run.origin().is_live() && !earlier.loaded.is_empty();
        let seen = if !is_same_document && (may_fetch_more || handlers != earlier.handlers) {
            None
        } else {
            load_again(&earlier, &rows[at], run, policy).await?
        };
        io::Result::Ok(seen.map(|seen| (at, seen, earlier, is_same_document)))
    };
    let checks = stream::iter(alike).map(|(at, handlers, earlier)| check(at, handlers, earlier));
    for found in checks
        .buffered(run.browsers.capacity())
        .collect::<Vec<_>>()
        .await
    {
        let Some((at, seen, earlier, is_same_document)) = found? else {
            continue;
        };
        run.announce_used(seen.served.iter().copied());
        let outcome = Ok(Explored {
            cut_short: earlier.is_cut_short,
            thoroughness: Thoroughness::Shared,
            ..Explored::default()
        });
        pages.add_exploration(at, Exploration { seen, outcome })?;
        pages.recall(
            at,
            Recalled {
                scripts: earlier.scripts,
                is_same_document,
            },
        );
    }
    Ok(())
}
