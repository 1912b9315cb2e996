//! Cookies for the requests that no browser makes.

use cookie_store::CookieStore;
use leanwarc_archive::Record;
use parking_lot::Mutex;
use url::Url;

/// A `Set-Cookie` header, with the URL that sent it.
pub type Cookie = (Url, String);

/// The cookies that a response sets.
pub(crate) fn cookies_set_by(response: &Record) -> Vec<Cookie> {
    let Some((url, http)) = response.url().zip(response.http.as_ref()) else {
        return Vec::new();
    };
    http.all("set-cookie")
        .map(|header| (url.clone(), header.into()))
        .collect()
}

#[derive(Default)]
pub(crate) struct Jar(Mutex<CookieStore>);

impl Jar {
    /// Takes a `Set-Cookie` header. False if it is malformed or has expired.
    pub fn set(&self, header: &str, url: &Url) -> bool {
        self.0.lock().parse(header, url).is_ok()
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().iter_unexpired().next().is_none()
    }

    pub fn take_from(&self, response: &Record) {
        cookies_set_by(response)
            .iter()
            .for_each(|(url, header)| _ = self.set(header, url));
    }

    /// Each as `name=value`.
    pub fn pairs(&self, url: &Url) -> Vec<String> {
        let mut pairs: Vec<_> = self
            .0
            .lock()
            .get_request_values(url)
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        pairs.sort();
        pairs
    }
}
