//! Takes a full-page screenshot of each form of a page, scores them, and draws them for the report.

use std::error::Error;
use std::io;
use std::path::Path;

use fs_err::{self as fs, File};
use leanwarc_archive::{Blob, Digest, Store};
use leanwarc_crawler::{ObservationSink, Page, VisitOptions, portray};
use leanwarc_eval::{
    Comparison, PageScores, PictureScore, Pictures, ScreenshotScore, compare_screenshots,
    draw_difference, shrink,
};

use crate::compare::reference::at_another_time;
use crate::context::browsers::Worker;
use crate::evaluate::evaluator::Evaluator;
use crate::evaluate::forms::{FURTHER_LOADS, Form, Forms};
use crate::pages::row::{PageRow, with_url};

pub(super) const FOLDER: &str = "pictures";

/// A page's scores, and its pictures before, after and of the difference.
type Outcome = Result<(Vec<ScreenshotScore>, [Blob; 3]), String>;
/// A fault of the browser, or a picture that cannot be read.
type Fault = Box<dyn Error>;

/// Whether the pictures of an outcome that an earlier process saved are still in `store`.
fn has_pictures(outcome: &Outcome, store: &Store) -> io::Result<bool> {
    let mut files = outcome.iter().flat_map(|(_, files)| files);
    files.try_fold(true, |has_all, file| Ok(has_all && store.has(*file)?))
}

impl Evaluator<'_> {
    pub(super) async fn score_screenshots(
        &self,
        forms: &Forms,
        scores: &mut [PageScores],
        folder: &Path,
    ) -> io::Result<()> {
        let store = &self.run.crawl.origin.store;
        let job = async |mut worker: Worker, (at, row): (usize, &PageRow)| {
            let key = format!("screenshots {at} {}", self.digest);
            if let Some(saved) = self.measures.get(&key)
                && has_pictures(&saved, store)?
            {
                return Ok((at, saved));
            }
            let outcome = match (Camera {
                worker: &mut worker,
                page: &row.facts.page,
            })
            .score(forms)
            .await
            {
                Ok((scores, [before, after, difference])) => Ok((
                    scores,
                    [
                        store.put(&before)?,
                        store.put(&after)?,
                        store.put(&difference)?,
                    ],
                )),
                Err(fault) => Err(fault.to_string()),
            };
            forms.check_disk()?;
            self.measures.save(&key, &outcome).map(|()| (at, outcome))
        };
        fs::create_dir(folder)?;
        for (at, outcome) in self
            .run
            .browsers
            .drawing()
            .map(
                "Comparing screenshots",
                "pages",
                self.run.progress,
                self.shown().map(with_url),
                job,
            )
            .await?
        {
            match outcome {
                Ok((screenshots, files)) => {
                    let names = ["before", "after", "difference"]
                        .map(|kind| format!("{:06}-{kind}.jpg", at + 1));
                    for (file, name) in files.into_iter().zip(&names) {
                        io::copy(
                            &mut store.reader(file)?,
                            &mut File::create(folder.join(name))?,
                        )?;
                    }
                    let [before, after, difference] = names.map(|name| format!("{FOLDER}/{name}"));
                    scores[at].screenshots = screenshots;
                    scores[at].pictures = Some(Pictures {
                        before,
                        after,
                        difference,
                    });
                }
                Err(reason) => self.note_unmeasured(at, "screenshots", reason),
            }
        }
        Ok(())
    }

    /// For the place of each page, the score of each of `arms` against the baseline. `all` stands for those.
    pub(super) async fn shoot_arms(
        &self,
        forms: &Forms,
        arms: &[(Digest, Form)],
        all: Digest,
    ) -> io::Result<Vec<(usize, Vec<PictureScore>)>> {
        let job = async |mut worker: Worker, (at, row): (usize, &PageRow)| {
            let key = format!("arm screenshots {at} {} {all}", self.digest);
            if let Some(saved) = self.measures.get::<Result<Vec<PictureScore>, String>>(&key) {
                return Ok((at, saved));
            }
            let mut camera = Camera {
                worker: &mut worker,
                page: &row.facts.page,
            };
            let outcome = camera
                .against(&forms.baseline, arms)
                .await
                .map_err(|fault| fault.to_string());
            forms.check_disk()?;
            self.measures.save(&key, &outcome).map(|()| (at, outcome))
        };
        let (browsers, pages) = (self.run.browsers.drawing(), self.shown().map(with_url));
        let mut scores = Vec::new();
        for (at, outcome) in browsers
            .map(
                "Comparing the arms' screenshots",
                "pages",
                self.run.progress,
                pages,
                job,
            )
            .await?
        {
            match outcome {
                Ok(own) => scores.push((at, own)),
                Err(reason) => self.note_unmeasured(at, "screenshots of each arm", reason),
            }
        }
        Ok(scores)
    }
}

