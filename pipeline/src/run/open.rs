//! Opens the source of a run, and takes up what earlier processes have done with it.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use leanwarc_crawler::{CrawlContext, Network, NetworkAccess, Origin, PageActions, Recording};
use leanwarc_eval::Input;

use crate::context::run_context::RunContext;
use crate::context::source::Source;
use crate::error::Error;
use crate::pages::results::CrawlEnd;
use crate::read::collection::open_collection;
use crate::read::inputs::{check_self_contained, read_inputs};
use crate::read::names::input_files;
use crate::read::pages::find_pages;
use crate::read::recorded::Recorded;
use crate::report::build::RunOutline;
use crate::run::destination::Destination;
use crate::run::stages::{Pending, Run};
use crate::run::start::{Job, Start};
use crate::state::checkpoint::{Checkpoint, InputsMatch};
use crate::state::output::{FETCHED_NAME, ISSUED_NAME, STEPS_NAME};
use crate::state::scrubbing::{needs_scrubbing, scrub};

/// A run whose source is open. Its destination is dropped last, since that holds the lock on the
/// folder.
pub(crate) struct Opened<'a> {
    pub run: Run<'a>,
    pub destination: Destination<'a>,
}

impl Opened<'_> {
    /// Whether a secret has become known that the run had saved before. Opening it again takes that out.
    pub async fn has_saved_secret(&self) -> io::Result<bool> {
        let origin = self.run.context().origin();
        let Some(credentials) = origin.credentials() else {
            return Ok(false);
        };
        origin.drain().await?;
        Ok(credentials.take_news()
            && needs_scrubbing(&self.destination.output, credentials.secrets())?)
    }
}

impl<'a> Start<'a> {
    fn unusable(&self, fault: io::Error) -> Error {
        Error::State(self.job.config.folder.path.clone(), fault.to_string())
    }

    /// Opens the job's own source. `not_inputs` are further paths that reading a folder has to pass
    /// over. With `keeps_files`, the WARC files that a stopped crawl has left are kept to be
    /// continued.
    pub fn open(mut self, not_inputs: &[&Path], keeps_files: bool) -> Result<Opened<'a>, Error> {
        let store = self.destination.output.store.clone();
        match self.job.source {
            Source::Live(crawl) => {
                // The journal of responses needs their bodies, and some of those are only in these
                // files.
                let reading = self
                    .destination
                    .read_left_files(keeps_files && !self.has_new_lists);
                reading.map_err(|fault| self.unusable(fault))?;
                let output = &self.destination.output;
                let credentials = &crawl.network.credentials;
                let taking = credentials.keep_vault(&output.work(ISSUED_NAME));
                taking.map_err(|fault| self.unusable(fault))?;
                if credentials.has_secrets() {
                    scrub(output, credentials.secrets()).map_err(|fault| self.unusable(fault))?;
                }
                let deadline = crawl.max_time.and_then(|time| self.time.checked_add(time));
                let network = Network {
                    deadline,
                    ..crawl.network.clone()
                };
                let origin = Origin::live(&self.profile, network, store)?.within(&crawl.scope);
                origin
                    .keep_journal(&self.destination.output.work(FETCHED_NAME))
                    .map_err(|fault| self.unusable(fault))?;
                self.into_run(origin, Pending::Live(crawl), Vec::new(), deadline)
            }
            Source::Archives(archives) => {
                let written = [&self.job.config.written_paths(), not_inputs].concat();
                let inputs = read_inputs(
                    &archives.files,
                    &archives.mirrors,
                    &written,
                    &store,
                    self.job.progress,
                )?;
                if self.job.config.writing.package.is_some() {
                    check_self_contained(&inputs.records)?;
                }
                let origin = Origin::archive(Recording::new(&inputs.records)?, store);
                let mut found = find_pages(&origin, &inputs.listed, &archives.pages)?;
                if let Some(sample) = &archives.sample {
                    found.visit_only(sample);
                }
                self.destination.inputs =
                    input_files(&inputs.counts, self.job.config.writing.codec);
                self.into_run(
                    origin,
                    Pending::Recorded(found, CrawlEnd::default()),
                    inputs.rows,
                    None,
                )
            }
        }
    }

    /// Opens, in place of the job's live source, the recording that has been made of it.
    pub fn open_recording(self, recorded: Recorded) -> Result<Opened<'a>, Error> {
        let store = self.destination.output.store.clone();
        let inputs = read_inputs(&recorded.files, &[], &[], &store, self.job.progress)?;
        let origin = Origin::archive(Recording::new(&inputs.records)?, store);
        let found = recorded.pages(&origin.recording)?;
        let end = CrawlEnd {
            stopped_by: recorded.stopped_by,
            left_out: recorded.left_out,
            failed: Vec::new(),
        };
        self.into_run(origin, Pending::Recorded(found, end), inputs.rows, None)
    }

    fn into_run(
        mut self,
        origin: Origin,
        pending: Pending<'a>,
        inputs: Vec<Input>,
        deadline: Option<Instant>,
    ) -> Result<Opened<'a>, Error> {
        let Job {
            config, progress, ..
        } = self.job;
        let actions = match pending {
            Pending::Live(crawl) => crawl.actions.clone(),
            Pending::Recorded(..) => PageActions::default(),
        };
        let crawl = CrawlContext::with_actions(origin, self.profile.clone(), actions);
        let checkpoint = Checkpoint::open(&self.destination.output.work(STEPS_NAME), &crawl)
            .map_err(|fault| self.unusable(fault))?;
        let mut access = NetworkAccess::Safe;
        match pending {
            Pending::Live(live) if live.allows_post => access = NetworkAccess::Any,
            Pending::Live(_) => {}
            Pending::Recorded(..) => {
                match checkpoint.check_inputs()? {
                    InputsMatch::Same => {}
                    InputsMatch::ReadAnew => progress
                        .warn("the inputs do not read as they did when the run began, so all pages are visited again"),
                    InputsMatch::Different => {
                        return Err(Error::Changed(config.folder.path.clone(), "the inputs differ".into()));
                    }
                }
                // The inputs have all bodies, so the archive is written anew, and is removed if the
                // run stops.
                self.destination.output.new_archive()?;
            }
        }
        let indexes = &config.writing.dedupe_indexes;
        let collection = (!indexes.is_empty())
            .then(|| open_collection(indexes, &self.destination.inputs, &crawl.origin))
            .transpose()?;
        self.destination.output.is_resumable = true;
        let context = RunContext {
            pins: config.pins,
            alters_records: config.alters_records(),
            keep_whole: &config.keep_whole,
            collection: collection.map(Arc::new),
            progress,
            crawl,
            browsers: self.browsers,
            access,
            deadline,
            used: None,
        };
        let outline = RunOutline {
            command: self.command,
            inputs,
            end: CrawlEnd::default(),
        };
        Ok(Opened {
            run: Run::new(
                config, context, checkpoint, pending, outline, self.tools, self.costs,
            ),
            destination: self.destination,
        })
    }
}
