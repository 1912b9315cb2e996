//! One reader's visit to the forms of a page, each judged against its reference.

use leanwarc_browser::Device;
use leanwarc_crawler::{Itinerary, Page, VisitError, VisitOptions};
use leanwarc_determinism::{Closeness, PINS_URL};
use leanwarc_eval::{Behaviour, Comparison, LayoutScore, SwitchScore, VisitScore, compare_layouts};

use crate::compare::differences::Difference;
use crate::compare::reference::{ObservedReading, Reference, at_another_time, observe};
use crate::compare::state::place;
use crate::context::browsers::Worker;
use crate::evaluate::forms::{FURTHER_LOADS, Form, Forms};

/// Each kind of matching includes those after it.
const MATCHING: [(Closeness, &str); 5] = [
    (Closeness::Near, "near"),
    (Closeness::WithoutQuery, "without-query"),
    (Closeness::Canonical, "canonical"),
    (Closeness::OtherScheme, "other-scheme"),
    (Closeness::Exact, "exact"),
];

pub(super) type Scores = (Vec<VisitScore>, Vec<SwitchScore>);

/// A visit against its references.
#[derive(Clone)]
struct Judged {
    layout: LayoutScore,
    behaviour: Behaviour,
    /// The loosest matching that any of its answers needed.
    needs: Closeness,
}

impl Judged {
    fn differs(&self) -> bool {
        faults(&self.behaviour) != (false, 0) || self.layout.differing_moments > 0
    }
}

fn faults(behaviour: &Behaviour) -> (bool, usize) {
    (!behaviour.is_intact(), behaviour.new_failed_requests.len())
}

/// A visit to a form, or why it broke off.
type Attempt = Result<ObservedReading, VisitError>;

pub(super) struct Reader<'a> {
    worker: &'a mut Worker,
    forms: &'a Forms,
    page: &'a Page,
    /// Its number, from 1.
    visit: u32,
}

impl<'a> Reader<'a> {
    pub fn new(worker: &'a mut Worker, forms: &'a Forms, page: &'a Page, visit: u32) -> Self {
        Self {
            worker,
            forms,
            page,
            visit,
        }
    }

    fn device(&self) -> (Device, &'static str) {
        if self.visit % 2 == 1 {
            (Device::DESKTOP, "desktop")
        } else {
            (Device::PHONE, "phone")
        }
    }

    /// How each of `forms` behaves and is laid out on the baseline's input. It fails if the baseline does.
    pub async fn against_baseline(
        &mut self,
        forms: impl Iterator<Item = &Form>,
        seed: u64,
    ) -> Result<Vec<(Behaviour, LayoutScore)>, VisitError> {
        let (device, _) = self.device();
        let on_device = |form: &Form| {
            form.with(|options| VisitOptions {
                device,
                notes_layout: true,
                ..options
            })
        };
        let baseline = on_device(&self.forms.baseline);
        let (context, options) = (&baseline.context, &baseline.options);
        let input = Itinerary::Random(seed);
        let mut whole = Reference::new(self.worker, context, self.page, options, input).await?;
        let mut behaviours = Vec::new();
        for form in forms {
            let judged = self
                .compare(&mut whole, 1, &baseline, &on_device(form), Judged::differs)
                .await?;
            behaviours.push((judged.behaviour, judged.layout));
        }
        Ok(behaviours)
    }

    /// Scores filtering and pruning, each against the form before it. It fails if a reference does.
    /// A form that fails where its reference does not is not intact.
    pub async fn stage_by_stage(&mut self, seed: u64) -> Result<Scores, VisitError> {
        let ((device, name), visit) = (self.device(), self.visit);
        let [baseline, filtered, pruned] = [
            &self.forms.baseline,
            &self.forms.filtered,
            &self.forms.pruned,
        ]
        .map(|form| {
            form.with(|options| VisitOptions {
                device,
                notes_layout: true,
                ..options
            })
        });
        let row = |comparison,
                   Judged {
                       layout, behaviour, ..
                   }| VisitScore {
            comparison,
            visit,
            device: name.into(),
            layout,
            behaviour,
        };

        let mut whole = Reference::new(
            self.worker,
            &baseline.context,
            self.page,
            &baseline.options,
            Itinerary::Random(seed),
        )
        .await?;
        let again = [Ok(whole
            .repeat(self.worker, &baseline.context, &baseline.options)
            .await?)];
        let noise = self.judge(&whole, &again);
        whole.readings.extend(again.into_iter().flatten());
        let filtering = self
            .compare(&mut whole, 2, &baseline, &filtered, Judged::differs)
            .await?;
        drop(whole);

        // Its own input, since a notice that filters remove may have taken all of the baseline's.
        let mut unpruned = Reference::new(
            self.worker,
            &filtered.context,
            self.page,
            &filtered.options,
            Itinerary::Random(seed),
        )
        .await?;
        let pruning = self
            .compare(&mut unpruned, 1, &filtered, &pruned, Judged::differs)
            .await?;
        let switches = if visit == 1 {
            self.switch(&unpruned, &pruned, &pruning).await
        } else {
            Vec::new()
        };
        let visits = vec![
            row(Comparison::Noise, noise),
            row(Comparison::Filtering, filtering),
            row(Comparison::Pruning, pruning),
        ];
        Ok((visits, switches))
    }

