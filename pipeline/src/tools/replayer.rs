//! Checks a page as a replay server shows it.

use std::io;
use std::sync::Arc;

use leanwarc_archive::{MediaKind, Store, timestamp14};
use leanwarc_browser::Device;
use leanwarc_crawler::{
    CrawlContext, Itinerary, NetworkAccess, Observation, ObservationSink, Origin, Page, Use,
    VisitError, VisitOptions, look, server_name,
};
use leanwarc_determinism::ClientProfile;
use leanwarc_replay::{DOOR, SERVER_NAME};
use url::Url;

use crate::compare::differences::differences;
use crate::compare::reference::observe;
use crate::compare::state::{Moment, PageState};
use crate::context::browsers::Worker;
use crate::error::Error;

/// A Wayback-style server. It is the only host that a page is let reach.
pub(crate) struct Replayer {
    prefix: String,
    /// Our own server rewrites no URLs, and is used as a proxy.
    is_proxy: bool,
    context: Arc<CrawlContext>,
}

impl Replayer {
    pub async fn connect(
        prefix: &Url,
        profile: ClientProfile,
        store: Store,
    ) -> Result<Self, Error> {
        let name = server_name(prefix, &store)
            .await
            .map_err(|fault| Error::Replayer(prefix.to_string(), fault.to_string()))?;
        let is_proxy = name == SERVER_NAME;
        let context = CrawlContext::new(
            Origin::replayer(&profile, store, prefix, is_proxy)?,
            profile,
        );
        Ok(Self {
            prefix: prefix.as_str().trim_end_matches('/').into(),
            is_proxy,
            context,
        })
    }

    /// Says which part of a page the server has failed to give, though the `stored` archive has it.
    fn failed_part(&self, seen: &Observation, stored: &CrawlContext) -> io::Result<Option<String>> {
        let archive = &stored.origin.recording;
        for (id, _) in &seen.served {
            let answer = self.context.origin.recording.record(*id)?;
            let (Some(status @ 400..), Some(asked)) = (answer.status(), answer.target_uri()) else {
                continue;
            };
            // A rewritten URL has a timestamp between the prefix and the URL that it stands for.
            let own = match asked.strip_prefix(&self.prefix).filter(|_| !self.is_proxy) {
                Some(rest) => rest.find("/http").map(|at| &rest[at + 1..]),
                None => Some(asked),
            };
            let Some(url) = own.and_then(|own| Url::parse(own).ok()) else {
                continue;
            };
            let captures = archive
                .find_exact(&url)?
                .into_iter()
                .map(|id| Ok(archive.record(id)?.status()));
            let statuses = captures.collect::<io::Result<Vec<_>>>()?;
            let is_get = self
                .context
                .origin
                .recording
                .request(*id)?
                .and_then(|request| request.http)
                .is_none_or(|http| http.method() == "GET");
            let is_archived = !statuses.is_empty() || !archive.find_unresolved(&url)?.is_empty();
            if is_get && is_archived && status != 416 && !statuses.contains(&Some(status)) {
                return Ok(Some(format!(
                    "the server answers {status} for {url}, which the archive has"
                )));
            }
        }
        Ok(None)
    }

    /// What is wrong with `page` there. `stored` is the archive that the server should be showing.
    pub async fn fault_of(
        &self,
        worker: &mut Worker,
        stored: &Arc<CrawlContext>,
        page: &Page,
        device: Device,
        seed: u64,
    ) -> Result<Option<String>, VisitError> {
        // `if_` asks for the page without the server's frame and toolbar.
        let (prefix, modifier) = if self.is_proxy {
            (format!("http://{DOOR}"), "")
        } else {
            (self.prefix.clone(), "if_")
        };
        let url = format!("{prefix}/{}{modifier}/{}", timestamp14(page.date), page.url);
        let there = Page {
            url: Url::parse(&url).map_err(|fault| VisitError::Unavailable(fault.to_string()))?,
            ..*page
        };
        let options = VisitOptions {
            device,
            access: NetworkAccess::Any,
            ..VisitOptions::default()
        };
        let recording = &stored.origin.recording;
        let expected = recording
            .find(&page.url, page)
            .and_then(|id| id.map(|id| recording.record(id)).transpose());
        let expected = expected.map_err(|fault| stored.origin.visit_error(fault))?;
        let shown = match observe(
            worker,
            &self.context,
            &there,
            &options,
            Itinerary::Random(seed),
        )
        .await
        {
            Err(VisitError::NotAPage)
                if expected
                    .as_ref()
                    .is_some_and(|record| record.media_kind() == MediaKind::Html) =>
            {
                return Ok(Some(format!("the server answers {url} with no page")));
            }
            outcome => outcome?,
        };
        if let Some(fault) = shown.removed_call() {
            return Ok(Some(fault));
        }
        let documents = shown
            .seen
            .served
            .iter()
            .filter(|(_, purpose)| *purpose == Use::Page);
        let statuses: io::Result<Vec<_>> = documents
            .map(|(id, _)| Ok(self.context.origin.recording.record(*id)?.status()))
            .collect();
        let status = statuses
            .map_err(|fault| stored.origin.visit_error(fault))?
            .into_iter()
            .flatten()
            .max();
        let expected = expected.and_then(|record| record.status());
        if let Some(status) = status.filter(|status| *status >= 400 && Some(*status) != expected) {
            return Ok(Some(format!("the server answers {status} for {url}")));
        }

        let failed = self
            .failed_part(&shown.seen, stored)
            .map_err(|fault| stored.origin.visit_error(fault))?;
        if failed.is_some() {
            return Ok(failed);
        }

        let views = shown.reading.views.into_iter();
        let moments = vec![Moment::showing(views.flat_map(|view| view.lines))];
        let shown = PageState {
            moments,
            ..PageState::default()
        };
        let mut look = async || {
            let options = VisitOptions {
                device,
                ..VisitOptions::default()
            };
            let sink = ObservationSink::default();
            let visit =
                async |browser: &mut _| look(browser, stored, page, options.clone(), &sink).await;
            let moments = vec![Moment::showing(worker.visit(visit).await?.lines)];
            Ok::<_, VisitError>(PageState {
                moments,
                ..PageState::default()
            })
        };
        let mut expected = look().await?;
        if !differences(&expected, &shown).is_empty() {
            expected.allow_for(look().await?);
        }
        Ok(differences(&expected, &shown)
            .first()
            .map(ToString::to_string))
    }
}
