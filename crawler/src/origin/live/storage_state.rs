//! The cookies and the storage of a signed-in browser, in Playwright's `storageState` format.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

/// What a browser holds for its user.
#[derive(Deserialize, Serialize)]
pub struct StorageState {
    pub(super) cookies: Vec<SavedCookie>,
    #[serde(default)]
    pub(super) origins: Vec<SavedOrigin>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SavedCookie {
    pub name: String,
    pub value: String,
    /// With a dot in front if its subdomains get it too.
    pub domain: String,
    pub path: String,
    /// In seconds since 1970, or -1 if it ends with the session.
    #[serde(default)]
    pub expires: f64,
    #[serde(default)]
    pub http_only: bool,
    #[serde(default)]
    pub secure: bool,
    /// Playwright needs one. Chromium gives none for a cookie that has not stated it.
    #[serde(default = "lax")]
    pub same_site: String,
}

fn lax() -> String {
    "Lax".into()
}

#[derive(Deserialize, Serialize)]
pub(super) struct SavedOrigin {
    pub origin: String,
    #[serde(rename = "localStorage", default)]
    pub local_storage: Vec<SavedItem>,
    #[serde(rename = "indexedDB", default, skip_serializing)]
    databases: Vec<IgnoredAny>,
}

#[derive(Deserialize, Serialize)]
pub(super) struct SavedItem {
    pub name: String,
    pub value: String,
}

impl StorageState {
    /// How many cookies it has, and how many entries of local storage.
    pub fn counts(&self) -> (usize, usize) {
        let items = self.origins.iter().map(|own| own.local_storage.len());
        (self.cookies.len(), items.sum())
    }

    /// Whether it holds IndexedDB databases, which a crawl does not use.
    pub fn has_databases(&self) -> bool {
        self.origins.iter().any(|own| !own.databases.is_empty())
    }
}
