//! The headers, cookies, storage and passwords that the user supplies, and where each of them goes.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use itertools::Itertools;
use leanwarc_archive::Head;
use percent_encoding::percent_decode_str;
use url::{Position, Url};

use crate::discover::site::{domain_of, site_of};
use crate::origin::live::cookie_files::{GivenCookie, StatedCookie, parse_cookie_file};
use crate::origin::live::cookies::Site;
use crate::origin::live::login::Login;
use crate::origin::live::outgoing::Outgoing;
use crate::origin::live::storage_state::StorageState;
use crate::origin::live::vault::Keys;
use crate::secrets::judging::{Secret, Sign, is_secret, judge, secrets_in};
use crate::secrets::registry::Secrets;

/// The name that a robots.txt may address us by.
pub(crate) const AGENT: &str = "leanwarc";

/// An entry of local storage.
#[derive(Clone)]
struct Item {
    origin: Url,
    name: String,
    value: String,
}

/// What the user adds to requests. [`add_seeds`](Self::add_seeds) comes after all else.
#[derive(Clone, Default)]
pub struct Credentials {
    /// Whether the secret ones go into the archive.
    pub are_recorded: bool,
    headers: Vec<(String, String)>,
    /// A seed of each site. It is an `http` one if the site has any.
    sites: BTreeMap<String, Url>,
    /// A URL with the name and the password, for each site that has them.
    passwords: BTreeMap<String, Url>,
    proxies: Vec<Url>,
    cookies: Vec<GivenCookie>,
    storage: Vec<Item>,
    contact: Option<Url>,
    pub(crate) login: Arc<Login>,
}

fn has_password(url: &Url) -> bool {
    !url.username().is_empty() || url.password().is_some()
}

/// The name and the password in `url`, as basic authentication sends them.
fn basic(url: &Url) -> String {
    let both = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    STANDARD.encode(Vec::from_iter(percent_decode_str(&both)))
}

/// A name without a password is a token.
fn secrets_of_password(url: &Url) -> Vec<Secret> {
    let password = percent_decode_str(url.password().unwrap_or(url.username())).decode_utf8_lossy();
    Vec::from_iter(
        [&*password, &basic(url)]
            .into_iter()
            .filter_map(|word| judge(word, Sign::Declared)),
    )
}

fn pairs_in(cookies: &str) -> impl Iterator<Item = &str> {
    cookies
        .split(';')
        .map(str::trim)
        .filter(|pair| !pair.is_empty())
}

fn secrets_of_header(name: &str, value: &str) -> Vec<Secret> {
    if name.eq_ignore_ascii_case("cookie") {
        let pairs = pairs_in(value).filter_map(|pair| pair.split_once('='));
        return pairs
            .flat_map(|(name, value)| secrets_in(name, value, Sign::Name))
            .collect();
    }
    let mut secrets = secrets_in(name, value, Sign::Declared);
    let both = value
        .strip_prefix("Basic ")
        .and_then(|both| String::from_utf8(STANDARD.decode(both).ok()?).ok());
    secrets.extend(both.and_then(|both| judge(both.split_once(':')?.1, Sign::Declared)));
    secrets
}

impl Credentials {
    /// Adds a header. A [secret](is_secret) one goes only to the sites of the seeds.
    pub fn add_header(&mut self, name: &str, value: &str) {
        self.headers.push((name.into(), value.into()));
    }

    /// Notes the password of a proxy, if it has one. That is never archived.
    pub fn add_proxy(&mut self, proxy: &Url) {
        self.proxies
            .extend(has_password(proxy).then(|| proxy.clone()));
    }

    /// Adds the cookies of a file in Netscape's format, and counts those that have not expired.
    /// The error is the number of a line that holds no cookie.
    pub fn add_cookie_file(&mut self, text: &str) -> Result<usize, usize> {
        let cookies = parse_cookie_file(text)?;
        let count = cookies.iter().filter(|own| own.is_current).count();
        self.cookies.extend(cookies);
        Ok(count)
    }

