//! Reads a page twice with the same input, unpruned and reduced, and says what differs.

use std::collections::BTreeSet;
use std::sync::Arc;

use leanwarc_crawler::{
    CrawlContext, Itinerary, Observation, ObservationSink, Origin, Page, Reading, RecordId, Use,
    View, VisitError, VisitOptions, read,
};
use leanwarc_determinism::without_markers;
use leanwarc_js_prune::PRUNED_MESSAGE;
use url::{Position, Url};

use crate::context::browsers::Worker;
use crate::pages::row::PageRow;

/// A reading with all that it saw.
pub(crate) struct ObservedReading {
    pub reading: Reading,
    pub seen: Observation,
}

impl ObservedReading {
    pub fn reached_removed(&self) -> bool {
        reached_removed(&self.seen)
    }

    /// Says where it has called a removed function, if it has.
    pub fn removed_call(&self) -> Option<String> {
        let place = self
            .seen
            .warnings
            .iter()
            .find_map(|warning| warning.strip_prefix(PRUNED_MESSAGE));
        place.map(|place| format!("it calls a removed function{}", without_markers(place)))
    }
}

pub(crate) fn reached_removed(seen: &Observation) -> bool {
    seen.warnings
        .iter()
        .any(|warning| warning.starts_with(PRUNED_MESSAGE))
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

/// The errors, the failed requests and the responses of all visits to an unpruned page.
#[derive(Default)]
pub(crate) struct Familiar {
    errors: BTreeSet<String>,
    missing: BTreeSet<String>,
    served: BTreeSet<(RecordId, Use)>,
}

impl Familiar {
    pub fn of(row: &PageRow, origin: &Origin) -> Result<Self, VisitError> {
        let mut familiar = Self::default();
        for seen in row.observations(&origin.store) {
            let seen = seen.map_err(|fault| origin.visit_error(fault))?;
            familiar.served.extend(seen.served);
            familiar.errors.extend(seen.errors);
            let places = seen.missing.keys().map(place);
            familiar.missing.extend(places);
        }
        Ok(familiar)
    }

    /// Whether a visit to the reduced page has had nothing but these.
    pub fn explains(&self, seen: &Observation) -> bool {
        let mut places = seen.missing.keys().map(place);
        !reached_removed(seen)
            && seen.errors.is_subset(&self.errors)
            && seen.served.is_subset(&self.served)
            && places.all(|place| self.missing.contains(&place))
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

    /// The same input under other options.
    pub async fn repeat(
        &self,
        worker: &mut Worker,
        options: &VisitOptions,
    ) -> Result<ObservedReading, VisitError> {
        observe(
            worker,
            self.context,
            self.page,
            options,
            Itinerary::Repeat(&self.readings[0].reading),
        )
        .await
    }

    /// What differs in `reduced`, a reading under `options`, and still does when both are read
    /// again.
    pub async fn lasting_difference(
        &mut self,
        worker: &mut Worker,
        options: &VisitOptions,
        reduced: &ObservedReading,
    ) -> Result<Option<String>, VisitError> {
        let mut difference = self.difference(reduced);
        for _ in 0..2 {
            if difference.is_some() {
                self.readings.push(self.repeat(worker, self.options).await?);
                difference = self.difference(reduced);
            }
            if difference.is_some() {
                difference = self.difference(&self.repeat(worker, options).await?);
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

    /// The errors of `reduced` that no reading of the unpruned page has.
    pub fn new_errors<'w>(&self, reduced: &'w ObservedReading) -> impl Iterator<Item = &'w String> {
        reduced.seen.errors.iter().filter(|error| {
            self.readings
                .iter()
                .all(|own| !own.seen.errors.contains(*error))
        })
    }

    /// The same for requests that fail.
    pub fn new_failures<'w>(&self, reduced: &'w ObservedReading) -> Vec<&'w Url> {
        let missing: BTreeSet<_> = self
            .readings
            .iter()
            .flat_map(|own| own.seen.missing.keys().map(place))
            .collect();
        reduced
            .seen
            .missing
            .keys()
            .filter(|url| !missing.contains(&place(url)))
            .collect()
    }

    /// The same for the first text that differs.
    pub fn text_difference(&self, reduced: &ObservedReading) -> Option<String> {
        self.in_views(reduced, text_difference)
    }

    /// The first thing in `reduced` that no reading of the unpruned page accounts for.
    pub fn difference(&self, reduced: &ObservedReading) -> Option<String> {
        let error = self
            .new_errors(reduced)
            .next()
            .map(|error| format!("it throws {error}"));
        let fault = error.or_else(|| {
            Some(format!(
                "its request for {} fails",
                self.new_failures(reduced).first()?
            ))
        });
        fault.or_else(|| {
            self.in_views(reduced, |view, own| {
                text_difference(view, own).or_else(|| layout_difference(view, own))
            })
        })
    }

    fn in_views(
        &self,
        reduced: &ObservedReading,
        differ: impl Fn(&View, &[&View]) -> Option<String>,
    ) -> Option<String> {
        reduced
            .reading
            .views
            .iter()
            .enumerate()
            .find_map(|(at, view)| {
                let views: Vec<_> = self
                    .readings
                    .iter()
                    .filter_map(|read| read.reading.views.get(at))
                    .collect();
                differ(view, &views)
            })
    }
}

/// A URL without its query, which often holds the time or a count.
pub(crate) fn place(url: &Url) -> String {
    url[..Position::AfterPath].into()
}

fn layout_difference(view: &View, references: &[&View]) -> Option<String> {
    let first = references.first()?;
    (references.iter().all(|other| other == first) && view.layout != first.layout)
        .then(|| "its layout differs".into())
}

/// Only what all the unpruned views agree on has to hold, so a clock or a carousel is no alarm.
fn text_difference(view: &View, references: &[&View]) -> Option<String> {
    let first = references.first()?;
    let shown: Vec<BTreeSet<_>> = references
        .iter()
        .map(|view| view.lines.iter().collect())
        .collect();
    let own: BTreeSet<_> = view.lines.iter().collect();
    let short = |line: &str| line.chars().take(80).collect::<String>();
    if let Some(line) = first
        .lines
        .iter()
        .find(|line| !own.contains(line) && shown.iter().all(|lines| lines.contains(line)))
    {
        return Some(format!("it lacks the text {:?}", short(line)));
    }
    (references.iter().all(|other| other.lines == first.lines) && view.lines != first.lines).then(
        || {
            let added = view.lines.iter().find(|line| !shown[0].contains(line));
            added.map_or("its text is in another order".into(), |line| {
                format!("it adds the text {:?}", short(line))
            })
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_text_that_all_unpruned_views_agree_on_has_to_stay() {
        let view = |text: &str| View {
            lines: text.split(' ').map(Into::into).collect(),
            ..View::default()
        };
        for (own, references, expect) in [
            ("a b", ["a b", "a b"], None),
            ("a", ["a b", "a b"], Some("it lacks the text \"b\"")),
            ("a b c", ["a b", "a b"], Some("it adds the text \"c\"")),
            ("b a", ["a b", "a b"], Some("its text is in another order")),
            ("a 3", ["a 1", "a 2"], None),
            ("3", ["a 1", "a 2"], Some("it lacks the text \"a\"")),
        ] {
            let references = references.map(view);
            assert_eq!(
                text_difference(&view(own), &references.each_ref()).as_deref(),
                expect,
                "{own}"
            );
        }
    }
}
