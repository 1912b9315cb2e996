//! Compares one reduced page with its unpruned form.

use std::collections::HashMap;
use std::sync::Arc;

use leanwarc_archive::Blob;
use leanwarc_browser::Device;
use leanwarc_crawler::{
    CrawlContext, Effort, Itinerary, NetworkAccess, Observation, ObservationSink, PreviewOptions,
    VisitError, VisitOptions, preview,
};

use crate::compare::differences::differences;
use crate::compare::reference::{Reference, observe};
use crate::compare::state::{Moment, PageState};
use crate::context::browsers::Worker;
use crate::pages::results::{Findings, Trace};
use crate::pages::row::PageRow;
use crate::prune::table::ScriptTable;

const MAX_SUSPECTS: usize = 8;

pub(crate) struct PageCheck<'a> {
    pub crawl: &'a Arc<CrawlContext>,
    pub options: VisitOptions,
    pub scripts: &'a ScriptTable,
    /// The pruned form of each body that has one.
    pub bodies: Arc<HashMap<Blob, Blob>>,
    pub round: u32,
    pub effort: Effort,
}

impl PageCheck<'_> {
    /// `suspects` are the page's bodies that have cuts.
    pub async fn page(
        &self,
        worker: &mut Worker,
        row: &PageRow,
        at: usize,
        mut suspects: Vec<Blob>,
    ) -> Result<Findings, VisitError> {
        let mut findings = Findings::default();
        let page = &row.facts.page;
        if self.round == 1 && (!row.is_explored_in_full() || self.effort == Effort::Quick) {
            (findings.visits, findings.loads_only) = (1, 1);
            if self.loads_as_before(worker, row).await? {
                return Ok(findings);
            }
        }
        let turn = at as u32 + self.round;
        let small = if turn.is_multiple_of(2) {
            Device::PHONE
        } else {
            Device::NARROW
        };
        // Pages take turns at which device comes last.
        let mut devices = vec![small, Device::DESKTOP];
        devices.rotate_left((turn / 2 % 2) as usize);
        if self.effort == Effort::Quick {
            devices.remove(0);
        }
        let origin = &self.crawl.origin;
        let mut explored = PageState::default();
        for seen in row.observations(&origin.store) {
            let seen = seen.map_err(|fault| origin.visit_error(fault))?;
            explored.allow_for(PageState::new(&seen, &[]));
        }
        let is_as_explored = |seen: &Observation| {
            seen.served.iter().all(|used| row.served.contains(used))
                && differences(&explored, &PageState::new(seen, &[])).is_empty()
        };
        suspects.sort_by_key(|body| std::cmp::Reverse(body.len));
        for &device in &devices {
            let unpruned = VisitOptions {
                device,
                ..self.options.clone()
            };
            let reduced = VisitOptions {
                substitutes: Arc::clone(&self.bodies),
                access: NetworkAccess::Recorded,
                ..unpruned.clone()
            };
            let seed = (at as u64) << 32 | u64::from(self.round) << 16 | u64::from(device.width);
            let random = Itinerary::Random(seed);
            let outcome = observe(worker, self.crawl, page, &reduced, random).await;
            findings.visits += 1;
            let mut itinerary = random;
            let mut has_called = false;
            if let Ok(read) = &outcome {
                let traces = self.trace(&read.seen)?;
                has_called = traces.iter().any(|trace| !trace.called.is_empty());
                findings.traces.extend(traces);
                itinerary = Itinerary::Repeat(&read.reading);
                // Cuts that nothing reaches can still change a page, if it reads its own scripts.
                // That is looked for once, in the round in which nothing has to be put back.
                let is_last = Some(&device) == devices.last() && !findings.has_called_removed();
                if !has_called && !is_last && is_as_explored(&read.seen) {
                    continue;
                }
            }
            let mut reference =
                Reference::new(worker, self.crawl, page, &unpruned, itinerary).await?;
            let difference = match &outcome {
                Ok(_) if has_called => None,
                Ok(read) => reference.lasting_difference(worker, &reduced, read).await?,
                Err(error) => Some(error.to_string()),
            };
            if let Some(difference) = difference {
                let culprit = self.culprit(worker, &reference, &reduced, &suspects).await;
                findings.fault = Some((
                    difference,
                    culprit.map_or_else(|| suspects.clone(), |body| vec![body]),
                ));
            }
            findings.noisy_visits += u32::from(reference.is_noisy());
            findings
                .unpruned
                .extend(reference.readings.into_iter().map(|read| read.seen));
            if findings.fault.is_some() {
                break;
            }
        }
        Ok(findings)
    }

    /// Whether the reduced page, loaded and scrolled, does what it did in its first visit. Its
    /// widgets get their input on the pages that they were explored on.
    async fn loads_as_before(
        &self,
        worker: &mut Worker,
        row: &PageRow,
    ) -> Result<bool, VisitError> {
        let substitutes = Arc::clone(&self.bodies);
        let series = Some(self.round);
        let reduced = VisitOptions {
            substitutes,
            series,
            skips_coverage: true,
            access: NetworkAccess::Recorded,
            ..self.options.clone()
        };
        let sink = ObservationSink::default();
        let wanted = PreviewOptions {
            outward: true,
            ..PreviewOptions::default()
        };
        let visit = async |browser: &mut _| {
            preview(
                browser,
                self.crawl,
                &row.facts.page,
                reduced.clone(),
                wanted,
                &sink,
            )
            .await
        };
        let Ok(preview) = worker.visit(visit).await else {
            return Ok(false);
        };
        let origin = &self.crawl.origin;
        let Some(first) = row
            .first_seen(&origin.store)
            .map_err(|fault| origin.visit_error(fault))?
        else {
            return Ok(false);
        };
        let seen = sink.take();
        let state = |seen, layout| PageState {
            moments: vec![Moment {
                layout,
                ..Moment::default()
            }],
            ..PageState::new(seen, &[])
        };
        let found = differences(
            &state(&first, row.facts.outward),
            &state(&seen, preview.outward),
        );
        // A visit ends with an empty warning. A page that swallows that would swallow those of
        // removed functions too.
        Ok(seen.warnings.contains("") && row.facts.outward.is_some() && found.is_empty())
    }

    fn trace(&self, seen: &Observation) -> Result<Vec<Trace>, VisitError> {
        let traces = self.scripts.trace(seen);
        traces.map_err(|fault| self.crawl.origin.visit_error(fault))
    }

    /// The one body that cures the page by being whole, if there is one.
    async fn culprit(
        &self,
        worker: &mut Worker,
        reference: &Reference<'_>,
        reduced: &VisitOptions,
        suspects: &[Blob],
    ) -> Option<Blob> {
        for suspect in suspects
            .iter()
            .take(if suspects.len() > 1 { MAX_SUSPECTS } else { 0 })
        {
            let mut others = HashMap::clone(&self.bodies);
            others.remove(suspect);
            let trial = reference
                .repeat(
                    worker,
                    &VisitOptions {
                        substitutes: Arc::new(others),
                        ..reduced.clone()
                    },
                )
                .await;
            if trial.is_ok_and(|read| reference.difference(&read).is_none()) {
                return Some(*suspect);
            }
        }
        None
    }
}