    async fn repeat(&mut self, reference: &Reference<'_>, form: &Form) -> Attempt {
        let itinerary = Itinerary::Repeat(&reference.readings[0].reading);
        observe(
            self.worker,
            &form.context,
            self.page,
            &form.options,
            itinerary,
        )
        .await
    }

    /// Of two `attempts` the better counts, unless either calls a removed function.
    fn judge(&self, reference: &Reference, attempts: &[Attempt]) -> Judged {
        let behaviours = attempts
            .iter()
            .map(|attempt| self.behaviour(reference, attempt));
        let behaviour = behaviours
            .min_by_key(|own| (!own.reached_removed, faults(own)))
            .unwrap_or_default();
        let visits = || attempts.iter().flatten();
        let references: Vec<_> = reference
            .readings
            .iter()
            .map(|read| &read.reading.layouts[..])
            .collect();
        let layouts: Vec<_> = visits().map(|read| &read.reading.layouts[..]).collect();
        let layout = match layouts.is_empty() {
            true => LayoutScore {
                differing_moments: 1,
                ..LayoutScore::default()
            },
            false => compare_layouts(&references, &layouts),
        };
        let needs = visits()
            .map(|own| own.seen.matches.last().copied().unwrap_or(Closeness::Exact))
            .max();
        Judged {
            layout,
            behaviour,
            needs: needs.unwrap_or(Closeness::Near),
        }
    }

    fn behaviour(&self, reference: &Reference, attempt: &Attempt) -> Behaviour {
        let own = match attempt {
            Ok(own) => own,
            Err(error) => {
                return Behaviour {
                    broke_off: Some(error.to_string()),
                    ..Behaviour::default()
                };
            }
        };
        let mut behaviour = Behaviour {
            failed_requests: own.seen.missing.len(),
            ..Behaviour::default()
        };
        for found in reference.differences(own) {
            match found {
                Difference::RemovedCall(_) => behaviour.reached_removed = true,
                Difference::Error(error) => behaviour.new_errors.push(error),
                Difference::FailedRequest(url) if !self.forms.dropped.contains(place(&url)) => {
                    behaviour.new_failed_requests.push(url.into())
                }
                found if found.is_of_text() => {
                    behaviour
                        .text_difference
                        .get_or_insert_with(|| found.to_string());
                }
                _ => {}
            }
        }
        behaviour
    }

    /// A difference counts if further loads of the reference do not explain it, and a second visit
    /// has it too. A removed function always counts. The reference is that of the form `of`,
    /// and has had so many `plain_loads` before any further one.
    async fn compare(
        &mut self,
        reference: &mut Reference<'_>,
        plain_loads: usize,
        of: &Form,
        form: &Form,
        differs: fn(&Judged) -> bool,
    ) -> Result<Judged, VisitError> {
        let is_doubtful = |judged: &Judged| differs(judged) && !judged.behaviour.reached_removed;
        let mut attempts = vec![self.repeat(reference, form).await];
        let mut judged = self.judge(reference, &attempts);
        for load in 1..=FURTHER_LOADS {
            // Several forms may share a reference, and none may get more further loads than another.
            if is_doubtful(&judged) && reference.readings.len() < plain_loads + load as usize {
                reference.readings.push(
                    reference
                        .repeat(
                            self.worker,
                            &of.context,
                            &at_another_time(&of.options, load),
                        )
                        .await?,
                );
                judged = self.judge(reference, &attempts);
            }
            if is_doubtful(&judged) && load == 1 {
                attempts.push(self.repeat(reference, form).await);
                judged = self.judge(reference, &attempts);
            }
        }
        Ok(judged)
    }

    /// The pruned page with less and less matching, with its pins and without. To turn off a kind
    /// of matching that a visit did not need would give the same visit, so that one stands.
    async fn switch(
        &mut self,
        reference: &Reference<'_>,
        pruned: &Form,
        with_all: &Judged,
    ) -> Vec<SwitchScore> {
        let mut rows = Vec::new();
        for pins in [true, false] {
            let mut last = pins.then(|| with_all.clone());
            for (matching, name) in MATCHING {
                let judged = match last {
                    Some(last) if last.needs <= matching => last,
                    _ => {
                        let withheld = (!pins).then(|| PINS_URL.into()).into_iter().collect();
                        let form = pruned.with(|options| VisitOptions {
                            matching,
                            withheld,
                            ..options
                        });
                        let was_intact = last.as_ref().unwrap_or(with_all).behaviour.is_intact();
                        self.try_setting(reference, &form, was_intact).await
                    }
                };
                rows.push(SwitchScore {
                    pins,
                    matching: name.into(),
                    behaviour: judged.behaviour.clone(),
                });
                last = Some(judged);
            }
        }
        rows
    }

    /// The setting that first breaks a page has to do so twice.
    async fn try_setting(
        &mut self,
        reference: &Reference<'_>,
        form: &Form,
        was_intact: bool,
    ) -> Judged {
        let mut attempts = vec![self.repeat(reference, form).await];
        let first = self.behaviour(reference, &attempts[0]);
        if was_intact && !first.is_intact() && !first.reached_removed {
            attempts.push(self.repeat(reference, form).await);
        }
        self.judge(reference, &attempts)
    }
}
