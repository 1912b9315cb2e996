//! Turns the cookies that files state into the headers that would have set them.

use jiff::Timestamp;
use url::Url;

use crate::origin::live::cookies::parse_cookie;

/// A cookie as a file states it.
pub(super) struct StatedCookie<'a> {
    pub name: &'a str,
    pub value: &'a str,
    pub domain: &'a str,
    pub path: &'a str,
    pub covers_subdomains: bool,
    pub is_secure: bool,
    pub is_http_only: bool,
    pub same_site: &'a str,
    /// In seconds since 1970. It is not above 0 for a cookie that ends with the session.
    pub expires: f64,
}

/// A cookie of the user's.
#[derive(Clone)]
pub(super) struct GivenCookie {
    pub site: Url,
    pub header: String,
    /// Whether a browser would take it now.
    pub is_current: bool,
}

impl StatedCookie<'_> {
    /// `None` if it is no cookie.
    pub fn given(&self) -> Option<GivenCookie> {
        let site = Url::parse(&format!("https://{}/", self.domain.trim_start_matches('.'))).ok()?;
        let Self {
            name,
            value,
            path,
            same_site,
            ..
        } = self;
        let mut header = format!("{name}={value}; Path={path}; SameSite={same_site}");
        if let Some(domain) = site.domain().filter(|_| self.covers_subdomains) {
            header += &format!("; Domain={domain}");
        }
        header += if self.is_secure { "; Secure" } else { "" };
        header += if self.is_http_only { "; HttpOnly" } else { "" };
        let has_expired = self.expires > 0.0 && self.expires <= Timestamp::now().as_second() as f64;
        (!header.contains(char::is_control)).then(|| GivenCookie {
            is_current: !has_expired && parse_cookie(&header, &site).is_some(),
            site,
            header,
        })
    }
}

/// The cookies of a file in Netscape's format. The error is the number of a line that holds none.
pub(super) fn parse_cookie_file(text: &str) -> Result<Vec<GivenCookie>, usize> {
    let mut cookies = Vec::new();
    for (whole, number) in text.lines().map(str::trim_start).zip(1..) {
        let line = whole.trim_start_matches("#HttpOnly_");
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
        let value = value.join(" ");
        let cookie = StatedCookie {
            name,
            value: value.trim(),
            domain,
            path,
            covers_subdomains: subdomains.eq_ignore_ascii_case("true"),
            is_secure: secure.eq_ignore_ascii_case("true"),
            is_http_only: line != whole,
            same_site: "Lax",
            expires: if expires.is_empty() {
                0.0
            } else {
                expires.parse().map_err(|_| number)?
            },
        };
        cookies.push(cookie.given().ok_or(number)?);
    }
    Ok(cookies)
}
