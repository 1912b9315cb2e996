//! Reads a page twice with the same input, unpruned and reduced, and says what differs.

use std::sync::Arc;

use leanwarc_crawler::{
    CrawlContext, Itinerary, Observation, ObservationSink, Page, Reading, VisitError, VisitOptions,
    read,
};

use crate::compare::differences::{Difference, differences};
use crate::compare::state::PageState;
use crate::context::browsers::Worker;

/// A reading with all that it saw.
pub(crate) struct ObservedReading {
    pub reading: Reading,
    pub seen: Observation,
}

impl ObservedReading {
    fn state(&self) -> PageState {
        PageState::new(&self.seen, &self.reading.views)
    }

    /// Says where it has called a removed function, if it has.
    pub fn removed_call(&self) -> Option<String> {
        let place = PageState::new(&self.seen, &[]).removed_call?;
        Some(Difference::RemovedCall(place).to_string())
    }
}

pub(crate) async fn observe(
    worker: &mut Worker,
    context: &Arc<CrawlContext>,
    page: &Page,
    options: &VisitOptions,
    itinerary: Itinerary<'_>,
) -> Result<ObservedReading, VisitError> {
    let sink = ObservationSink::default();
    let reading = worker
        .visit(async |browser| {
            read(browser, context, page, options.clone(), itinerary, &sink).await
        })
        .await?;
    Ok(ObservedReading {
        reading,
        seen: sink.take(),
    })
}

/// The options for a reference's `load`, of which 0 is the first. A script that is cut or blocked reads the
/// clock and draws random numbers less often, which changes the countdowns and the carousels of the
/// others. Loads at other times show what follows from those.
pub(crate) fn at_another_time(options: &VisitOptions, load: i64) -> VisitOptions {
    /// About a third of the period of the pins' generator. So many seconds later, each of its numbers is
    /// another by a third, and the hour, the minute and the second are others too.
    const SHIFT: i64 = 77_761;
    VisitOptions {
        time_shift: if options.pinned { load * SHIFT } else { 0 },
        ..options.clone()
    }
}

/// The unpruned page: one reading, and repeats of it that show what differs by chance.
pub(crate) struct Reference<'a> {
    pub context: &'a Arc<CrawlContext>,
    pub page: &'a Page,
    pub options: &'a VisitOptions,
    pub readings: Vec<ObservedReading>,
}

impl<'a> Reference<'a> {
    pub async fn new(
        worker: &mut Worker,
        context: &'a Arc<CrawlContext>,
        page: &'a Page,
        options: &'a VisitOptions,
        itinerary: Itinerary<'_>,
    ) -> Result<Self, VisitError> {
        let first = observe(worker, context, page, options, itinerary).await?;
        Ok(Self {
            context,
            page,
            options,
            readings: vec![first],
        })
    }

    /// The same input in another archive, or under other options.
    pub async fn repeat(
        &self,
        worker: &mut Worker,
        context: &Arc<CrawlContext>,
        options: &VisitOptions,
    ) -> Result<ObservedReading, VisitError> {
        observe(
            worker,
            context,
            self.page,
            options,
            Itinerary::Repeat(&self.readings[0].reading),
        )
        .await
    }

    /// What differs in `reduced`, a reading of `context` under `options`, and still does when both are read
    /// again.
    pub async fn lasting_difference(
        &mut self,
        worker: &mut Worker,
        context: &Arc<CrawlContext>,
        options: &VisitOptions,
        reduced: &ObservedReading,
    ) -> Result<Option<String>, VisitError> {
        let mut difference = self.difference(reduced);
        for load in 0..2 {
            if difference.is_some() {
                let options = at_another_time(self.options, load);
                self.readings
                    .push(self.repeat(worker, self.context, &options).await?);
                difference = self.difference(reduced);
            }
            if difference.is_some() {
                difference = self.difference(&self.repeat(worker, context, options).await?);
            }
        }
        Ok(difference)
    }

    /// Whether the unpruned page has differed from itself.
    pub fn is_noisy(&self) -> bool {
        self.readings
            .iter()
            .any(|other| other.reading.views != self.readings[0].reading.views)
    }

    /// All in `reduced` that no reading of the unpruned page accounts for.
    pub fn differences(&self, reduced: &ObservedReading) -> Vec<Difference> {
        let mut before = self.readings[0].state();
        for repeat in &self.readings[1..] {
            before.allow_for(repeat.state());
        }
        differences(&before, &reduced.state())
    }

    /// The first of those that is no call of a removed function, since such a call can be healed.
    pub fn difference(&self, reduced: &ObservedReading) -> Option<String> {
        let mut all = self.differences(reduced).into_iter();
        Some(
            all.find(|found| !matches!(found, Difference::RemovedCall(_)))?
                .to_string(),
        )
    }
}
