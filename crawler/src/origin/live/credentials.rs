//! The headers and cookies that the user supplies. They are added as a request leaves, so no page's
//! code sees them, and a page runs at capture as it will at replay.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jiff::Timestamp;
use leanwarc_archive::Head;
use percent_encoding::percent_decode_str;
use url::Url;

use crate::discover::site::site_of;
use crate::origin::live::cookies::Jar;

/// Whether a header of this name is likely to prove who the user is.
pub fn is_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    [
        "auth", "cookie", "token", "key", "secret", "password", "session",
    ]
    .iter()
    .any(|word| name.contains(word))
}

/// What the user adds to requests.
#[derive(Clone, Default)]
pub struct Credentials {
    /// Whether the secret ones go into the archive.
    pub are_recorded: bool,
    headers: Vec<(String, String)>,
    /// Whether the seeds of each site are all `https`.
    sites: HashMap<String, bool>,
    logins: HashMap<String, String>,
    jar: Arc<Jar>,
}

fn name_of(cookie: &str) -> &str {
    cookie.split('=').next().unwrap_or_default().trim()
}

impl Credentials {
    /// Adds a header. A [secret](is_secret) one goes only to the sites of the seeds.
    pub fn add_header(&mut self, name: &str, value: &str) {
        self.headers.push((name.into(), value.into()));
    }

    /// Notes the site of a seed, and takes any name and password out of its URL.
    pub fn add_seed(&mut self, seed: &mut Url) {
        *self.sites.entry(site_of(seed)).or_insert(true) &= seed.scheme() == "https";
        if !seed.username().is_empty() || seed.password().is_some() {
            let login = format!(
                "{}:{}",
                seed.username(),
                seed.password().unwrap_or_default()
            );
            let login = STANDARD.encode(percent_decode_str(&login).collect::<Vec<_>>());
            self.logins.insert(site_of(seed), format!("Basic {login}"));
            let _ = (seed.set_username(""), seed.set_password(None));
        }
    }

    /// Adds the cookies of a file in Netscape's format, and counts those that have not expired.
    /// The error is the number of a line that holds no cookie.
    pub fn add_cookie_file(&mut self, text: &str) -> Result<usize, usize> {
        let mut count = 0;
        for (line, number) in text
            .lines()
            .map(|line| line.trim_start().trim_start_matches("#HttpOnly_"))
            .zip(1..)
        {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            // Editors turn tabs into spaces.
            let fields: Vec<_> = if line.contains('\t') {
                line.split('\t').collect()
            } else {
                line.split_whitespace().collect()
            };
            let [domain, subdomains, path, secure, expires, name, value @ ..] = &fields[..] else {
                return Err(number);
            };
            if fields.iter().any(|field| field.contains(char::is_control)) {
                return Err(number);
            }
            let url = Url::parse(&format!("https://{}/", domain.trim_start_matches('.')))
                .map_err(|_| number)?;
            let expires: f64 = if expires.is_empty() {
                0.0
            } else {
                expires.parse().map_err(|_| number)?
            };
            let mut header = format!("{name}={}; Path={path}", value.join(" ").trim());
            if subdomains.eq_ignore_ascii_case("true")
                && let Some(domain) = url.domain()
            {
                header += &format!("; Domain={domain}");
            }
            if secure.eq_ignore_ascii_case("true") {
                header += "; Secure";
            }
            let is_current = expires <= 0.0 || expires > Timestamp::now().as_second() as f64;
            count += usize::from(is_current && self.jar.set(&header, &url));
        }
        Ok(count)
    }

    /// Whether a site could tell by them who the user is.
    pub fn has_secrets(&self) -> bool {
        !self.logins.is_empty()
            || !self.jar.is_empty()
            || self.headers.iter().any(|(name, _)| is_secret(name))
    }

    fn headers_for(&self, url: &Url) -> impl Iterator<Item = (&str, &str)> {
        let site = site_of(url);
        let is_seed = self
            .sites
            .get(&site)
            .is_some_and(|is_secure| !is_secure || url.scheme() == "https");
        let login = self
            .logins
            .get(&site)
            .map(|login| ("Authorization", login.as_str()));
        let all = self
            .headers
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
            .chain(login);
        all.filter(move |(name, _)| is_seed || !is_secret(name))
    }

    fn cookies_for(&self, url: &Url) -> Vec<String> {
        let given = self
            .headers_for(url)
            .filter(|(name, _)| name.eq_ignore_ascii_case("cookie"));
        let given = given
            .flat_map(|(_, value)| value.split_terminator(';'))
            .map(|cookie| cookie.trim().to_owned());
        let mut cookies = self.jar.pairs(url);
        let held: HashSet<_> = cookies
            .iter()
            .map(|cookie| name_of(cookie).to_owned())
            .collect();
        cookies.extend(given.filter(|cookie| !held.contains(name_of(cookie))));
        cookies
    }

    /// A request as it is sent, and as it is recorded.
    pub(crate) fn apply(&self, url: &Url, mut recorded: Head) -> (Head, Head) {
        let headers: Vec<_> = self
            .headers_for(url)
            .filter(|(name, _)| !name.eq_ignore_ascii_case("cookie"))
            .collect();
        headers
            .iter()
            .filter(|(name, _)| !is_secret(name))
            .for_each(|(name, value)| recorded.set(name, value));
        let mut sent = recorded.clone();
        headers
            .iter()
            .for_each(|(name, value)| sent.set(name, value));
        let mut cookies = self.cookies_for(url);
        if !cookies.is_empty() {
            let own = recorded
                .get("cookie")
                .unwrap_or_default()
                .split_terminator(';')
                .map(str::trim);
            let own: Vec<_> = own
                .filter(|own| cookies.iter().all(|given| name_of(given) != name_of(own)))
                .collect();
            cookies.extend(own.into_iter().map(String::from));
            sent.set("Cookie", cookies.join("; "));
        }
        (
            sent.clone(),
            if self.are_recorded { sent } else { recorded },
        )
    }

    /// Takes the new values that a server gives the user's cookies. They are as secret as the old
    /// ones.
    pub(crate) fn renew(&self, url: &Url, response: &mut Head) {
        let cookies = self.cookies_for(url);
        response.fields.retain(|(name, value)| {
            let is_ours = name.eq_ignore_ascii_case("set-cookie")
                && cookies.iter().any(|own| name_of(own) == name_of(value));
            if is_ours {
                self.jar.set(value, url);
            }
            !is_ours || self.are_recorded
        });
    }
}
