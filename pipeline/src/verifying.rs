//! Checks each reduced page, and heals it.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::sync::Arc;

use leanwarc_archive::Blob;
use leanwarc_browser::Device;
use leanwarc_crawler::{Conditions, Notebook, Observation, Origin, Scrutiny, Setting, VisitError, preview};
use leanwarc_eval::{PutBack, Status};
use leanwarc_js_prune::{Coverage, Span};
use serde::{Deserialize, Serialize};

use crate::comparing::{Reference, place, reached_removed};
use crate::observing::{OUT_OF_TIME, Observer};
use crate::pages::PageRun;
use crate::pool::Worker;
use crate::reduction::Reduction;
use crate::scripts::ScriptKey;
use crate::steps::Step;
use crate::unseen::hold_back_unseen;

/// Each round has new input. A page that reaches removed code in all of them is not understood.
pub(crate) const MAX_ROUNDS: u32 = 4;
const MAX_SUSPECTS: usize = 8;

/// What one round found on one page.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Findings {
    visits: u32,
    noisy_visits: u32,
    #[serde(default)]
    loads_only: u32,
    unpruned: Vec<Observation>,
    traces: Vec<(ScriptKey, Coverage, Vec<Span>)>,
    /// A difference that no removed function explains, and the bodies that cause it.
    fault: Option<(String, Vec<Blob>)>,
}

impl Reduction {
    /// Checks the pages at the places `pending`, and gives those that have to be checked again.
    pub async fn verify(
        &mut self,
        observer: &Observer<'_>,
        (pages, unobserved): (&mut [PageRun], &[PageRun]),
        mut pending: Vec<usize>,
        round: u32,
    ) -> io::Result<Vec<usize>> {
        let (setting, origin) = (observer.setting, &observer.setting.origin);
        pending.retain(|&at| pages[at].is_shown && !pages[at].holds_back);
        if pending.is_empty() {
            return Ok(pending);
        }
        let edits = self.pruner.edits(&self.scripts)?.by_body;
        let edited = |at: usize| -> BTreeSet<_> {
            pages[at]
                .served()
                .map(|(id, _)| origin.recording.get(id).payload)
                .filter(|body| edits.contains_key(body))
                .collect()
        };
        pending.retain(|&at| !edited(at).is_empty());
        pending.sort_by_cached_key(|&at| (!pages[at].is_explored_in_full(), pages[at].heaviest_first(origin)));
        let bodies = Arc::new(edits.iter().map(|(body, edit)| (*body, edit.body)).collect());
        let check = Check { setting, conditions: &observer.conditions, reduction: self, bodies, round };
        let job = async |mut worker: Worker, &at: &usize| {
            let page = &pages[at].page;
            let saved = observer.steps.saved.lock().verified.remove(&(page.clone(), round));
            if let Some(outcome) = saved.or_else(|| observer.is_out_of_time().then(|| Err(OUT_OF_TIME.into()))) {
                return Ok(outcome);
            }
            let outcome = check.page(&mut worker, &pages[at], at, edited(at).into_iter().collect()).await;
            let outcome = outcome.map_err(|error| error.to_string());
            drop(worker);
            origin.finish(&page.url).await;
            let shelved = outcome.as_ref().map(|findings| origin.store.shelve(findings)).map_err(Clone::clone);
            observer.steps.save(&Step::Verified { page: page.clone(), round, outcome }).map(|()| shelved)
        };
        let stage = if round == 1 { "Verifying" } else { "Verifying again" };
        let results = observer.pool.map((stage, observer.progress), &pending, job).await?;

        let mut again = Vec::new();
        for (at, result) in pending.into_iter().zip(results) {
            match result.map(|findings| origin.store.unshelve(findings)) {
                Ok(findings) => again.extend(self.heal(&mut pages[at], findings, round, origin).then_some(at)),
                Err(error) => pages[at].give_up(Status::KeptWhole, format!("it could not be verified: {error}")),
            }
        }
        hold_back_unseen(pages, origin);
        self.update(pages, unobserved, origin).map(|()| again)
    }

    /// Acts on a page's findings. True if it has to be checked again.
    fn heal(&mut self, run: &mut PageRun, findings: Findings, round: u32, origin: &Origin) -> bool {
        findings.unpruned.into_iter().for_each(|seen| run.note(seen, &origin.store));
        let urls: HashMap<_, _> =
            run.served().map(|(id, _)| origin.recording.get(id)).map(|record| (record.payload, record)).collect();
        let verified = run.verified.get_or_insert_default();
        verified.rounds = round;
        verified.visits += findings.visits;
        verified.noisy_visits += findings.noisy_visits;
        verified.loads_only += findings.loads_only;
        let mut reached = Vec::new();
        for (key, coverage, called) in findings.traces {
            self.scripts.unite(key, &coverage, &origin.store);
            let Some(script) = self.scripts.ran.get(&key) else { continue };
            verified
                .put_back
                .extend(called.iter().map(|body| PutBack { url: script.url.clone(), offset: body.start.0 }));
            reached.extend((!called.is_empty()).then_some(key.body));
        }
        verified.put_back.sort();
        verified.put_back.dedup();
        let is_again = !reached.is_empty() || findings.fault.is_some();
        let unhealed =
            (round == MAX_ROUNDS && !reached.is_empty()).then(|| ("it kept reaching removed code".to_owned(), reached));
        for (difference, bodies) in findings.fault.into_iter().chain(unhealed) {
            for body in bodies {
                self.scripts.keep_whole(body, format!("{} failed its check: {difference}", run.page.url));
                let url = urls.get(&body).and_then(|record| record.uri()).unwrap_or(run.page.url.as_str());
                verified.kept_whole.push(url.into());
            }
            (run.status, run.reason) = (Status::KeptWhole, Some(format!("when pruned, {difference}")));
        }
        is_again
    }
}

