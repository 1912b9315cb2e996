//! Whether the response that one page got will do for another, by RFC 9111.
//!
//! The `http-cache-semantics` crate judges by the time of the request. Here it is the time of the
//! page, so that all visits to a page get the same response, however long exploring takes.

use jiff::fmt::rfc2822::DateTimeParser;
use jiff::{SignedDuration, Timestamp};
use leanwarc_archive::{Head, Record};
use leanwarc_determinism::Kind;

/// For responses that state no lifetime.
const GUESSED_LIFETIME: SignedDuration = SignedDuration::from_hours(24);

pub(crate) fn http_date(text: &str) -> Option<Timestamp> {
    DateTimeParser::new()
        .relaxed_weekday(true)
        .parse_timestamp(text)
        .ok()
}

/// How long `response` stays fresh for a request with the headers `now`, if it may answer that at
/// all. `then` is the request that it answered.
pub(crate) fn lifetime(response: &Record, then: &Head, now: &Head) -> Option<SignedDuration> {
    let http = response.http.as_ref()?;
    let directives = http.words("cache-control");
    let says = |directive: &str| directives.iter().any(|word| word == directive);
    // Each page has cookies of its own, so what is meant for one user is for those with the same
    // cookies.
    let personal = if says("private") {
        vec![String::from("cookie"), String::from("authorization")]
    } else {
        Vec::new()
    };
    let is_same = |name: String| {
        name == "accept-encoding" || (name != "*" && then.get(&name) == now.get(&name))
    };
    let needs_its_cookie = http.get("set-cookie").is_some()
        && (response.status() != Some(200)
            || matches!(
                Kind::of(response.content_type()),
                Kind::Document | Kind::Other
            ));
    if says("no-store")
        || needs_its_cookie
        || !http.words("vary").into_iter().chain(personal).all(is_same)
    {
        return None;
    }
    let seconds = |text: &str| {
        SignedDuration::from_secs(text.trim_matches('"').parse::<u32>().unwrap_or(0).into())
    };
    let max_age = directives
        .iter()
        .find_map(|word| word.strip_prefix("max-age="))
        .map(seconds);
    let sent = http.get("date").and_then(http_date).or(response.date())?;
    let expires = http
        .get("expires")
        .map(|date| http_date(date).unwrap_or(sent).duration_since(sent));
    let stated = max_age
        .or(expires)
        .map(|lifetime| lifetime - http.get("age").map(seconds).unwrap_or_default());
    let is_lasting = matches!(
        response.status()?,
        200 | 203 | 204 | 300 | 301 | 308 | 404 | 405 | 410 | 414
    );
    match stated {
        _ if response.status().is_none() || response.is_server_failure() => None,
        _ if says("no-cache")
            || (directives.is_empty() && http.get("pragma") == Some("no-cache")) =>
        {
            Some(SignedDuration::ZERO)
        }
        Some(lifetime) => Some(lifetime.max(SignedDuration::ZERO)),
        None => is_lasting.then_some(GUESSED_LIFETIME),
    }
}

/// Whether a browser that has had `response` answers the same page's next request for it from its
/// cache. It guesses a lifetime only from `Last-Modified`, and a script can tell it to ask again.
pub(crate) fn answers_repeat(response: &Record, then: &Head, now: &Head) -> bool {
    let insists = now
        .words("cache-control")
        .iter()
        .any(|word| word == "no-cache" || word == "max-age=0");
    match lifetime(response, then, now) {
        _ if insists || now.method() != "GET" => false,
        Some(GUESSED_LIFETIME) => ["last-modified", "cache-control", "expires"]
            .iter()
            .any(|name| response.header(name).is_some()),
        // A page's clock runs faster here than the real one, so a few seconds are over by its next
        // request.
        Some(lifetime) => lifetime > SignedDuration::from_secs(10),
        None => false,
    }
}

/// The headers that ask whether `response` still holds.
pub(crate) fn conditions(response: &Record) -> Vec<(String, String)> {
    let pairs = [
        ("If-None-Match", "etag"),
        ("If-Modified-Since", "last-modified"),
    ]
    .into_iter();
    pairs
        .filter_map(|(condition, validator)| {
            Some((condition.into(), response.header(validator)?.into()))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use leanwarc_archive::Blob;

    use super::*;

    #[test]
    fn lifetimes_follow_the_headers() {
        let then = Head::parse(b"GET\nCookie: a\nAccept: x");
        let now = Head::parse(b"GET\nCookie: b\nAccept: x");
        for (head, expect) in [
            ("200", Some(86_400)),
            ("302", None),
            ("503\nCache-Control: max-age=60", None),
            (
                "302\nCache-Control: public, MAX-AGE=60\nAge: 20\nExpires: 0",
                Some(40),
            ),
            (
                "200\nDate: Mon, 01 Jan 2024 00:00:00 GMT\nExpires: Mon, 01 Jan 2024 00:10:00 GMT",
                Some(600),
            ),
            ("200\nExpires: -1", Some(0)),
            (
                "200\nCache-Control: max-age=60\nCache-Control: no-cache",
                Some(0),
            ),
            ("200\nCache-Control: no-store", None),
            ("200\nVary: Accept, Accept-Encoding", Some(86_400)),
            ("200\nVary: Cookie", None),
            ("200\nVary: *", None),
            ("200\nCache-Control: private", None),
            ("200\nSet-Cookie: a=1\nContent-Type: text/html", None),
            (
                "200\nSet-Cookie: a=1\nContent-Type: image/png",
                Some(86_400),
            ),
        ] {
            let http = Head::parse(format!("HTTP/1.1 {head}").as_bytes());
            let response =
                Record::response("http://a.test/", Timestamp::now(), http, Blob::of(b""));
            assert_eq!(
                lifetime(&response, &then, &now).map(|lifetime| lifetime.as_secs()),
                expect,
                "{head}"
            );
        }
    }
}
