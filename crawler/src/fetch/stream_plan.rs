//! Reads the manifests of a stream, and decides what to store of it.

use std::io;

use itertools::Itertools;

use url::Url;

use crate::context::streams::{StreamCut, TrimmedManifest};
use crate::fetch::fetcher::Fetcher;
use crate::manifest::dash::Dash;
use crate::manifest::hls::{Playlist, Variables};
use crate::manifest::kind::is_whole_text;
use crate::manifest::rendition::Segment;
use crate::origin::request::RecordId;

const PROTECTED: &str = "it is encrypted, and only a licence server has its key";
const UNREAD: &str = "its manifest has a track whose segments cannot be told";

enum Manifest {
    /// `None` if it lists one rendition anyway.
    Master(Option<Vec<u8>>),
    Media(Playlist),
    Dash(Box<Dash>),
}

impl Manifest {
    /// Its text for a stream that ends at the second `end`, unless its own will do.
    fn trimmed(&self, end: f64) -> Result<Option<Vec<u8>>, roxmltree::Error> {
        Ok(match self {
            Self::Master(text) => text.clone(),
            Self::Media(playlist) if playlist.is_live() || end < playlist.seconds() => {
                Some(playlist.ended(end))
            }
            Self::Dash(dash) if dash.is_changed || end < dash.seconds => {
                Some(dash.text(end)?.into())
            }
            _ => None,
        })
    }
}

/// One rendition of a stream.
#[derive(Default)]
pub(crate) struct StreamPlan {
    /// The first is the one that the stream starts from.
    manifests: Vec<(RecordId, Manifest)>,
    /// In the order in which a player needs them, each once.
    pub segments: Vec<Segment>,
    pub rendition: Option<String>,
    pub seconds: f64,
    pub is_live: bool,
    /// What is known to keep it from playing in full.
    pub fault: Option<String>,
}

async fn fetch_playlist(
    url: &Url,
    master: &Playlist,
    fetcher: &Fetcher<'_>,
) -> io::Result<Result<(RecordId, Playlist), String>> {
    let failed = |cause: String| Ok(Err(format!("its playlist {url} cannot be had: {cause}")));
    let arrived = match fetcher.playlist(url).await {
        Ok(arrived) => arrived,
        Err(stop) => return failed(stop.to_string()),
    };
    let record = fetcher.context.origin.recording.record(arrived.id)?;
    if !is_whole_text(&record) {
        let status = record.status().unwrap_or_default();
        return failed(format!(
            "the server answers {status} with no whole playlist"
        ));
    }
    let bytes = fetcher.context.origin.store.get(record.payload)?;
    match Playlist::read(&bytes, &arrived.url, &master.variables) {
        Some(playlist) if !playlist.is_master() => Ok(Ok((arrived.id, playlist))),
        _ => failed("it is no media playlist".into()),
    }
}

impl StreamPlan {
    /// The plan for the stream of the manifest `id`, or why there is none.
    pub async fn read(
        id: RecordId,
        url: &Url,
        fetcher: &Fetcher<'_>,
        max_bytes: u64,
    ) -> io::Result<Result<Self, String>> {
        let record = fetcher.context.origin.recording.record(id)?;
        let bytes = fetcher.context.origin.store.get(record.payload)?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let mut plan = Self::default();
        let outcome = match Playlist::read(&bytes, url, &Variables::new()) {
            Some(master) if master.is_master() => {
                plan.add_master(id, &master, fetcher, max_bytes).await?
            }
            Some(playlist) => {
                plan.add_playlist(id, playlist);
                Ok(())
            }
            None if !text.contains("MPD") => Err("its manifest is neither HLS nor DASH".into()),
            None => Dash::new(
                text.trim_start(),
                url,
                record.date().unwrap_or_default(),
                max_bytes,
            )
            .map(|dash| plan.add_dash(id, dash))
            .map_err(|cause| format!("its manifest cannot be used: {cause}")),
        };
        plan.segments.sort_by(|a, b| a.start.total_cmp(&b.start));
        let segments = plan.segments.into_iter().unique_by(|own| own.url.clone());
        let is_web = |own: &Segment| matches!(own.url.scheme(), "http" | "https");
        plan.segments = segments.filter(is_web).collect();
        Ok(outcome.map(|()| plan))
    }

    fn add_dash(&mut self, id: RecordId, mut dash: Dash) {
        *self = Self {
            manifests: Vec::new(),
            segments: std::mem::take(&mut dash.segments),
            rendition: dash.rendition.take(),
            seconds: dash.seconds,
            is_live: dash.is_live,
            fault: (dash.is_protected.then_some(PROTECTED))
                .or(dash.has_unread_track.then_some(UNREAD))
                .map(Into::into),
        };
        self.manifests.push((id, Manifest::Dash(dash.into())));
    }

    fn add_playlist(&mut self, id: RecordId, playlist: Playlist) {
        self.segments.extend(playlist.files());
        self.seconds = self.seconds.max(playlist.seconds());
        self.is_live |= playlist.is_live();
        if playlist.is_protected() {
            self.fault = Some(PROTECTED.into());
        }
        self.manifests.push((id, Manifest::Media(playlist)));
    }

    async fn add_master(
        &mut self,
        id: RecordId,
        master: &Playlist,
        fetcher: &Fetcher<'_>,
        max_bytes: u64,
    ) -> io::Result<Result<(), String>> {
        // Only a media playlist tells how long the stream is, and so which variant fits.
        let Some(first) = master
            .variant(f64::INFINITY)
            .and_then(|best| best.playlists.into_iter().next())
        else {
            return Ok(Err("its playlist names no variant".into()));
        };
        fetcher.learn_from_player(master.named().iter())?;
        let seconds = fetch_playlist(&first, master, fetcher)
            .await?
            .map_or(0.0, |(_, playlist)| playlist.seconds());
        let Some(variant) = master.variant(max_bytes as f64 * 8.0 / seconds) else {
            return Ok(Err("its playlist names no variant".into()));
        };
        self.segments.extend(master.files());
        self.manifests.push((id, Manifest::Master(variant.master)));
        self.rendition = Some(variant.description);
        for (at, url) in variant.playlists.iter().enumerate() {
            match fetch_playlist(url, master, fetcher).await? {
                Ok((id, playlist)) => self.add_playlist(id, playlist),
                Err(cause) if at == 0 => return Ok(Err(cause)),
                // A player goes on without a language or its subtitles.
                Err(cause) => self.fault = self.fault.take().or(Some(cause)),
            }
        }
        Ok(Ok(()))
    }

    /// Gives each manifest the body that it has for a stream which ends at the second `end`. If one
    /// has to stay as it is, says why.
    pub fn trim(
        &self,
        end: f64,
        cut: Option<StreamCut>,
        fetcher: &Fetcher,
    ) -> io::Result<Option<String>> {
        let context = fetcher.context;
        let mut fault = None;
        for (at, (id, manifest)) in self.manifests.iter().enumerate() {
            let text = manifest.trimmed(end).unwrap_or_else(|cause| {
                fault = Some(format!("its manifest cannot be trimmed: {cause}"));
                None
            });
            let body = text
                .map(|text| context.origin.store.put(&text))
                .transpose()?;
            let trimmed = body.map(|body| TrimmedManifest { body, cut });
            context.streams.trimmed.lock().insert(*id, trimmed);
            context
                .streams
                .members
                .lock()
                .extend((at > 0).then_some(*id));
        }
        Ok(fault)
    }
}
