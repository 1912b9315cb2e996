//! Gives each arm the input of the baseline, and tells whether a reader gets the same from it.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;
use leanwarc_archive::Digest;
use leanwarc_crawler::VisitOptions;
use leanwarc_eval::{Arm, ArmVisit, Behaviour, LayoutScore, MeasuredArm};

use crate::context::browsers::Worker;
use crate::error::Error;
use crate::evaluate::evaluator::Evaluator;
use crate::evaluate::forms::{Form, Forms, digest_of};
use crate::evaluate::reader::Reader;
use crate::pages::row::PageRow;

impl Evaluator<'_> {
    /// Adds their visits and their screenshots to `arms`, whose archives lie under `dir`.
    pub(super) async fn score_arms(
        &self,
        forms: &Forms,
        arms: &mut [MeasuredArm],
        dir: &Path,
    ) -> Result<(), Error> {
        // Arms that hold the same are visited once.
        let mut distinct = HashMap::<Digest, Form>::new();
        let mut compared = Vec::new();
        for arm in arms
            .iter_mut()
            .filter(|arm| arm.name != Arm::Baseline.name())
        {
            let folder = dir.join(&arm.folder);
            let mut form = Form::stored(&self.run.crawl, folder.parent().unwrap_or(dir))?;
            // It gets pins as the baseline does, so that only what it lacks counts against it.
            let pinned = arm.name == Arm::NoBrowser.name();
            form = form.with(|options| VisitOptions { pinned, ..options });
            let digest = digest_of(
                &form.context.origin.recording.records(),
                &pinned.to_string(),
            )?;
            distinct.entry(digest).or_insert(form);
            compared.push((arm, digest));
        }
        let distinct = Vec::from_iter(distinct.into_iter().sorted_by_key(|(digest, _)| *digest));
        let all = Digest::of(
            distinct
                .iter()
                .map(|(digest, _)| digest)
                .join(" ")
                .as_bytes(),
        );
        let job = async |mut worker: Worker, (at, row, visit): (usize, &PageRow, u32)| {
            let key = format!(
                "arm visits {at} {visit} {} {} {all}",
                self.plan.seed, self.digest
            );
            if let Some(saved) = self
                .measures
                .get::<Result<Vec<(Behaviour, LayoutScore)>, String>>(&key)
            {
                return Ok((at, visit, saved));
            }
            let mut reader = Reader::new(&mut worker, forms, &row.facts.page, visit);
            let others = distinct.iter().map(|(_, form)| form);
            let outcome = reader
                .against_baseline(others, self.seed_of(at, visit))
                .await;
            let outcome = outcome.map_err(|error| error.to_string());
            forms.check_disk()?;
            distinct
                .iter()
                .try_for_each(|(_, form)| form.context.origin.check_disk())?;
            self.measures
                .save(&key, &outcome)
                .map(|()| (at, visit, outcome))
        };

        let outcomes = self.run.browsers.map(
            "Comparing arms",
            "visits",
            self.run.progress,
            self.visits()?,
            job,
        );
        for (at, visit, outcome) in outcomes
            .await?
            .into_iter()
            .sorted_by_key(|own| (own.0, own.1))
        {
            let behaviours = match outcome {
                Ok(behaviours) => behaviours,
                Err(reason) => {
                    self.note_unmeasured(at, &format!("visit {visit} to each arm"), reason);
                    continue;
                }
            };
            for (arm, digest) in &mut compared {
                let own = distinct
                    .iter()
                    .zip(&behaviours)
                    .find(|((own, _), _)| own == digest);
                arm.visits
                    .extend(own.map(|(_, (behaviour, layout))| ArmVisit {
                        page: at,
                        visit,
                        behaviour: behaviour.clone(),
                        layout: layout.clone(),
                    }));
            }
        }
        let shots = self.shoot_arms(forms, &distinct, all).await?;
        for (arm, digest) in compared {
            let place = distinct.iter().position(|(own, _)| *own == digest);
            arm.screenshots = shots
                .iter()
                .filter_map(|(page, scores)| Some((*page, *scores.get(place?)?)))
                .collect();
        }
        Ok(())
    }
}
