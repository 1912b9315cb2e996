//! Spares a repeat crawl the exploring of the pages whose code and controls are as they were.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use futures_util::{StreamExt, stream};
use leanwarc_archive::Digest;
use leanwarc_crawler::{Explored, Observation, Reference, Thoroughness};

use crate::capture::repeats::Repeats;
use crate::context::config::Config;
use crate::context::run_context::RunContext;
use crate::error::Error;
use crate::exchange::known_pages::keys_of;
use crate::filter_check::policy::FilterPolicy;
use crate::pages::results::Exploration;
use crate::pages::row::{PageRow, Recalled};
use crate::pages::table::PageTable;
use crate::state::known_page::{Ending, KnownPage, Served, are_among};
use crate::state::verdicts::{self, Line};

/// What the page has loaded in the earlier run, as this run has it. `None` unless the page's `handlers` and
/// all that it has loaded are as they were.
async fn load_again(
    earlier: &KnownPage,
    row: &PageRow,
    handlers: Digest,
    run: &RunContext<'_>,
    policy: &FilterPolicy,
) -> io::Result<Option<Served>> {
    let (page, origin) = (&row.facts.page, run.origin());
    // Where input has fetched content, another document may lead it to other content.
    let may_fetch_more = origin.is_live() && !earlier.loaded.is_empty();
    let has_same_handlers = earlier.keys.as_ref().map(|keys| keys.handlers) == Some(handlers);
    if !has_same_document(earlier, row, run)? && (may_fetch_more || !has_same_handlers) {
        return Ok(None);
    }
    if may_fetch_more {
        let is_trusted = origin.is_private(&page.url);
        let gets = earlier.loaded.iter().filter(|own| !own.is_sent);
        let named = gets.map(|own| Reference::of_part(own.url.clone(), is_trusted));
        run.fetch_parts(page, row.served_ids(), named.collect(), policy.blocks())
            .await?;
    }
    earlier.find_loaded(page, run.recording())
}

fn has_same_document(earlier: &KnownPage, row: &PageRow, run: &RunContext) -> io::Result<bool> {
    Ok(row.document(run.recording())?.map(|own| own.payload) == Some(earlier.document))
}

/// Whether another page needs a script that this one has been without, in both runs.
fn gains_script(
    row: &PageRow,
    earlier: &KnownPage,
    run: &RunContext,
    policy: &FilterPolicy,
) -> io::Result<bool> {
    let Some((blocks, first)) = policy.blocks().zip(row.first_seen(run.store())?) else {
        return Ok(false);
    };
    let mut spared = Vec::new();
    for url in first.blocked.keys().filter(|url| blocks.spares(url)) {
        spared.extend(run.recording().find_near(url, &row.facts.page)?);
    }
    Ok(!are_among(spared, &earlier.loaded, run.recording())?)
}

/// Lets the `earlier` exploring of the page at a place stand for its own, unless it gains a script.
fn recall(
    at: usize,
    earlier: KnownPage,
    served: Served,
    run: &RunContext,
    policy: &FilterPolicy,
    pages: &mut PageTable,
) -> io::Result<()> {
    if gains_script(&pages.rows()[at], &earlier, run, policy)? {
        return Ok(());
    }
    let is_same_document = has_same_document(&earlier, &pages.rows()[at], run)?;
    let mut seen = Observation {
        missing: earlier.missed,
        ..Observation::default()
    };
    for (id, _) in &served {
        if let Some(url) = run.recording().record(*id)?.url() {
            seen.initiators.entry(url.to_string()).or_default();
            seen.answered.insert(url);
        }
    }
    run.announce_used(served.iter().copied());
    seen.served = served;
    if earlier.ending == Ending::PassedOver {
        pages.add_observation(at, &seen)?;
        pages.pass_over(at);
    } else {
        let outcome = Ok(Explored {
            cut_short: earlier.ending == Ending::CutShort,
            thoroughness: Thoroughness::Shared,
            ..Explored::default()
        });
        pages.add_exploration(at, Exploration { seen, outcome })?;
    }
    let recalled = Recalled {
        scripts: earlier.scripts,
        is_same_document,
        keys: earlier.keys,
    };
    pages.recall(at, recalled);
    Ok(())
}

/// Recalls the recorded pages that have all their files as they were.
pub(crate) fn recall_repeats(
    repeats: &Repeats,
    run: &RunContext,
    policy: &FilterPolicy,
    pages: &mut PageTable,
) -> io::Result<()> {
    let origin = run.origin();
    for at in Vec::from_iter(pages.shown().map(|(at, _)| at)) {
        let row = &pages.rows()[at];
        if let Some(repeat) = repeats.find(&row.facts, origin)?
            && let Some(first) = row.first_seen(&origin.store)?
            && repeat.covers(&first, &row.facts.page, origin)?
        {
            recall(at, repeat.known, repeat.loaded, run, policy, pages)?;
        }
    }
    Ok(())
}

/// Recalls the other pages whose code and controls are as the verdicts at `path` have them.
pub(crate) async fn recall_unchanged(
    path: &Path,
    config: &Config,
    run: &RunContext<'_>,
    policy: &FilterPolicy,
    pages: &mut PageTable,
) -> Result<(), Error> {
    let mut by_key = HashMap::new();
    for (at, row) in pages.shown() {
        if row.recalled.is_none() && !config.exploring.every_page {
            let keys = keys_of(row, config, run.origin())?;
            by_key.extend(keys.map(|keys| (keys.page, (at, keys.handlers))));
        }
    }
    let mut alike = Vec::new();
    for line in verdicts::read(path)? {
        if let Line::Page(earlier) = line?
            && earlier.ending != Ending::PassedOver
            && let Some(own) = (earlier.keys.as_ref()).and_then(|keys| by_key.remove(&keys.page))
        {
            alike.push((own, *earlier));
        }
    }
    let rows = pages.rows();
    let check = async |(at, handlers): (usize, Digest), earlier: KnownPage| {
        let served = load_again(&earlier, &rows[at], handlers, run, policy).await?;
        io::Result::Ok(served.map(|served| (at, earlier, served)))
    };
    let checks = stream::iter(alike).map(|(own, earlier)| check(own, earlier));
    let found: Vec<_> = checks.buffered(run.browsers.capacity()).collect().await;
    for own in found {
        if let Some((at, earlier, served)) = own? {
            recall(at, earlier, served, run, policy, pages)?;
        }
    }
    Ok(())
}
