//! Acts on what a round of verifying has found on a page.

use std::io;

use leanwarc_archive::{Blob, Record};
use leanwarc_crawler::Recording;
use leanwarc_eval::PutBack;

use crate::pages::results::Findings;
use crate::pages::table::PageTable;
use crate::prune::table::ScriptTable;

/// What has to happen beyond putting back the functions that were called.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Healing {
    /// Each difference that no function explains, with the bodies that stay whole for it.
    pub culprits: Vec<(String, Vec<Blob>)>,
    pub checks_again: bool,
}

pub(crate) fn decide_healing(findings: &Findings, is_last_round: bool) -> Healing {
    let reached = findings
        .traces
        .iter()
        .filter(|trace| !trace.called.is_empty());
    let reached: Vec<_> = reached.map(|trace| trace.script.body).collect();
    let mut healing = Healing {
        culprits: Vec::from_iter(findings.fault.clone()),
        checks_again: findings.fault.is_some() || !reached.is_empty(),
    };
    if is_last_round && !reached.is_empty() {
        healing
            .culprits
            .push(("it kept reaching removed code".into(), reached));
    }
    healing
}

/// Adds all that ran to the coverage, so that the next cuts leave the functions that were called.
pub(crate) fn put_back(
    findings: &Findings,
    at: usize,
    round: u32,
    pages: &mut PageTable,
    scripts: &mut ScriptTable,
) -> io::Result<()> {
    let mut restored = Vec::new();
    for trace in &findings.traces {
        scripts.add_coverage(trace.script, &trace.coverage)?;
        if let Some(url) = scripts.url_of(trace.script) {
            restored.extend(trace.called.iter().map(|body| PutBack {
                url: url.into(),
                offset: body.start.0,
            }));
        }
    }
    pages.add_findings(at, round, findings, restored)
}

pub(crate) fn keep_culprits_whole(
    healing: &Healing,
    at: usize,
    pages: &mut PageTable,
    scripts: &mut ScriptTable,
    recording: &Recording,
) -> io::Result<()> {
    for (difference, bodies) in &healing.culprits {
        let row = &pages.rows()[at];
        let served = row
            .served_ids()
            .map(|id| recording.record(id))
            .collect::<io::Result<Vec<_>>>()?;
        let mut urls = Vec::new();
        for body in bodies {
            scripts.keep_whole(
                *body,
                format!("{} failed its check: {difference}", row.url()),
            );
            // An inline script has no record of its own.
            let record = served.iter().rfind(|record| record.payload == *body);
            urls.push(
                record
                    .and_then(Record::target_uri)
                    .unwrap_or(row.url().as_str())
                    .into(),
            );
        }
        pages.add_failed_check(at, difference, urls);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use leanwarc_js_prune::{Coverage, Span};

    use super::*;
    use crate::pages::results::{ScriptKey, Trace};

    #[test]
    fn a_script_stays_whole_only_when_putting_functions_back_cannot_help() {
        let script = Blob::of(b"script");
        let other = Blob::of(b"other");
        for (calls, has_fault, is_last_round, whole, checks_again) in [
            (0, false, true, &[][..], false),
            (1, false, false, &[], true),
            (1, false, true, &[script], true),
            (0, true, false, &[other], true),
            (1, true, true, &[other, script], true),
        ] {
            let trace = Trace {
                script: ScriptKey {
                    body: script,
                    inline: false,
                },
                coverage: Coverage::default(),
                called: vec![Span::of(1..2); calls],
            };
            let fault = has_fault.then(|| ("it differs".into(), vec![other]));
            let healing = decide_healing(
                &Findings {
                    traces: vec![trace],
                    fault,
                    ..Findings::default()
                },
                is_last_round,
            );
            let bodies: Vec<_> = healing
                .culprits
                .into_iter()
                .flat_map(|(_, bodies)| bodies)
                .collect();
            assert_eq!((&bodies[..], healing.checks_again), (whole, checks_again));
        }
    }
}
