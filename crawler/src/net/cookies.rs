//! Cookies for the requests that no browser makes.

use cookie_store::CookieStore;
use leanwarc_archive::Record;
use parking_lot::Mutex;
use url::Url;

#[derive(Default)]
pub(crate) struct Jar(Mutex<CookieStore>);

impl Jar {
    /// Takes a `Set-Cookie` header. False if it is malformed or has expired.
    pub fn set(&self, header: &str, url: &Url) -> bool {
        self.0.lock().parse(header, url).is_ok()
    }

    pub fn take_from(&self, response: &Record) {
        for (url, http) in response.url().iter().zip(&response.http) {
            http.all("set-cookie").for_each(|header| _ = self.set(header, url));
        }
    }

    /// Each as `name=value`.
    pub fn pairs(&self, url: &Url) -> Vec<String> {
        let mut pairs: Vec<_> =
            self.0.lock().get_request_values(url).map(|(name, value)| format!("{name}={value}")).collect();
        pairs.sort();
        pairs
    }
}
