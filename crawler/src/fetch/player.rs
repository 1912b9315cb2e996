//! Asks for the files of a stream as its player would.

use std::collections::HashMap;
use std::io;

use itertools::Itertools;
use parking_lot::Mutex;
use url::{Position, Url};

use crate::discover::reference::Reference;
use crate::error::FetchError;
use crate::fetch::fetcher::{Fetched, Fetcher};
use crate::origin::recording::Recording;
use crate::origin::request::RecordId;

/// A request that a page's player has made.
#[derive(Clone)]
pub(super) struct Example {
    pub url: Url,
    /// A server may demand them.
    pub headers: Vec<(String, String)>,
    /// The parts of the query that it has added to what the manifest names, such as a token.
    added: Vec<String>,
}

/// The requests of a stream's player. Those for its other files are made alike.
pub(super) struct Player {
    manifest: Example,
    /// The responses that its page has got.
    got: Vec<RecordId>,
    /// Its requests for files of the stream.
    examples: Mutex<Vec<Example>>,
    /// Without this, it gets only what is recorded.
    pub may_fetch: bool,
}

fn query_parts(url: &Url) -> impl Iterator<Item = &str> {
    url.query()
        .into_iter()
        .flat_map(|query| query.split('&'))
        .filter(|part| !part.is_empty())
}

fn has_parameter(url: &Url, part: &str) -> bool {
    query_parts(url).any(|own| own.split('=').next() == part.split('=').next())
}

impl Example {
    /// The request that got the response `id`, where the manifest has `named` it.
    fn of(id: RecordId, url: Url, named: &Url, recording: &Recording) -> io::Result<Self> {
        let mut headers = recording
            .request(id)?
            .and_then(|request| request.http)
            .unwrap_or_default()
            .fields;
        headers.retain(|(name, _)| !name.eq_ignore_ascii_case("range"));
        let added = query_parts(&url)
            .filter(|part| !has_parameter(named, part))
            .map(Into::into)
            .collect();
        Ok(Self {
            url,
            headers,
            added,
        })
    }
}

impl Player {
    /// One that has got the manifest `id` from `url`.
    pub fn new(
        id: RecordId,
        url: &Url,
        got: &[RecordId],
        may_fetch: bool,
        recording: &Recording,
    ) -> io::Result<Self> {
        Ok(Self {
            manifest: Example::of(id, url.clone(), url, recording)?,
            got: got.into(),
            examples: Mutex::default(),
            may_fetch,
        })
    }

    /// Its request that is most like one for `url`: to the same origin, and best for the same type of file.
    pub fn example_for(&self, url: &Url) -> Example {
        let examples = self.examples.lock();
        let ending = |url: &Url| url.path().rsplit('.').next().map(String::from);
        let alike = examples
            .iter()
            .filter(|own| own.url.origin() == url.origin());
        alike
            .min_by_key(|own| ending(&own.url) != ending(url))
            .unwrap_or(&self.manifest)
            .clone()
    }
}

impl Fetcher<'_> {
    /// Notes how the page's player has asked for any of the files that a manifest has `named`.
    pub(crate) fn learn_from_player<'a>(
        &self,
        named: impl Iterator<Item = &'a Url>,
    ) -> io::Result<()> {
        let Some(player) = &self.player else {
            return Ok(());
        };
        let recording = &self.context.origin.recording;
        let named = HashMap::<_, _>::from_iter(named.map(|url| (&url[..Position::AfterPath], url)));
        for &id in &player.got {
            let response = recording.record(id)?;
            if let Some(url) = response
                .url()
                .filter(|_| matches!(response.status(), Some(200..400)))
                && let Some(named) = named.get(&url[..Position::AfterPath])
            {
                let example = Example::of(id, url, named, recording)?;
                player.examples.lock().push(example);
            }
        }
        Ok(())
    }

    fn named_by_manifest(&self, url: &Url) -> Reference {
        let Some(player) = &self.player else {
            return Reference::of_part(url.clone(), false);
        };
        let added = player.example_for(url).added;
        let added = Vec::from_iter(
            added
                .iter()
                .map(String::as_str)
                .filter(|part| !has_parameter(url, part)),
        );
        let mut asked = url.clone();
        if !added.is_empty() {
            asked.set_query(Some(&query_parts(url).chain(added).join("&")));
        }
        Reference::of_part(asked, self.context.origin.is_private(&player.manifest.url))
    }

    /// Gets a playlist as its player will. That of another page may be out of date.
    pub(crate) async fn playlist(&self, url: &Url) -> Result<Fetched, FetchError> {
        self.fetch_part(&self.named_by_manifest(url), &self.page.url)
            .await
    }

    /// Gets a segment, unless any page has got it.
    pub(crate) async fn segment(&self, url: &Url) -> Result<Fetched, FetchError> {
        let named = self.named_by_manifest(url);
        Ok(self.part(&named, &self.page.url).await?.0)
    }
}
