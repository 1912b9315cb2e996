//! Makes a run follow the verdicts of other shards and of an earlier run.
//!
//! Their archives are replayed as one, so a page may get any copy of a script, and any script that
//! another holds.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use jiff::Timestamp;
use leanwarc_archive::{Blob, RecordType, Records, Table, own_names};
use leanwarc_crawler::Origin;

use crate::error::Error;
use crate::exchange::script_urls::ScriptUrls;
use crate::filter_check::policy::FilterPolicy;
use crate::pages::results::ScriptKey;
use crate::pages::table::PageTable;
use crate::prune::table::ScriptTable;
use crate::state::verdicts::{self, Line, Verdict};

/// Refuses a run that holds the original of a revisit in another shard, which that shard could not
/// resolve.
fn refuse_if_sought(sought: &HashSet<String>, records: &Records, path: &Path) -> Result<(), Error> {
    if sought.is_empty() {
        return Ok(());
    }
    for found in records.without_requests() {
        let (_, record) = found?;
        if record.is(RecordType::Response)
            && record.http.is_some()
            && let Some(name) = own_names(&record).find(|name| sought.contains(name))
        {
            let cause = format!(
                "another shard has a revisit of {name}, which this one holds. Give files that refer to each other as one folder"
            );
            return Err(Error::Cluster(path.into(), cause));
        }
    }
    Ok(())
}

/// Before pages are explored: lets through what the filters block here and the verdicts at `path`
/// say is held.
pub(crate) fn follow_filters(
    path: &Path,
    pages: &PageTable,
    policy: &mut FilterPolicy,
    origin: &Origin,
) -> Result<(), Error> {
    let lacked = ScriptUrls::of(pages, policy, origin)?.lacked;
    let mut sought = HashSet::new();
    for line in verdicts::read(path)? {
        match line? {
            Line::Url {
                url, held: true, ..
            } if lacked.contains_key(&url) => policy.spare_canonical(url),
            Line::Sought(name) => {
                sought.insert(name);
            }
            _ => {}
        }
    }
    refuse_if_sought(&sought, &origin.recording.records(), path)
}

/// The time of the first page of all shards, if the verdicts at `path` tell it.
pub(crate) fn first_date_of_shards(path: &Path) -> Result<Option<Timestamp>, Error> {
    // That line sorts first.
    match verdicts::read(path)?.next().transpose()? {
        Some(Line::Client { first_date, .. }) => Ok(first_date),
        _ => Ok(None),
    }
}

/// All bodies of a run, each with its URL if it is served as a script.
type Bodies = Table<Blob, Option<String>>;

fn bodies_of(origin: &Origin) -> io::Result<Bodies> {
    let bodies = origin.store.table();
    for found in origin.recording.records().without_requests() {
        let (_, record) = found?;
        let is_download = record
            .header("content-disposition")
            .is_some_and(|how| how.contains("attachment"));
        let url = if record.is_script() && !is_download {
            record.target_uri().map(String::from)
        } else {
            None
        };
        let known = bodies.get_or_insert_with(&record.payload, || Ok(url.clone()))?;
        if known.is_none() && url.is_some() {
            bodies.insert(&record.payload, &url)?;
        }
    }
    Ok(bodies)
}

fn follow_script(
    body: Blob,
    verdict: Verdict,
    bodies: &Bodies,
    scripts: &mut ScriptTable,
) -> io::Result<()> {
    let held = bodies.get(&body)?;
    match verdict {
        Verdict::Whole(reason) => {
            if held.is_some() || scripts.has_run(ScriptKey { body, inline: true }) {
                scripts.keep_whole(body, reason);
            }
        }
        Verdict::Cut { reading, kept } => {
            let inline = reading.inline;
            let url = held.flatten();
            if scripts.has_run(ScriptKey { body, inline }) || (url.is_some() && !inline) {
                scripts.add_kept(body, &url.unwrap_or_default(), reading, kept)?;
            }
        }
    }
    Ok(())
}

/// After pages are explored: keeps all that the verdicts at `path` keep, and cuts the scripts that
/// only others have run. That takes effect with the next update of `scripts`.
pub(crate) fn follow_verdicts(
    path: &Path,
    pages: &mut PageTable,
    policy: &FilterPolicy,
    scripts: &mut ScriptTable,
    origin: &Origin,
) -> Result<(), Error> {
    let urls = ScriptUrls::of(pages, policy, origin)?;
    let bodies = bodies_of(origin)?;
    for line in verdicts::read(path)? {
        match line? {
            Line::Script { body, verdict } => follow_script(body, verdict, &bodies, scripts)?,
            Line::Url { url, held, lacked } => {
                if held && let Some(askers) = urls.lacked.get(&url) {
                    let url = url.trim_end_matches('?');
                    for &at in askers {
                        if !pages.rows()[at].holds_back {
                            pages.hold_back(
                                at,
                                format!("it asks for {url}, which only another shard or an earlier run holds"),
                            );
                        }
                    }
                }
                if lacked && let Some(copies) = urls.held.get(&url) {
                    for body in copies {
                        scripts.keep_whole(
                            *body,
                            "a page of another shard asks for it, and was not explored with it",
                        );
                    }
                }
            }
            _ => {}
        }
    }
    Ok(())
}
