//! Asks for the files of a stream as its player would.

use url::Url;

use crate::discover::reference::Reference;
use crate::error::FetchError;
use crate::fetch::fetcher::{Fetched, Fetcher};

/// The request for the manifest of a stream. Those for its other files are made alike.
pub(super) struct Player {
    pub manifest: Url,
    /// A server may demand them.
    pub headers: Vec<(String, String)>,
    /// Without this, it gets only what is recorded.
    pub may_fetch: bool,
}

impl Fetcher<'_> {
    fn named_by_manifest(&self, url: &Url) -> Reference {
        let mut manifests = self.player.iter().map(|player| &player.manifest);
        let is_trusted = manifests.any(|manifest| self.context.origin.is_private(manifest));
        Reference::of_part(url.clone(), is_trusted)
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
