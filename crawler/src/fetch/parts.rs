//! Fetches the parts that a page names and has not asked for, with those that they name in turn.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::future::ready;
use std::io;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use leanwarc_determinism::PINS_URL;
use leanwarc_filters::Query;
use url::Url;

use crate::context::block_policy::BlockPolicy;
use crate::context::sheets::{MAX_IMPORT_DEPTH, TOO_DEEP};
use crate::discover::reference::{Reference, Role};
use crate::error::FetchError;
use crate::fetch::fetcher::{Fetched, Fetcher, Naming};
use crate::fetch::headers::accepted;
use crate::origin::request::RecordId;

const MAX_PARTS: usize = 10_000;
const PARTS_AT_ONCE: usize = 12;

/// What came of fetching parts.
#[derive(Debug, Default)]
pub struct Parts {
    /// The responses.
    pub got: Vec<RecordId>,
    /// The URLs that have none, and why.
    pub missing: BTreeMap<Url, String>,
    /// The links of the frames among them.
    pub links: Vec<Reference>,
}

impl Fetcher<'_> {
    /// Fetches those of `named` that the recording lacks, with all that the sheets and frames among
    /// them name.
    pub async fn parts(
        &self,
        named: impl IntoIterator<Item = Reference>,
        policy: Option<&BlockPolicy>,
    ) -> Parts {
        let mut open: VecDeque<_> = named
            .into_iter()
            .map(|part| (part, self.page.url.clone(), 0))
            .collect();
        let mut parts = Parts::default();
        let mut listed = HashSet::new();
        let mut running = FuturesUnordered::new();
        loop {
            while running.len() < PARTS_AT_ONCE
                && let Some((part, from, depth)) = open.pop_front()
            {
                let query = Query {
                    url: &part.url,
                    page: &self.page.url,
                    kind: accepted(part.role).1,
                };
                let frame = part.frame.as_deref().unwrap_or(&self.page.url);
                let is_blocked =
                    || policy.is_some_and(|policy| policy.blocks_in(frame, &query).is_some());
                if matches!(part.role, Role::Link | Role::Forward) {
                    parts.links.push(Reference {
                        role: Role::Link,
                        ..part
                    });
                } else if part.url.as_str() == PINS_URL
                    || !listed.insert(part.url.clone())
                    || is_blocked()
                {
                    continue;
                } else if depth > MAX_IMPORT_DEPTH && matches!(part.role, Role::Sheet | Role::Frame)
                {
                    parts.missing.insert(part.url, TOO_DEEP.into());
                } else if listed.len() > MAX_PARTS {
                    parts.missing.insert(
                        part.url,
                        format!("the page has more than {MAX_PARTS} parts"),
                    );
                } else {
                    running.push(async move { (self.part(&part, &from).await, part, depth) });
                }
            }
            match running.next().await {
                None => return parts,
                Some((Err(stop), part, _)) => {
                    drop(parts.missing.insert(part.url, stop.to_string()))
                }
                Some((Ok((arrived, inner)), part, depth)) => {
                    // What a sheet names, the sheet's frame asks for.
                    let inner = inner.into_iter().map(|inner| Reference {
                        frame: inner.frame.or(part.frame.clone()),
                        ..inner
                    });
                    open.extend(inner.map(|inner| (inner, arrived.url.clone(), depth + 1)));
                    parts.got.push(arrived.id);
                }
            }
        }
    }

    /// Gets a part, and reads what it names in turn.
    pub(super) async fn part(
        &self,
        part: &Reference,
        from: &Url,
    ) -> Result<(Fetched, Vec<Reference>), FetchError> {
        let arrived = match self
            .recorded_part(part)
            .map_err(|fault| self.failed(fault))?
        {
            Some(arrived) => arrived,
            None => self.fetch_part(part, from).await?,
        };
        let inner = self
            .named_in(&arrived, part)
            .map_err(|fault| self.failed(fault))?;
        Ok((arrived, inner))
    }

    pub(super) async fn fetch_part(
        &self,
        part: &Reference,
        from: &Url,
    ) -> Result<Fetched, FetchError> {
        let origin = &self.context.origin;
        let check = |url, _| {
            let refusal = origin.restrictions.refusal_of_part(&url);
            ready(refusal.map(FetchError::Refused).map_or(Ok(()), Err))
        };
        let naming = Naming {
            from,
            frame: part.frame.as_deref(),
        };
        self.follow(&part.url, part.role, Some(naming), part.is_trusted, check)
            .await
    }

    /// In a crawl, any whole recording of a part will do, since no code of this page has asked for
    /// it.
    fn recorded_part(&self, part: &Reference) -> io::Result<Option<Fetched>> {
        let origin = &self.context.origin;
        let is_private = origin.is_private(&part.url);
        if !origin.is_live() || (is_private && !part.is_trusted) {
            return Ok(None);
        }
        let Some(id) = origin.recording.find(&part.url, &self.page)? else {
            return Ok(None);
        };
        let record = origin.recording.record(id)?;
        let is_good = record.status() == Some(200)
            && !record.is_truncated()
            && record.target_uri() == Some(part.url.as_str());
        Ok(is_good.then(|| Fetched {
            url: part.url.clone(),
            id,
            is_trusted: is_private,
        }))
    }

    fn named_in(&self, arrived: &Fetched, part: &Reference) -> io::Result<Vec<Reference>> {
        let origin = &self.context.origin;
        match part.role {
            Role::Sheet => {
                let sheet = origin.recording.record(arrived.id)?;
                self.context.sheets.references(
                    &sheet,
                    part.charset,
                    arrived.is_trusted,
                    &origin.store,
                )
            }
            Role::Frame => Ok(self.read_markup(arrived)?.1),
            _ => Ok(Vec::new()),
        }
    }
}
