//! The headers, cookies and storage that the user supplies. Secrets are added as a request leaves,
//! so no page's code sees them, and a page runs at capture as it will at replay.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jiff::Timestamp;
use leanwarc_archive::{Digest, Head};
use percent_encoding::percent_decode_str;
use url::Url;

use crate::discover::site::site_of;
use crate::origin::live::cookies::Jar;
use crate::origin::live::stand_ins::{StandIns, is_secret};
use crate::origin::live::storage_state::StorageState;
use crate::origin::start_state::StartState;

/// The name that a robots.txt may address us by.
pub(crate) const AGENT: &str = "leanwarc";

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
    /// The cookies that pages may read, as they are to see them.
    shown_cookies: Arc<Jar>,
    /// The local storage of each origin, likewise.
    shown_storage: HashMap<url::Origin, Vec<(String, String)>>,
    pub(crate) stand_ins: StandIns,
    contact: Option<Url>,
}

/// A cookie as a file states it.
struct StatedCookie<'a> {
    name: &'a str,
    value: &'a str,
    domain: &'a str,
    path: &'a str,
    covers_subdomains: bool,
    is_secure: bool,
    /// In seconds since 1970. It is not above 0 for a cookie that ends with the session.
    expires: f64,
}

impl StatedCookie<'_> {
    fn site(&self) -> Option<Url> {
        Url::parse(&format!("https://{}/", self.domain.trim_start_matches('.'))).ok()
    }

    /// Whether it has not expired. `None` if it is no cookie.
    fn add_to(&self, jar: &Jar) -> Option<bool> {
        let site = self.site()?;
        let mut header = format!("{}={}; Path={}", self.name, self.value, self.path);
        if header.contains(char::is_control) {
            return None;
        }
        if self.covers_subdomains
            && let Some(domain) = site.domain()
        {
            header += &format!("; Domain={domain}");
        }
        if self.is_secure {
            header += "; Secure";
        }
        let is_current = self.expires <= 0.0 || self.expires > Timestamp::now().as_second() as f64;
        Some(is_current && jar.set(&header, &site))
    }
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
            let expires: f64 = if expires.is_empty() {
                0.0
            } else {
                expires.parse().map_err(|_| number)?
            };
            let value = value.join(" ");
            let cookie = StatedCookie {
                name,
                value: value.trim(),
                domain,
                path,
                covers_subdomains: subdomains.eq_ignore_ascii_case("true"),
                is_secure: secure.eq_ignore_ascii_case("true"),
                expires,
            };
            count += usize::from(cookie.add_to(&self.jar).ok_or(number)?);
        }
        Ok(count)
    }

    /// Adds what a signed-in browser holds, and counts the cookies that have not expired and the
    /// entries of storage. Set [`are_recorded`](Self::are_recorded) first: without it, pages get
    /// stand-ins for the secrets. The error names a cookie or an origin that is malformed.
    pub fn add_storage_state(&mut self, state: &StorageState) -> Result<usize, String> {
        let salt = Digest::of(&serde_json::to_vec(state).unwrap_or_default());
        let mut count = 0;
        for saved in &state.cookies {
            let cookie = StatedCookie {
                name: &saved.name,
                value: &saved.value,
                domain: &saved.domain,
                path: &saved.path,
                covers_subdomains: saved.domain.starts_with('.'),
                is_secure: saved.secure,
                expires: saved.expires,
            };
            let added = cookie.add_to(&self.jar).zip(cookie.site());
            let (is_current, site) = added.ok_or_else(|| format!("the cookie {:?}", saved.name))?;
            count += usize::from(is_current);
            let is_flag = ["0", "1", "true", "false", "yes", "no"].contains(&cookie.value);
            let shown = match saved.http_only {
                true => None,
                false if self.are_recorded || is_flag => Some(saved.value.clone()),
                false => self.stand_ins.mask_all(&site, cookie.value, salt),
            };
            if let Some(value) = &shown {
                StatedCookie { value, ..cookie }.add_to(&self.shown_cookies);
            }
        }
        for saved in &state.origins {
            let origin = Url::parse(&saved.origin);
            let origin = origin.map_err(|_| format!("the origin {:?}", saved.origin))?;
            for item in &saved.local_storage {
                let shown = match self.are_recorded {
                    true => item.value.clone(),
                    false => self.stand_ins.mask(&origin, &item.name, &item.value, salt),
                };
                let items = self.shown_storage.entry(origin.origin()).or_default();
                items.push((item.name.clone(), shown));
                count += 1;
            }
        }
        Ok(count)
    }

    /// What the document at `url` gets of the user's login.
    pub(crate) fn start_state(&self, url: &Url) -> StartState {
        let cookies = self.shown_cookies.pairs(url);
        let pairs = cookies.iter().filter_map(|pair| pair.split_once('='));
        let local = self.shown_storage.get(&url.origin());
        StartState {
            cookies: Vec::from_iter(pairs.map(|(name, value)| (name.into(), value.into()))),
            local: local.cloned().unwrap_or_default(),
            session: Vec::new(),
        }
    }

    /// Adds our name and this address to the `User-Agent` of each request.
    pub fn set_contact(&mut self, address: Url) {
        self.contact = Some(address);
    }

    /// Whether a site could tell by them who the user is.
    pub fn has_secrets(&self) -> bool {
        !self.logins.is_empty()
            || !self.jar.is_empty()
            || !self.shown_storage.is_empty()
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
        if let Some(address) = &self.contact {
            let address = address.as_str().replace('(', "%28").replace(')', "%29");
            let browser = recorded.get("user-agent").unwrap_or_default();
            let version = env!("CARGO_PKG_VERSION");
            recorded.set(
                "User-Agent",
                format!("{browser} {AGENT}/{version} (+{address})"),
            );
        }
        let mut sent = recorded.clone();
        headers
            .iter()
            .filter(|(name, _)| is_secret(name))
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
