//! The files that a run writes, and the order in which it writes them.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use leanwarc_archive::{BUILDS_ON_NAME, note_builds_on, write_labelled_wacz};

use crate::context::labels::Labels;
use crate::context::run_context::RunContext;
use crate::context::software::SOFTWARE;
use crate::exchange::earlier::Earlier;
use crate::exchange::publish::write_verdicts;
use crate::exchange::script_urls::held_scripts;
use crate::pages::results::SNAPSHOTS_FOLDER;
use crate::read::names::InputFile;
use crate::run::stages::Run;
use crate::state::explanations::{EXPLANATIONS_NAME, write_explanations};
use crate::state::output::{ARCHIVE_NAME, INDEX_NAME, Output};
use crate::state::verdicts::VERDICTS_NAME;
use crate::write::archive::{WrittenArchive, listed_pages, write_snapshots};
use crate::write::drafts::{Decisions, Drafts, FINISHED};
use crate::write::external::ExternalBodies;
use crate::write::pins::Pinning;
use crate::write::recover::LeftFiles;
use crate::write::remainder::{add_inputs, start_remainder};
use crate::write::series::SeriesOptions;
use crate::write::sink::ArchiveSink;
use crate::write::stream::{Finality, Stream};

pub(crate) struct Destination {
    remainder: Option<File>,
    earlier: Option<Earlier>,
    index: PathBuf,
    left: LeftFiles,
    /// The files that the run has read.
    pub inputs: Vec<InputFile>,
    pub output: Output,
}

/// The archive while pages are being visited.
pub(crate) enum EarlyWriter {
    Streaming(Stream),
    Waiting(Box<ArchiveSink>),
}

impl EarlyWriter {
    /// Waits until all that `run` has announced is written.
    pub async fn finish(self, run: &mut Run<'_>) -> io::Result<ArchiveSink> {
        run.announce_to(None);
        match self {
            Self::Streaming(stream) => stream.finish().await,
            Self::Waiting(sink) => Ok(*sink),
        }
    }
}

impl Destination {
    pub fn new(
        mut output: Output,
        remainder: Option<File>,
        earlier: Option<Earlier>,
    ) -> io::Result<Self> {
        Ok(Self {
            remainder,
            earlier,
            index: output.path(INDEX_NAME)?,
            left: LeftFiles::default(),
            inputs: Vec::new(),
            output,
        })
    }

    /// The verdicts of the run that this one builds on.
    pub fn earlier_verdicts(&self) -> Option<PathBuf> {
        self.earlier.as_ref().map(Earlier::verdicts)
    }

    /// See [`LeftFiles::read`].
    pub fn read_left_files(&mut self, labels: &Labels, may_keep: bool) -> io::Result<()> {
        self.left = LeftFiles::read(
            &self.output.dir.join(ARCHIVE_NAME),
            labels.prefix(),
            &self.output.store,
            may_keep,
        )?;
        Ok(())
    }

    /// How the WARC files of an ordinary run are made.
    pub fn series(&self, run: &RunContext) -> SeriesOptions {
        SeriesOptions {
            dir: self.output.dir.join(ARCHIVE_NAME),
            rollover: run.options.rollover,
            shard: None,
            frees_bodies: true,
            labels: run.pipeline.labels.clone(),
            per_input: if run.pipeline.is_per_file {
                self.inputs.clone()
            } else {
                Vec::new()
            },
        }
    }

    pub fn open_sink(&self, run: &Run, series: SeriesOptions) -> io::Result<ArchiveSink> {
        let elsewhere = match &self.earlier {
            Some(earlier) => ExternalBodies::in_earlier_runs(&earlier.dirs, &self.output.store)
                .map_err(io::Error::other)?,
            None => ExternalBodies::default(),
        };
        Ok(ArchiveSink::new(
            &run.context().crawl,
            series,
            &self.index,
            elsewhere.with_collection(run.context().collection.clone()),
        ))
    }

    /// Opens the archive. With a `finality`, it goes on with the files that were left, and writes
    /// while `run` visits.
    pub fn start_writing(
        &mut self,
        run: &mut Run,
        finality: Option<Finality>,
    ) -> io::Result<EarlyWriter> {
        let mut sink = self.open_sink(run, self.series(run.context()))?;
        let Some(finality) = finality else {
            return Ok(EarlyWriter::Waiting(Box::new(sink)));
        };
        std::mem::take(&mut self.left).hand_to(&mut sink, run.context().origin(), finality)?;
        let (stream, sender) = Stream::start(sink, &run.context().crawl, finality)?;
        run.announce_to(Some(sender));
        Ok(EarlyWriter::Streaming(stream))
    }

    /// Writes the snapshots as files, and gives the archive's records after each stage.
    pub fn draft(
        &mut self,
        run: &Run,
        sink: &ArchiveSink,
        decisions: &Decisions,
    ) -> io::Result<Drafts> {
        let recording = run.context().recording();
        let mut originals = recording.records();
        self.output.path(SNAPSHOTS_FOLDER)?;
        write_snapshots(run.pages(), &self.output.dir, &mut originals)?;
        Drafts::new(originals, sink, decisions, recording)
    }

    /// Writes the rest of the archive of a run that is no shard.
    pub fn write(
        &mut self,
        run: &Run,
        sink: ArchiveSink,
        pinning: Option<Pinning>,
    ) -> io::Result<WrittenArchive> {
        let decisions = run.decide(pinning, &sink)?;
        let drafts = self.draft(run, &sink, &decisions)?;
        self.write_drafts(run, sink, decisions, drafts, Default::default())
    }

    /// Writes the rest of the archive, and then its index, remainder, package, verdicts and
    /// explanations.
    pub fn write_drafts(
        &mut self,
        run: &Run,
        mut sink: ArchiveSink,
        decisions: Decisions,
        mut drafts: Drafts,
        in_shards: [ExternalBodies; 4],
    ) -> io::Result<WrittenArchive> {
        let RunContext {
            options,
            pipeline,
            progress,
            ..
        } = *run.context();
        let recording = run.context().recording();
        sink.add_shards_of(&in_shards[FINISHED]);
        drafts.finished.drop_notes(sink.elsewhere())?;
        let sink = sink.finish(&drafts.finished.draft, options.codec, "Writing", progress)?;
        let mut remainder_bytes = None;
        if let Some(file) = self.remainder.take() {
            let mut remainder = start_remainder(file, &drafts, &decisions.drops, &sink)?;
            add_inputs(
                &mut remainder,
                &self.inputs,
                &drafts.originals,
                run.context(),
            )?;
            remainder_bytes = Some(remainder.finish()?);
        }
        let package = self.output.path("archive.wacz")?;
        if options.wacz {
            write_labelled_wacz(
                &package,
                &sink.files,
                &self.index,
                &listed_pages(run.pages(), recording)?,
                SOFTWARE,
                &pipeline.labels.package,
            )?;
        }
        let held = held_scripts(run.pages(), &decisions.drops, recording)?;
        write_verdicts(
            &self.output.path(VERDICTS_NAME)?,
            held,
            run.scripts(),
            self.earlier.as_ref(),
        )?;
        let explanations = self.output.path(EXPLANATIONS_NAME)?;
        if let Some(scripts) = run.scripts() {
            write_explanations(&explanations, scripts.explanations())?;
        }
        self.output.path(BUILDS_ON_NAME)?;
        if let Some(earlier) = &self.earlier {
            note_builds_on(&self.output.dir, &earlier.dirs[0])?;
        }
        Ok(WrittenArchive {
            decisions,
            drafts,
            in_shards,
            sink,
            remainder_bytes,
        })
    }
}
