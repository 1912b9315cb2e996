//! The owner of an archive that is being written: its open WARC, the deduping of its bodies, and
//! its index.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use leanwarc_archive::{
    ArchivedForm, Codec, Compression, Index, Placement, Record, RecordType, Saved, can_be_base,
    index_line,
};
use leanwarc_crawler::{CrawlContext, Origin, RecordId};
use rayon::prelude::*;

use crate::context::progress::Progress;
use crate::read::names::InputFile;
use crate::write::dedupe::Deduper;
use crate::write::draft::{Draft, DraftItem, SourceId};
use crate::write::external::ExternalBodies;
use crate::write::forms::Forms;
use crate::write::series::{Series, SeriesOptions, file_name_of};
use crate::write::weigher::{BATCH, DraftWeigher};

/// A larger record is compressed straight into its file, and not first in memory.
const MAX_PACKED: u64 = 1 << 20;

/// Takes finished records. What it has written is never changed or dropped.
pub(crate) struct ArchiveSink {
    crawl: Arc<CrawlContext>,
    series: Series,
    index: Index,
    deduper: Deduper,
    weigher: DraftWeigher,
    /// For each record that has been written, its original and the bytes that it takes.
    sources: Vec<SourceId>,
    sizes: Vec<u64>,
    forms: Forms,
}

impl ArchiveSink {
    /// Starts an archive whose index will be at `index`.
    pub fn new(
        crawl: &Arc<CrawlContext>,
        files: SeriesOptions,
        index: &Path,
        elsewhere: ExternalBodies,
    ) -> Self {
        let store = &crawl.origin.store;
        Self {
            crawl: Arc::clone(crawl),
            series: Series::new(files, store),
            index: Index::new(index),
            deduper: Deduper::new(store, elsewhere),
            weigher: DraftWeigher::new(store),
            sources: Vec::new(),
            sizes: Vec::new(),
            forms: Forms::new(store),
        }
    }

    pub fn elsewhere(&self) -> &ExternalBodies {
        &self.deduper.elsewhere
    }

    /// From now on, repeats of what the shards of `other` store become revisits too.
    pub fn add_shards_of(&mut self, other: &ExternalBodies) {
        self.deduper.elsewhere = self.deduper.elsewhere.with_shards_of(other);
    }

    pub fn has_written(&self, id: RecordId) -> bool {
        self.forms.place_of(id).is_some()
    }

    /// The inputs, if each gets a file of its own.
    pub fn per_input(&self) -> &[InputFile] {
        &self.series.options.per_input
    }

    /// The originals that have been written, in that order.
    pub fn order(&self) -> impl Iterator<Item = RecordId> {
        self.sources.iter().filter_map(|source| source.get())
    }

    /// Takes over a file that an earlier process wrote. `records` are those after its `warcinfo`,
    /// which stay.
    pub fn adopt(&mut self, path: &Path, records: &[KeptRecord]) -> io::Result<()> {
        let (Some(first), Some(last)) = (records.first(), records.last()) else {
            return Ok(());
        };
        self.series
            .adopt(path, last.place.offset + last.place.len, first.place.offset)?;
        let crawl = Arc::clone(&self.crawl);
        let Origin {
            recording, store, ..
        } = &crawl.origin;
        for &KeptRecord {
            source,
            stored,
            place,
        } in records
        {
            let stored = store.load(stored)?;
            let item = DraftItem::new(recording.record(source)?, Some(source), recording)?;
            let is_verbatim = !stored.is(RecordType::Revisit);
            if is_verbatim {
                self.deduper
                    .note_whole(&item.record, item.request.as_ref())?;
                self.weigher.note(&item.record, place.len)?;
            }
            self.index.add(index_line(
                &stored,
                item.request.as_ref(),
                &file_name_of(path),
                place,
                store,
            )?)?;
            let form = is_verbatim.then_some(ArchivedForm::Verbatim);
            self.note_written(item.source, place, form)?;
        }
        self.series.roll_over()
    }

    fn note_written(
        &mut self,
        source: Option<RecordId>,
        place: Placement,
        form: Option<ArchivedForm>,
    ) -> io::Result<()> {
        let number = self.sources.len() + self.series.file_count();
        self.sources.push(SourceId::new(source));
        self.sizes.push(place.len);
        source.map_or(Ok(()), |id| self.forms.note(id, number, form))
    }

    /// Writes records, and calls `step` after each. They must not end between a request and its
    /// response.
    pub fn write(
        &mut self,
        items: impl Iterator<Item = io::Result<DraftItem>>,
        step: impl Fn(),
    ) -> io::Result<()> {
        let crawl = Arc::clone(&self.crawl);
        let Origin {
            recording, store, ..
        } = &crawl.origin;
        let mut awaited = None;
        for batch in &items.chunks(BATCH) {
            let batch = batch
                .map(|item| self.dedupe(item?))
                .collect::<io::Result<Vec<_>>>()?;
            let compression = &self.series.compression;
            let pack = |(item, _): &(DraftItem, bool)| {
                (item.record.stored_body().len <= MAX_PACKED)
                    .then(|| compression.packed(&item.record, store))
                    .transpose()
            };
            let packed = batch.par_iter().map(pack).collect::<io::Result<Vec<_>>>()?;
            for ((item, is_verbatim), packed) in batch.into_iter().zip(packed) {
                // A request and its response stay in one file, if they follow each other.
                if item.source.is_none() || item.source != awaited {
                    self.series.roll_over()?;
                }
                awaited = item.source.and_then(|id| recording.partner(id));
                self.series.go_to_input(item.part)?;
                let (packed, heads) = packed.unzip();
                let (name, place) = self.series.append(&item.record, packed.as_deref())?;
                self.weigher.note(&item.record, place.len)?;
                self.index.add(index_line(
                    &item.record,
                    item.request.as_ref(),
                    &name,
                    place,
                    store,
                )?)?;
                let form = match heads {
                    _ if is_verbatim => Some(ArchivedForm::Verbatim),
                    Some(heads) if can_be_base(&item.record, &heads) => {
                        Some(ArchivedForm::Changed(heads, item.record.payload))
                    }
                    _ => None,
                };
                self.note_written(item.source, place, form)?;
                step();
            }
        }
        self.series.roll_over()
    }

