//! Checks a page as a replay server shows it.

use std::collections::HashSet;
use std::io;
use std::sync::Arc;

use leanwarc_archive::{MediaKind, Store, timestamp14};
use leanwarc_browser::Device;
use leanwarc_crawler::{
    CrawlContext, Itinerary, Origin, Page, Reach, Use, VisitError, VisitOptions, server_name,
};
use leanwarc_determinism::ClientProfile;
use leanwarc_replay::{DOOR, SERVER_NAME};
use url::Url;

use crate::context::browsers::Worker;
use crate::error::Error;
use crate::verify::compare::observe;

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
            reach: Reach::Any,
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

        // What only one of two loads shows is chance.
        let shown: HashSet<_> = shown
            .reading
            .views
            .iter()
            .flat_map(|view| &view.lines)
            .collect();
        let mut lacking = None::<Vec<String>>;
        for _ in 0..2 {
            let options = VisitOptions {
                device,
                ..VisitOptions::default()
            };
            let sink = Default::default();
            let look = async |browser: &mut _| {
                leanwarc_crawler::look(browser, stored, page, options.clone(), &sink).await
            };
            let mut lines = worker.visit(look).await?.lines;
            lines.retain(|line| {
                !shown.contains(line) && lacking.as_ref().is_none_or(|before| before.contains(line))
            });
            if lacking.insert(lines).is_empty() {
                break;
            }
        }
        let line = lacking.into_iter().flatten().next();
        Ok(line.map(|line| {
            format!(
                "it lacks the text {:?}",
                line.chars().take(80).collect::<String>()
            )
        }))
    }
}
