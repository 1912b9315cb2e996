//! Merges and prunes, then checks each reduced page and heals it until it passes.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::sync::Arc;

use leanwarc_archive::Blob;
use leanwarc_browser::Device;
use leanwarc_crawler::{Conditions, Notebook, Observation, Origin, Scrutiny, Setting, VisitError, preview};
use leanwarc_eval::{PutBack, Status};
use leanwarc_js_prune::{Coverage, Margin, Parser, Span};
use serde::{Deserialize, Serialize};

use crate::Level;
use crate::comparing::{Reference, place};
use crate::held::Holdings;
use crate::observing::{OUT_OF_TIME, Observer};
use crate::pages::PageRun;
use crate::pool::Worker;
use crate::pruning::{Pruner, edited_bodies};
use crate::scripts::{ScriptKey, Scripts};
use crate::steps::Step;

/// Each round has new input. A page that reaches removed code in all of them is not understood.
const MAX_ROUNDS: u32 = 4;
const MAX_SUSPECTS: usize = 8;

/// The scripts of a run, and their cuts.
pub(crate) struct Reduction {
    pub scripts: Scripts,
    pub pruner: Pruner,
    level: Level,
    /// The scripts that ran on each page.
    pub used: Vec<BTreeSet<ScriptKey>>,
    /// How many of each page's observations have been merged.
    merged: Vec<usize>,
}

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
    pub fn new(level: Level, parser: Parser, pages: usize) -> Self {
        Self {
            scripts: Scripts::default(),
            pruner: Pruner::new(parser),
            level,
            used: vec![BTreeSet::new(); pages],
            merged: vec![0; pages],
        }
    }

    /// Merges what is new, and cuts.
    pub fn update(&mut self, pages: &[PageRun], unobserved: &[PageRun], origin: &Origin) -> io::Result<()> {
        let explored: Option<BTreeSet<_>> =
            self.merged.iter().any(|count| *count > 0).then(|| self.scripts.ran.keys().copied().collect());
        for (at, run) in pages.iter().enumerate() {
            for seen in &run.seen[std::mem::replace(&mut self.merged[at], run.seen.len())..] {
                self.used[at].extend(self.scripts.add(seen, origin)?);
            }
        }
        for key in self.used.iter().flatten().filter(|key| explored.as_ref().is_some_and(|keys| !keys.contains(key))) {
            self.scripts.keep_whole(key.body, "only a check loaded it, so it was never explored");
        }
        let in_full = pages.iter().zip(&self.used).filter(|(run, _)| run.is_explored_in_full());
        let in_full: BTreeSet<_> = in_full.flat_map(|(_, keys)| keys).collect();
        for key in self.used.iter().flatten().filter(|key| key.is_worth_cutting() && !in_full.contains(key)) {
            self.scripts.keep_whole(key.body, "no page that runs it was explored in full");
        }
        let holdings = Holdings::new(origin, pages);
        for run in pages.iter().filter(|run| run.holds_back).chain(unobserved) {
            for id in holdings.of(run)? {
                let reason = format!("{} may use it, and that page was not fully observed", run.page.url);
                self.scripts.keep_whole(origin.recording.get(id).payload, reason);
            }
        }
        let mut groups = Vec::new();
        for (run, keys) in pages.iter().zip(&self.used) {
            let is_cut_short = run.explored.is_some_and(|explored| explored.cut_short);
            groups.push((keys, if is_cut_short { Margin::FULL } else { self.level.margin() }));
        }
        self.pruner.prune(&mut self.scripts, &groups, &origin.store)
    }

    pub async fn verify(
        &mut self,
        observer: &Observer<'_>,
        pages: &mut [PageRun],
        unobserved: &[PageRun],
    ) -> io::Result<()> {
        let setting = observer.setting;
        let origin = &setting.origin;
        let mut pending: Vec<_> = (0..pages.len()).filter(|&at| pages[at].is_shown && !pages[at].holds_back).collect();
        pending.sort_by_cached_key(|&at| (!pages[at].is_explored_in_full(), pages[at].heaviest_first(origin)));
        for round in 1..=MAX_ROUNDS {
            let bodies = edited_bodies(&self.pruner.edits(&self.scripts, &origin.store)?, &origin.store)?;
            let edited = |at: usize| -> HashMap<_, _> {
                let served = pages[at].served().map(|(id, _)| origin.recording.get(id).payload);
                served.filter_map(|body| Some((body, *bodies.get(&body)?))).collect()
            };
            pending.retain(|&at| !edited(at).is_empty());
            let check = Check {
                setting,
                conditions: &observer.conditions,
                pruner: &self.pruner,
                bodies: Arc::new(bodies.clone()),
                round,
            };
            let job = async |mut worker: Worker, &at: &usize| {
                let page = &pages[at].page;
                let saved = observer.steps.saved.lock().verified.remove(&(page.clone(), round));
                if let Some(outcome) = saved.or_else(|| observer.is_out_of_time().then(|| Err(OUT_OF_TIME.into()))) {
                    return Ok(outcome);
                }
                let outcome = check.page(&mut worker, &pages[at], at, edited(at).into_keys().collect()).await;
                let outcome = outcome.map_err(|error| error.to_string());
                drop(worker);
                origin.finish(&page.url).await;
                observer
                    .steps
                    .save(&Step::Verified { page: page.clone(), round, outcome: outcome.clone() })
                    .map(|()| outcome)
            };
            let stage = if round == 1 { "Verifying" } else { "Verifying again" };
            let results = observer.pool.map((stage, observer.progress), &pending, job).await?;

            let mut again = Vec::new();
            for (at, result) in pending.into_iter().zip(results) {
                match result {
                    Ok(findings) => again.extend(self.heal(&mut pages[at], findings, round, origin).then_some(at)),
                    Err(error) => pages[at].give_up(Status::KeptWhole, format!("it could not be verified: {error}")),
                }
            }
            pending = again;
            self.update(pages, unobserved, origin)?;
        }
        Ok(())
    }

    /// Acts on a page's findings. True if it has to be checked again.
    fn heal(&mut self, run: &mut PageRun, findings: Findings, round: u32, origin: &Origin) -> bool {
        run.seen.extend(findings.unpruned);
        let urls: HashMap<_, _> =
            run.served().map(|(id, _)| origin.recording.get(id)).map(|record| (record.payload, record)).collect();
        let verified = run.verified.get_or_insert_default();
        verified.rounds = round;
        verified.visits += findings.visits;
        verified.noisy_visits += findings.noisy_visits;
        verified.loads_only += findings.loads_only;
        let mut reached = Vec::new();
        for (key, coverage, called) in findings.traces {
            let Some(script) = self.scripts.ran.get_mut(&key) else { continue };
            script.coverage.unite(&coverage);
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
    pruner: &'a Pruner,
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
        if self.round == 1 && !run.is_explored_in_full() && self.loads_as_before(worker, run, &mut findings).await {
            return Ok(findings);
        }
        let small = if (at as u32 + self.round).is_multiple_of(2) { Device::PHONE } else { Device::NARROW };
        for device in [Device::DESKTOP, small] {
            let unpruned = Conditions { device, ..self.conditions.clone() };
            let reduced =
                Conditions { substitutes: Arc::clone(&self.bodies), reach: Default::default(), ..unpruned.clone() };
            let seed = (at as u64) << 32 | u64::from(self.round) << 16 | u64::from(device.width);
            let mut reference = Reference::new(worker, self.setting, page, &unpruned, seed).await?;
            let outcome = reference.repeat(worker, &reduced).await;
            let traces = outcome.as_ref().map(|witness| self.pruner.trace(&witness.seen)).unwrap_or_default();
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
    async fn loads_as_before(&self, worker: &mut Worker, run: &PageRun, findings: &mut Findings) -> bool {
        let (substitutes, series) = (Arc::clone(&self.bodies), Some(self.round));
        let reduced = Conditions { substitutes, series, reach: Default::default(), ..self.conditions.clone() };
        let (notebook, scrutiny) = (Notebook::default(), Scrutiny { outward: true, ..Scrutiny::default() });
        let visit = async |browser: &mut _| {
            preview(browser, self.setting, &run.page, reduced.clone(), scrutiny, &notebook).await
        };
        let (Ok(preview), Some(first)) = (worker.visit(visit).await, run.seen.first()) else { return false };
        let seen = notebook.take();
        findings.traces = self.pruner.trace(&seen);
        findings.traces.retain(|(_, _, called)| !called.is_empty());
        (findings.visits, findings.loads_only) = (1, 1);
        let missing: BTreeSet<_> = first.missing.keys().map(place).collect();
        findings.traces.is_empty()
            && preview.outward == run.outward
            && seen.errors.is_subset(&first.errors)
            && seen.missing.keys().all(|url| missing.contains(&place(url)))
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