    /// Adds what a signed-in browser holds, and counts the cookies that have not expired and the
    /// entries of storage. The error names a cookie or an origin that is malformed.
    pub fn add_storage_state(&mut self, state: &StorageState) -> Result<usize, String> {
        let mut count = 0;
        for saved in &state.cookies {
            let cookie = StatedCookie {
                name: &saved.name,
                value: &saved.value,
                domain: &saved.domain,
                path: &saved.path,
                covers_subdomains: saved.domain.starts_with('.'),
                is_secure: saved.secure,
                is_http_only: saved.http_only,
                same_site: &saved.same_site,
                expires: saved.expires,
            };
            let cookie = cookie
                .given()
                .ok_or_else(|| format!("the cookie {:?}", saved.name))?;
            count += usize::from(cookie.is_current);
            self.cookies.push(cookie);
        }
        for saved in &state.origins {
            let origin = Url::parse(&saved.origin);
            let origin = origin.map_err(|_| format!("the origin {:?}", saved.origin))?;
            count += saved.local_storage.len();
            self.storage
                .extend(saved.local_storage.iter().map(|item| Item {
                    origin: origin.clone(),
                    name: item.name.clone(),
                    value: item.value.clone(),
                }));
        }
        Ok(count)
    }

    /// Adds our name and this address to the `User-Agent` of each request.
    pub fn set_contact(&mut self, address: Url) {
        self.contact = Some(address);
    }