    /// Makes a repeat a revisit. Also tells whether the record is then still its source, verbatim.
    fn dedupe(&mut self, mut item: DraftItem) -> io::Result<(DraftItem, bool)> {
        let origin = &self.crawl.origin;
        self.deduper.dedupe(&mut item)?;
        let is_verbatim = match item.source {
            _ if item.record.as_read.is_some() => item.record.unaltered().is_some(),
            Some(id) if id.0 < origin.recording.count() => {
                origin.recording.record(id)? == item.record
            }
            _ => false,
        };
        Ok((item, is_verbatim))
    }

    /// Writes the rest of `draft`, which has to start with the records that have been written, and
    /// then the index. A zstd dictionary is trained on all of it, so with that `codec` nothing may
    /// have been written.
    pub fn finish(
        mut self,
        draft: &Draft,
        codec: Codec,
        stage: &str,
        progress: &dyn Progress,
    ) -> io::Result<FinishedSink> {
        let crawl = Arc::clone(&self.crawl);
        self.deduper.expect(draft, &crawl.origin.recording)?;
        let rest = self.sizes.len()..draft.len();
        self.sources.reserve_exact(rest.len());
        self.sizes.reserve_exact(rest.len());
        progress.stage(stage, rest.len(), "records");
        self.series.compression = Arc::new(Compression::new(codec, &draft.records)?);
        self.write(
            rest.map(|at| draft.item(at, &crawl.origin.recording)),
            || progress.step(),
        )?;
        let files = self.series.finish()?;
        self.index.finish()?;
        for warning in self.deduper.elsewhere.take_warnings() {
            progress.warn(&warning);
        }

        Ok(FinishedSink {
            files,
            overhead: self.series.overhead,
            sizes: self.sizes,
            revisits_made: self.deduper.made,
            elsewhere: self.deduper.elsewhere,
            forms: self.forms,
            draft: draft.clone(),
            compression: self.series.compression,
            weigher: self.weigher,
            crawl,
        })
    }
}

/// An archive whose files are complete.
pub(crate) struct FinishedSink {
    pub files: Vec<PathBuf>,
    /// The bytes that its dictionaries and its `warcinfo` records take.
    pub overhead: u64,
    /// Its records before deduping, and the bytes that each takes.
    pub draft: Draft,
    pub sizes: Vec<u64>,
    /// How many of them it has made revisits.
    pub revisits_made: usize,
    pub elsewhere: ExternalBodies,
    pub forms: Forms,
    compression: Arc<Compression>,
    weigher: DraftWeigher,
    crawl: Arc<CrawlContext>,
}

impl FinishedSink {
    /// Whether `draft`, beside what is stored `elsewhere`, is known to give this very archive.
    pub fn is_same_as(&self, draft: &Draft, elsewhere: &ExternalBodies) -> bool {
        elsewhere.is_empty()
            && self.elsewhere.is_empty()
            && draft.records.is_copy_of(&self.draft.records)
    }

    /// The bytes that each record of another draft would take, with the same compression and
    /// deduping.
    pub fn weigh(&self, draft: &Draft, elsewhere: &ExternalBodies) -> io::Result<Vec<u64>> {
        if self.is_same_as(draft, elsewhere) {
            return Ok(self.sizes.clone());
        }
        self.weigh_after(draft, elsewhere, Deduper::dedupe)
    }

    /// The same with no revisits but those of the inputs.
    pub fn weigh_with_repeats(&self, draft: &Draft) -> io::Result<Vec<u64>> {
        self.weigh_after(draft, &ExternalBodies::default(), |deduper, item| {
            deduper.pass_on(item).map(drop)
        })
    }

    /// The bytes that each of its own records would take with no revisits at all.
    pub fn weigh_undeduped(&self) -> io::Result<Vec<u64>> {
        self.weigh_after(&self.draft, &ExternalBodies::default(), |_, _| Ok(()))
    }

    fn weigh_after(
        &self,
        draft: &Draft,
        elsewhere: &ExternalBodies,
        step: impl Fn(&mut Deduper, &mut DraftItem) -> io::Result<()>,
    ) -> io::Result<Vec<u64>> {
        let Origin {
            recording, store, ..
        } = &self.crawl.origin;
        let mut deduper = Deduper::new(store, elsewhere.clone());
        deduper.expect(draft, recording)?;
        let records = (0..draft.len()).map(|at| {
            let mut item = draft.item(at, recording)?;
            step(&mut deduper, &mut item).map(|()| item.record)
        });
        self.weigher.weigh(records, &self.compression)
    }
}

/// A record that an earlier process has written, and that stays where it is.
#[derive(Clone, Copy)]
pub(crate) struct KeptRecord {
    pub source: RecordId,
    /// As its file has it.
    pub stored: Saved<Record>,
    pub place: Placement,
}
