//! The files that a run writes, and the order in which it writes them.

use std::io;
use std::path::PathBuf;

use fs_err::File;
use leanwarc_archive::{BUILDS_ON_NAME, note_builds_on, write_wacz};

use crate::context::config::Writing;
use crate::context::software::SOFTWARE;
use crate::error::Error;
use crate::exchange::earlier::Earlier;
use crate::exchange::known_pages::page_lines;
use crate::exchange::publish::write_verdicts;
use crate::exchange::script_urls::held_scripts;
use crate::read::names::InputFile;
use crate::run::stages::Run;
use crate::state::explanations::write_explanations;
use crate::state::output::{EXPLANATIONS_NAME, INDEX_NAME, Output, PACKAGE_NAME, VERDICTS_NAME};
use crate::write::archive::{WrittenArchive, add_mirror_redirects, listed_pages, write_snapshots};
use crate::write::drafts::{Decisions, Drafts, FINISHED};
use crate::write::external::ExternalBodies;
use crate::write::pins::Pinning;
use crate::write::recover::LeftFiles;
use crate::write::remainder::{add_inputs, start_remainder};
use crate::write::series::SeriesOptions;
use crate::write::sink::ArchiveSink;
use crate::write::stream::{Finality, Stream};

pub(crate) struct Destination<'a> {
    writing: &'a Writing,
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

impl<'a> Destination<'a> {
    pub fn new(
        writing: &'a Writing,
        mut output: Output,
        remainder: Option<File>,
        earlier: Option<Earlier>,
    ) -> Result<Self, Error> {
        Ok(Self {
            writing,
            remainder,
            earlier,
            index: output.replace(INDEX_NAME)?,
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
    pub fn read_left_files(&mut self, may_keep: bool) -> io::Result<()> {
        self.left = LeftFiles::read(
            self.output.archive().own_files()?,
            &self.output.store,
            may_keep,
        )?;
        Ok(())
    }

    /// How the WARC files of an ordinary run are made.
    pub fn series(&self) -> SeriesOptions {
        SeriesOptions {
            folder: self.output.archive(),
            shard: None,
            frees_bodies: true,
            writing: self.writing.clone(),
            per_input: if self.writing.per_file {
                self.inputs.clone()
            } else {
                Vec::new()
            },
        }
    }

    pub fn open_sink(&self, run: &Run, series: SeriesOptions) -> Result<ArchiveSink, Error> {
        let elsewhere = match &self.earlier {
            Some(earlier) => ExternalBodies::in_earlier_runs(&earlier.dirs, &self.output.store)?,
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
    ) -> Result<EarlyWriter, Error> {
        let mut sink = self.open_sink(run, self.series())?;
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
    ) -> Result<Drafts, Error> {
        let recording = run.context().recording();
        let mut originals = recording.records();
        write_snapshots(run.pages(), &mut self.output, &mut originals)?;
        add_mirror_redirects(run.pages(), run.context().origin(), &mut originals)?;
        Ok(Drafts::new(originals, sink, decisions, recording)?)
    }

    /// Writes the rest of the archive of a run that is no shard.
    pub fn write(
        &mut self,
        run: &Run,
        sink: ArchiveSink,
        pinning: Option<Pinning>,
    ) -> Result<WrittenArchive, Error> {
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
    ) -> Result<WrittenArchive, Error> {
        let progress = run.context().progress;
        let recording = run.context().recording();
        sink.add_shards_of(&in_shards[FINISHED]);
        drafts.finished.drop_notes(sink.elsewhere())?;
        let sink = sink.finish(
            &drafts.finished.draft,
            self.writing.codec,
            "Writing",
            progress,
        )?;
        let mut remainder_bytes = None;
        if let Some(file) = self.remainder.take() {
            let mut remainder = start_remainder(file, &drafts, &decisions.drops, &sink)?;
            add_inputs(
                &mut remainder,
                &self.inputs,
                &drafts.originals,
                self.writing.per_file,
                progress,
            )?;
            remainder_bytes = Some(remainder.finish()?);
        }
        if let Some(label) = &self.writing.package {
            let pages = listed_pages(run.pages(), recording)?;
            let path = self.output.replace(PACKAGE_NAME)?;
            write_wacz(&path, &sink.files, &self.index, &pages, SOFTWARE, label)?;
        } else {
            self.output.discard(PACKAGE_NAME)?;
        }
        let held = held_scripts(run.pages(), &decisions.drops, recording)?;
        write_verdicts(
            &self.output.replace(VERDICTS_NAME)?,
            held,
            run.scripts(),
            page_lines(
                run.config(),
                run.pages(),
                run.scripts(),
                run.context().origin(),
            )?,
            self.earlier.as_ref(),
        )?;

        if let Some(scripts) = run.scripts() {
            write_explanations(
                &self.output.replace(EXPLANATIONS_NAME)?,
                scripts.explanations(),
            )?;
        }
        if let Some(earlier) = &self.earlier {
            self.output.replace(BUILDS_ON_NAME)?;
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
