//! The field `actions` of the report: what a crawl has done on each page, beside loading it.

use std::collections::{BTreeMap, HashMap};
use std::io;

use leanwarc_crawler::{ConsentOutcome, RecordId, StoredStream, StreamCut};
use leanwarc_eval::{Actions, Consent, Report, Truncated};

use crate::context::progress::Progress;
use crate::context::run_context::RunContext;
use crate::pages::table::PageTable;

pub(crate) fn action_rows(
    run: &RunContext,
    pages: &PageTable,
    manifests: &[RecordId],
) -> io::Result<BTreeMap<String, Actions>> {
    let mut rows = BTreeMap::<String, Actions>::new();
    let mut streams = HashMap::new();
    for &id in manifests {
        if let Some((stream, page)) = run
            .crawl
            .streams
            .stored(id)
            .zip(run.recording().fetched_for(id)?)
        {
            rows.entry(page.into())
                .or_default()
                .streams
                .push(stream.clone());
            streams.insert(id, stream);
        }
    }
    for page in pages.rows() {
        let shared = Vec::from_iter(page.served_ids().filter_map(|id| streams.get(&id)));
        if page.login_wall.is_none() && page.facts.acted.is_none() && shared.is_empty() {
            continue;
        }
        let row = rows.entry(page.url().to_string()).or_default();
        row.login_form = page.login_wall;
        for stream in shared {
            if row.streams.iter().all(|own| own.url != stream.url) {
                row.streams.push(stream.clone());
            }
        }
        let acted = *page.facts.acted.clone().unwrap_or_default();
        row.consent = acted.consent.map(|consent| Consent {
            outcome: consent.outcome,
            // An archive that is not altered cannot remember the answer.
            shown_in_replay: consent.recurs || (consent.rule.is_some() && !run.alters_records),
            rule: consent.rule,
        });
        (row.behaviors, row.clicks) = (acted.behaviors, acted.clicks);
    }
    Ok(rows)
}

fn fault_of(stream: &StoredStream) -> Option<String> {
    let cut = stream.cut.map(|cut| {
        let because = match cut {
            StreamCut::Live => "it is a live stream",
            StreamCut::Time => "the crawl had reached --max-time",
            _ => "it is larger than --max-content-length",
        };
        format!("{because}, so {:.0} s of it are stored", stream.seconds)
    });
    let faults = Vec::from_iter(cut.into_iter().chain(stream.fault.clone()));
    (!faults.is_empty()).then(|| faults.join("; "))
}

/// Warns of each page and each action that has fallen short, and lists each such stream among what is truncated.
pub(crate) fn note_action_faults(report: &mut Report, progress: &dyn Progress) {
    for page in &report.pages {
        for limit in &page.limits {
            progress.warn(&format!("{} may lack content: {limit}", page.url));
        }
    }
    for (page, row) in &report.actions {
        if let Some(consent) = &row.consent
            && consent.outcome == ConsentOutcome::Failed
        {
            progress.warn(&format!(
                "the consent banner of {page} could not be answered"
            ));
        }
        for action in row.behaviors.iter().chain(&row.clicks) {
            let name = &action.name;
            match &action.error {
                Some(error) => progress.warn(&format!("{name} failed on {page}: {error}")),
                None if action.is_cut_short => {
                    progress.warn(&format!(
                        "{name} had not ended on {page} at --behavior-timeout"
                    ));
                }
                None => {}
            }
        }
        for stream in &row.streams {
            let is_listed = report
                .truncated
                .iter()
                .any(|own| own.url == stream.url.as_str());
            if let Some(reason) = fault_of(stream).filter(|_| !is_listed) {
                progress.warn(&format!(
                    "only a part of {} is archived: {reason}",
                    stream.url
                ));
                report.truncated.push(Truncated {
                    url: stream.url.to_string(),
                    reason,
                    bytes: stream.bytes,
                    page: Some(page.clone()),
                });
            }
        }
    }
}