struct Camera<'a> {
    worker: &'a mut Worker,
    page: &'a Page,
}

fn repeats(shots: &[Vec<u8>]) -> Vec<&[u8]> {
    shots[1..].iter().map(Vec::as_slice).collect()
}

impl Camera<'_> {
    async fn shoot(&mut self, form: &Form, options: &VisitOptions) -> Result<Vec<u8>, Fault> {
        let sink = ObservationSink::default();
        let visit = async |browser: &mut _| {
            portray(
                browser,
                &form.context,
                self.page,
                options.clone(),
                true,
                &sink,
            )
            .await
        };
        Ok(self.worker.visit(visit).await?.picture.unwrap_or_default())
    }

    async fn score(
        &mut self,
        forms: &Forms,
    ) -> Result<(Vec<ScreenshotScore>, [Vec<u8>; 3]), Fault> {
        let Forms {
            baseline,
            filtered,
            pruned,
            ..
        } = forms;
        let mut whole = vec![
            self.shoot(baseline, &baseline.options).await?,
            self.shoot(baseline, &baseline.options).await?,
        ];
        let noise = compare_screenshots(&whole[0], &[], &whole[1])?;
        let (filtering, unpruned) = self.compare(&mut whole, 2, baseline, filtered).await?;
        let (pruning, after) = self
            .compare(&mut vec![unpruned], 1, filtered, pruned)
            .await?;
        let scores = Comparison::ALL.into_iter().zip([noise, filtering, pruning]);
        let pictures = [
            shrink(&whole[0])?,
            shrink(&after)?,
            draw_difference(&whole[0], &repeats(&whole), &after)?,
        ];
        Ok((
            scores
                .map(|(comparison, score)| ScreenshotScore { comparison, score })
                .collect(),
            pictures,
        ))
    }

    async fn against(
        &mut self,
        baseline: &Form,
        arms: &[(Digest, Form)],
    ) -> Result<Vec<PictureScore>, Fault> {
        let mut shots = vec![self.shoot(baseline, &baseline.options).await?];
        let mut scores = Vec::new();
        for (_, arm) in arms {
            scores.push(self.compare(&mut shots, 1, baseline, arm).await?.0);
        }
        Ok(scores)
    }

    /// A difference counts if further `shots` of the reference do not explain it, and a second shot
    /// has it too. Arms that share a reference get as many further shots, beyond its `plain_shots`.
    async fn compare(
        &mut self,
        shots: &mut Vec<Vec<u8>>,
        plain_shots: usize,
        of: &Form,
        form: &Form,
    ) -> Result<(PictureScore, Vec<u8>), Fault> {
        let judge =
            |shots: &[Vec<u8>], own: &[u8]| compare_screenshots(&shots[0], &repeats(shots), own);
        let own = self.shoot(form, &form.options).await?;
        let mut score = judge(shots, &own)?;
        for load in 1..=FURTHER_LOADS {
            if score.differs() && shots.len() < plain_shots + load as usize {
                shots.push(self.shoot(of, &at_another_time(&of.options, load)).await?);
                score = judge(shots, &own)?;
            }
        }
        if !score.differs() {
            return Ok((score, own));
        }
        let second = self.shoot(form, &form.options).await?;
        let again = if second == own {
            score
        } else {
            judge(shots, &second)?
        };
        Ok(if again.pixels_beyond_noise < score.pixels_beyond_noise {
            (again, second)
        } else {
            (score, own)
        })
    }
}
