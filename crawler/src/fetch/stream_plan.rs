//! Reads the manifests of a stream, and decides what to store of it.

use std::error::Error;
use std::io;

use itertools::Itertools;
use leanwarc_archive::Record;
use m3u8_rs::{MasterPlaylist, MediaPlaylist, Playlist};
use url::Url;

use crate::context::streams::{StreamCut, TrimmedManifest};
use crate::fetch::fetcher::Fetcher;
use crate::manifest::dash::Dash;
use crate::manifest::hls;
use crate::manifest::kind::is_whole_text;
use crate::manifest::rendition::Segment;
use crate::origin::request::RecordId;

const PROTECTED: &str = "it is encrypted, and only a licence server has its key";

enum Manifest {
    /// `None` if it lists one rendition anyway.
    Master(Option<MasterPlaylist>),
    Media(MediaPlaylist),
    Dash(Box<Dash>),
}

impl Manifest {
    /// Its text for a stream that ends at the second `end`, unless its own will do.
    fn trimmed(&self, end: f64) -> Result<Option<Vec<u8>>, Box<dyn Error>> {
        let mut text = Vec::new();
        match self {
            Self::Master(Some(master)) => master.write_to(&mut text)?,
            Self::Media(playlist) if hls::is_live(playlist) || end < hls::seconds_of(playlist) => {
                hls::ended(playlist, end).write_to(&mut text)?;
            }
            Self::Dash(dash) if dash.is_changed || end < dash.seconds => {
                text = dash.text(end)?.into();
            }
            _ => return Ok(None),
        }
        Ok(Some(text))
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

/// The bytes of a manifest as text, without a byte order mark.
fn text_of(manifest: &Record, fetcher: &Fetcher) -> io::Result<String> {
    let bytes = fetcher.context.origin.store.get(manifest.payload)?;
    // The HLS parser passes over a last line that has no end.
    Ok(format!("{}\n", encoding_rs::UTF_8.decode(&bytes).0.trim()))
}

async fn fetch_playlist(
    url: &Url,
    fetcher: &Fetcher<'_>,
) -> io::Result<Result<(RecordId, Url, MediaPlaylist), String>> {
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
    match m3u8_rs::parse_playlist_res(text_of(&record, fetcher)?.as_bytes()) {
        Ok(Playlist::MediaPlaylist(playlist)) => Ok(Ok((arrived.id, arrived.url, playlist))),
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
        let text = text_of(&record, fetcher)?;
        let mut plan = Self::default();
        let outcome = match m3u8_rs::parse_playlist_res(text.as_bytes()) {
            Ok(Playlist::MasterPlaylist(master)) => {
                plan.add_master(id, url, &master, fetcher, max_bytes)
                    .await?
            }
            Ok(Playlist::MediaPlaylist(playlist)) => {
                plan.add_playlist(id, url, playlist);
                Ok(())
            }
            Err(_) if !text.contains("<MPD") => Err("its manifest is neither HLS nor DASH".into()),
            Err(_) => Dash::new(&text, url, record.date().unwrap_or_default(), max_bytes)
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
            fault: dash.is_protected.then(|| PROTECTED.into()),
        };
        self.manifests.push((id, Manifest::Dash(dash.into())));
    }

    fn add_playlist(&mut self, id: RecordId, url: &Url, playlist: MediaPlaylist) {
        self.segments.extend(hls::segments_of(&playlist, url));
        self.seconds = self.seconds.max(hls::seconds_of(&playlist));
        self.is_live |= hls::is_live(&playlist);
        if hls::is_protected(&playlist) {
            self.fault = Some(PROTECTED.into());
        }
        self.manifests.push((id, Manifest::Media(playlist)));
    }

    async fn add_master(
        &mut self,
        id: RecordId,
        url: &Url,
        master: &MasterPlaylist,
        fetcher: &Fetcher<'_>,
        max_bytes: u64,
    ) -> io::Result<Result<(), String>> {
        // Only a media playlist tells how long the stream is, and so which variant fits.
        let best = hls::one_variant(master, f64::INFINITY);
        let first = best.and_then(|(best, _)| hls::playlists_of(&best, url).into_iter().next());
        let seconds = match &first {
            Some(first) => fetch_playlist(first, fetcher).await?,
            None => return Ok(Err("its playlist names no variant".into())),
        };
        let seconds = seconds.map_or(0.0, |(.., playlist)| hls::seconds_of(&playlist));
        let bandwidth = max_bytes as f64 * 8.0 / seconds;
        let Some((reduced, rendition)) = hls::one_variant(master, bandwidth) else {
            return Ok(Err("its playlist names no variant".into()));
        };
        let playlists = hls::playlists_of(&reduced, url);
        let changed = (reduced != *master).then_some(reduced);
        self.manifests.push((id, Manifest::Master(changed)));
        self.rendition = Some(rendition);
        for (at, url) in playlists.iter().enumerate() {
            match fetch_playlist(url, fetcher).await? {
                Ok((id, url, playlist)) => self.add_playlist(id, &url, playlist),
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