    /// Notes the sites of the seeds, and starts the login. A seed loses its name and password, and gets
    /// a stand-in for any other secret in it.
    pub fn add_seeds<'a>(&mut self, seeds: impl Iterator<Item = &'a mut Url>) {
        let mut seeds = Vec::from_iter(seeds);
        for seed in &mut seeds {
            if has_password(seed) {
                self.passwords.insert(site_of(seed), seed.clone());
                let _ = (seed.set_username(""), seed.set_password(None));
            }
            let known = self.sites.entry(site_of(seed)).or_insert(seed.clone());
            if seed.scheme() == "http" {
                known.clone_from(seed);
            }
        }
        if !self.has_secrets() && self.proxies.is_empty() {
            return;
        }
        self.login = self.start_login(seeds.iter().join(" ")).into();
        for seed in seeds {
            let mut rest = seed[Position::BeforePath..].to_owned();
            self.secrets().mask_str(&mut rest, Some(domain_of(seed)));
            *seed = Url::parse(&format!("{}{rest}", &seed[..Position::BeforePath]))
                .unwrap_or(seed.clone());
        }
    }

    fn secret_headers(&self) -> impl Iterator<Item = &(String, String)> {
        self.headers.iter().filter(|(name, _)| is_secret(name))
    }

    fn keys(&self) -> Keys {
        let all = (self.secret_headers().map(|(_, value)| value.clone()))
            .chain(self.passwords.values().map(basic))
            .chain(self.cookies.iter().map(|own| own.header.clone()))
            .chain(self.storage.iter().map(|own| own.value.clone()))
            .chain(
                self.proxies
                    .iter()
                    .filter(|_| !self.has_secrets())
                    .map(basic),
            );
        Keys::of(all.sorted().join("\n").as_bytes())
    }

    fn start_login(&self, seeds: String) -> Login {
        let mut login = Login::new(self.keys(), self.are_recorded, seeds);
        for secret in self.proxies.iter().flat_map(secrets_of_password) {
            login.secrets.add(&secret, None);
        }
        for url in self.signed_in_at() {
            login.cover(url);
        }
        for url in self.passwords.values() {
            login.add_given(secrets_of_password(url), url);
        }
        for ((name, value), seed) in self.secret_headers().cartesian_product(self.sites.values()) {
            login.cover(seed);
            login.add_given(secrets_of_header(name, value), seed);
        }
        for GivenCookie {
            site,
            header,
            is_current,
        } in &self.cookies
        {
            login.add_given_cookie(header, site);
            if *is_current {
                login.jar.set(header, site);
            }
        }
        let secrets_of = |item: &Item| secrets_in(&item.name, &item.value, Sign::Nothing);
        for item in &self.storage {
            login.add_given(secrets_of(item), &item.origin);
        }
        for item in &self.storage {
            let shown = login.shown(&item.value, secrets_of(item), &item.origin);
            let items = login.storage.entry(item.origin.origin()).or_default();
            items.push((item.name.clone(), shown));
        }
        login
    }

    /// A URL for each password, current cookie and entry of storage.
    fn signed_in_at(&self) -> impl Iterator<Item = &Url> {
        let current = self.cookies.iter().filter(|own| own.is_current);
        let stored = self.storage.iter().map(|item| &item.origin);
        current
            .map(|own| &own.site)
            .chain(stored)
            .chain(self.passwords.values())
    }

    /// Whether a site could tell by them who the user is.
    pub fn has_secrets(&self) -> bool {
        self.signed_in_at().next().is_some() || self.secret_headers().next().is_some()
    }

    /// Names them without telling any: each secret header, and each domain of a seed that has a login.
    pub fn names(&self) -> BTreeSet<String> {
        let of_seeds = BTreeSet::from_iter(self.sites.values().map(domain_of));
        let domains = self
            .signed_in_at()
            .map(domain_of)
            .filter(|domain| of_seeds.contains(domain));
        let headers = self
            .secret_headers()
            .map(|(name, _)| format!("the header {}", name.to_ascii_lowercase()));
        domains
            .map(|domain| format!("a login for {domain}"))
            .chain(headers)
            .collect()
    }

    /// All that has to stay out of every file and message.
    pub fn secrets(&self) -> &Secrets {
        &self.login.secrets
    }

    /// Takes up what sites have issued to earlier processes, and keeps what they issue to this one at `path`.
    pub fn keep_vault(&self, path: &Path) -> io::Result<()> {
        if self.has_secrets() {
            self.login.keep_vault(path)
        } else {
            Ok(())
        }
    }

    /// Whether a secret has become known since the last call. What was saved before may hold it.
    pub fn take_news(&self) -> bool {
        self.login.take_news()
    }

    /// A request as it is sent, but for its stand-ins, and as it is recorded.
    pub(crate) fn apply(&self, url: &Url, mut recorded: Head, outgoing: Outgoing) -> (Head, Head) {
        for (name, value) in self.headers.iter().filter(|(name, _)| !is_secret(name)) {
            recorded.set(name, value);
        }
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
        if self.has_secrets() {
            self.sign(
                &mut sent,
                url,
                self.login.site_of(url, outgoing),
                outgoing.body,
            );
        }
        (
            sent.clone(),
            if self.are_recorded { sent } else { recorded },
        )
    }

    /// Adds the secret headers, the password and the cookies that `url` gets.
    fn sign(&self, head: &mut Head, url: &Url, site: Site, body: &[u8]) {
        let seed = self.sites.get(&site_of(url));
        let is_seed = seed.is_some_and(|seed| seed.scheme() == "http" || url.scheme() == "https");
        let is_cookie = |name: &str| name.eq_ignore_ascii_case("cookie");
        let mut given = Vec::new();
        for (name, value) in self.secret_headers().filter(|_| is_seed) {
            if is_cookie(name) {
                given.extend(pairs_in(value));
            } else {
                head.set(name, value);
            }
        }
        if let Some(password) = self.passwords.get(&site_of(url)).filter(|_| is_seed) {
            head.set("Authorization", format!("Basic {}", basic(password)));
        }
        let repeats = |value: &str| {
            let others = head.fields.iter().filter(|(name, _)| !is_cookie(name));
            let mut texts = others
                .map(|(_, text)| text.as_bytes())
                .chain([url.as_str().as_bytes(), body]);
            // A script may have changed the spelling of all but its letters and digits.
            let core = value
                .split(|c: char| !c.is_ascii_alphanumeric())
                .max_by_key(|run| run.len());
            texts.any(|text| memchr::memmem::find(text, core.unwrap_or(value).as_bytes()).is_some())
        };
        let own = Vec::from_iter(pairs_in(head.get("cookie").unwrap_or_default()));
        let cookies = self.login.cookies_for(url, site, &given, &own, repeats);
        if !cookies.is_empty() {
            head.set("Cookie", cookies.join("; "));
        }
    }
}
