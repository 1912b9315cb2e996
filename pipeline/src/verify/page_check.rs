//! Gives fresh visits to one page exactly as it will be stored: with its cuts, markers and pins.
//!
//! A stub that is called shows that exploring had not finished. Whatever else exploring has not seen
//! the page do may be chance, and only then is the unpruned page loaded.

use std::cmp::Reverse;
use std::sync::Arc;

use leanwarc_archive::Blob;
use leanwarc_browser::Device;
use leanwarc_crawler::{CrawlContext, Itinerary, Observation, VisitError, VisitOptions};
use url::Url;

use crate::compare::differences::differences;
use crate::compare::reference::{ObservedReading, Reference, observe};
use crate::compare::state::PageState;
use crate::context::browsers::Worker;
use crate::pages::results::Findings;
use crate::pages::row::PageRow;
use crate::prune::table::ScriptTable;
use crate::write::drafts::Decisions;

const MAX_SUSPECTS: usize = 8;

pub(crate) struct PageCheck<'a> {
    /// The recording, and how it is shown with filters and pins.
    pub unpruned: &'a Arc<CrawlContext>,
    pub options: VisitOptions,
    /// The archive that `decisions` make of it.
    pub stored: &'a Arc<CrawlContext>,
    pub decisions: &'a Decisions,
    pub scripts: &'a ScriptTable,
    pub round: u32,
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
        let (page, origin) = (&row.facts.page, &self.unpruned.origin);
        let mut explored = PageState::default();
        for seen in row.observations(&origin.store) {
            explored.allow_for(PageState::new(
                &seen.map_err(|fault| origin.visit_error(fault))?,
                &[],
            ));
        }
        let is_as_explored = |read: &ObservedReading| {
            let is_same_outside = read
                .reading
                .outward
                .is_none_or(|own| Some(own) == row.facts.outward);
            is_same_outside && differences(&explored, &PageState::new(&read.seen, &[])).is_empty()
        };
        let mut findings = Findings::default();
        let on = |device, scrolls_first| VisitOptions {
            device,
            scrolls_first,
            ..VisitOptions::default()
        };
        // Its widgets get their input on the pages that they were explored on.
        if self.round == 1 && !row.is_explored_in_full() {
            (findings.visits, findings.loads_only) = (1, 1);
            let options = VisitOptions {
                series: Some(self.round),
                ..on(Device::DESKTOP, true)
            };
            let load = observe(worker, self.stored, page, &options, Itinerary::Idle).await;
            if let Ok(read) = load
                && is_as_explored(&read)
                && !self.trace(&read.seen, &mut findings)?
                && self.unmarked_load(&read.seen).is_none()
            {
                return Ok(findings);
            }
        }
        suspects.sort_by_key(|body| Reverse(body.len));
        let small = [Device::PHONE, Device::NARROW][(at + self.round as usize + 1) % 2];
        for stored in [on(Device::DESKTOP, true), on(small, false)] {
            let seed =
                (at as u64) << 32 | u64::from(self.round) << 16 | u64::from(stored.device.width);
            let mut itinerary = Itinerary::Random(seed);
            let outcome = observe(worker, self.stored, page, &stored, itinerary).await;
            findings.visits += 1;
            let mut has_called = false;
            if let Ok(read) = &outcome {
                has_called = self.trace(&read.seen, &mut findings)?;
                let untraced = read.removed_call().filter(|_| !has_called);
                if let Some(fault) = self.unmarked_load(&read.seen).or(untraced) {
                    findings.fault = Some((fault, suspects));
                    break;
                }
                if !has_called && is_as_explored(read) {
                    continue;
                }
                itinerary = Itinerary::Repeat(&read.reading);
            }
            // After a stub, this shows what the function would have gone on to run.
            let unpruned = VisitOptions {
                device: stored.device,
                scrolls_first: stored.scrolls_first,
                ..self.options.clone()
            };
            let mut reference =
                Reference::new(worker, self.unpruned, page, &unpruned, itinerary).await?;
            let difference = match &outcome {
                Ok(_) if has_called => None,
                Ok(read) => {
                    reference
                        .lasting_difference(worker, self.stored, &stored, read)
                        .await?
                }
                Err(error) => Some(error.to_string()),
            };
            if let Some(difference) = difference {
                let culprits = self.culprits(worker, &reference, &stored, &suspects).await;
                findings.fault = Some((difference, culprits));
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

    /// Adds what has run in pruned scripts to `findings`. True if a stub is among that.
    fn trace(&self, seen: &Observation, findings: &mut Findings) -> Result<bool, VisitError> {
        let traces = self
            .scripts
            .trace(seen)
            .map_err(|fault| self.stored.origin.visit_error(fault))?;
        let has_called = traces.iter().any(|trace| !trace.called.is_empty());
        findings.traces.extend(traces);
        Ok(has_called)
    }

    /// Names a pruned script that the page has asked for in a way that leads to no marked URL.
    fn unmarked_load(&self, seen: &Observation) -> Option<String> {
        let markers = self.decisions.markers.as_ref()?;
        let ran = seen.scripts.values().flat_map(|used| &used.urls);
        let ran = ran.filter_map(|url| Url::parse(url).ok());
        let url = ran
            .chain(seen.lacking_scripts.iter().cloned())
            .find(|url| markers.is_marked(url))?;
        Some(format!("it loads {url} without its marker"))
    }

    /// The one script file that cures the page by being whole. Failing that, its documents are the
    /// next to stay whole, and then all.
    async fn culprits(
        &self,
        worker: &mut Worker,
        reference: &Reference<'_>,
        stored: &VisitOptions,
        suspects: &[Blob],
    ) -> Vec<Blob> {
        let (documents, files): (Vec<_>, Vec<_>) = suspects
            .iter()
            .partition(|body| self.decisions.edits.documents.contains(body));
        let most = if suspects.len() > 1 { MAX_SUSPECTS } else { 0 };
        for &suspect in files.iter().take(most) {
            let edit = self.decisions.edits.by_body.get(&suspect);
            let options = VisitOptions {
                substitutes: Arc::new(edit.map(|edit| (edit.body, suspect)).into_iter().collect()),
                ..stored.clone()
            };
            let trial = reference.repeat(worker, self.stored, &options).await;
            if trial.is_ok_and(|read| reference.difference(&read).is_none()) {
                return vec![suspect];
            }
        }
        if documents.is_empty() {
            files
        } else {
            documents
        }
    }
}