struct Check<'a> {
    setting: &'a Arc<Setting>,
    conditions: &'a Conditions,
    reduction: &'a Reduction,
    bodies: Arc<HashMap<Blob, Blob>>,
    round: u32,
}

impl Check<'_> {
    /// `suspects` are the page's bodies that have cuts.
    async fn page(
        &self,
        worker: &mut Worker,
        run: &PageRun,
        at: usize,
        mut suspects: Vec<Blob>,
    ) -> Result<Findings, VisitError> {
        let (mut findings, page) = (Findings::default(), &run.page);
        if self.round == 1 && !run.is_explored_in_full() {
            (findings.visits, findings.loads_only) = (1, 1);
            if self.loads_as_before(worker, run).await {
                return Ok(findings);
            }
        }
        let small = if (at as u32 + self.round).is_multiple_of(2) { Device::PHONE } else { Device::NARROW };
        for device in [Device::DESKTOP, small] {
            let unpruned = Conditions { device, ..self.conditions.clone() };
            let reduced =
                Conditions { substitutes: Arc::clone(&self.bodies), reach: Default::default(), ..unpruned.clone() };
            let seed = (at as u64) << 32 | u64::from(self.round) << 16 | u64::from(device.width);
            let mut reference = Reference::new(worker, self.setting, page, &unpruned, seed).await?;
            let outcome = reference.repeat(worker, &reduced).await;
            let traces = outcome.as_ref().map_or(Ok(Vec::new()), |witness| self.trace(&witness.seen))?;
            let difference = match &outcome {
                Ok(_) if traces.iter().any(|(_, _, called)| !called.is_empty()) => None,
                Ok(witness) => reference.lasting_difference(worker, &reduced, witness).await?,
                Err(error) => Some(error.to_string()),
            };
            if let Some(difference) = difference {
                suspects.sort_by_key(|body| std::cmp::Reverse(body.len));
                let culprit = self.culprit(worker, &reference, &reduced, &suspects).await;
                findings.fault = Some((difference, culprit.map_or_else(|| suspects.clone(), |body| vec![body])));
            }
            findings.visits += 1;
            findings.noisy_visits += u32::from(reference.is_noisy());
            findings.traces.extend(traces);
            findings.unpruned.extend(reference.readings.into_iter().map(|witness| witness.seen));
            if findings.fault.is_some() {
                break;
            }
        }
        Ok(findings)
    }

    /// Whether the reduced page, loaded and scrolled, does what it did in its first visit. Its widgets get their
    /// input on the pages that they were explored on.
    async fn loads_as_before(&self, worker: &mut Worker, run: &PageRun) -> bool {
        let (substitutes, series) = (Arc::clone(&self.bodies), Some(self.round));
        let reduced = Conditions {
            substitutes,
            series,
            skips_coverage: true,
            reach: Default::default(),
            ..self.conditions.clone()
        };
        let (notebook, scrutiny) = (Notebook::default(), Scrutiny { outward: true, ..Scrutiny::default() });
        let visit = async |browser: &mut _| {
            preview(browser, self.setting, &run.page, reduced.clone(), scrutiny, &notebook).await
        };
        let Ok(preview) = worker.visit(visit).await else { return false };
        let (first, seen) = (run.first_seen(&self.setting.origin.store), notebook.take());
        let missing: BTreeSet<_> = first.missing.keys().map(place).collect();
        // A visit ends with an empty warning. A page that swallows that would swallow those of removed functions too.
        seen.warnings.contains("")
            && !reached_removed(&seen)
            && preview.outward == run.outward
            && seen.errors.is_subset(&first.errors)
            && seen.missing.keys().all(|url| missing.contains(&place(url)))
    }

    fn trace(&self, seen: &Observation) -> Result<Vec<(ScriptKey, Coverage, Vec<Span>)>, VisitError> {
        let traces = self.reduction.pruner.trace(seen, &self.reduction.scripts);
        traces.map_err(|fault| VisitError::Unavailable(self.setting.origin.note_disk_fault(fault)))
    }

    /// The one body that cures the page by being whole, if there is one.
    async fn culprit(
        &self,
        worker: &mut Worker,
        reference: &Reference<'_>,
        reduced: &Conditions,
        suspects: &[Blob],
    ) -> Option<Blob> {
        for suspect in suspects.iter().take(if suspects.len() > 1 { MAX_SUSPECTS } else { 0 }) {
            let mut others = HashMap::clone(&self.bodies);
            others.remove(suspect);
            let trial =
                reference.repeat(worker, &Conditions { substitutes: Arc::new(others), ..reduced.clone() }).await;
            if trial.is_ok_and(|witness| reference.difference(&witness).is_none()) {
                return Some(*suspect);
            }
        }
        None
    }
}
