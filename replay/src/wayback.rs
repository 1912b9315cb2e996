//! Wayback-style routes, with the headers of Memento (RFC 7089). Bodies are served as they are
//! stored.

use jiff::Timestamp;
use leanwarc_archive::{Error, parse_timestamp14, posted, timestamp14};
use leanwarc_determinism::{Kind, Request};
use url::{Position, Url};

use crate::answer::{Replay, accepted_time, http_date, miss, request_of};
use crate::library::Match;
use crate::message::{ClientRequest, Reply};

/// These bodies are on the list's origin and name live URLs, so they may run and load nothing.
const INERT: &str = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:";
/// Recorded headers that would act on our own origin, or lead away from it.
const NOT_OURS: [&str; 4] = ["set-cookie", "link", "refresh", "service-worker-allowed"];

/// Splits `<first>/<url>`. Some clients merge the slashes of the URL's scheme.
pub(crate) fn split_route(route: &str) -> Option<(&str, Url)> {
    let (first, url) = route.split_once('/')?;
    let has_scheme = url.starts_with("http:") || url.starts_with("https:");
    Some((
        first,
        if has_scheme {
            url.parse()
        } else {
            format!("https://{url}").parse()
        }
        .ok()?,
    ))
}

/// A timestamp may lack its later parts, as in `2024` or `202404`.
pub(crate) fn parse_time(digits: &str) -> Option<Timestamp> {
    let padded = || {
        format!(
            "{digits}{}",
            "00000101000000".get(digits.len()..).unwrap_or_default()
        )
    };
    parse_timestamp14(&padded()).filter(|_| digits.len() >= 4)
}

impl Replay {
    /// Answers on the Wayback-style routes. `None` if the request is for none of them.
    pub fn answer_route(&self, asked: &ClientRequest) -> Option<Reply> {
        let base = &asked.url[..Position::BeforePath];
        let route = &asked.url[Position::BeforePath..Position::AfterQuery][1..];
        if let Some(("link", url)) = route.strip_prefix("timemap/").and_then(split_route) {
            return Some(time_map(self, asked, base, &url));
        }
        let (first, url) = match split_route(route)? {
            // This is where pywb's `memento+` looks for the TimeGate.
            ("http:" | "https:", _) => ("id_", route.parse().ok()?),
            other => other,
        };
        let digits = first.strip_suffix("id_")?;
        let time = if digits.is_empty() {
            Some(accepted_time(asked).unwrap_or_else(Timestamp::now))
        } else {
            parse_time(digits)
        };
        let Some(time) = time else {
            return Some(Reply::text(
                400,
                format!("{digits} is no time. Give it as 20240401120000"),
            ));
        };
        Some(
            memento(self, asked, base, &url, time, digits.is_empty())
                .unwrap_or_else(|fault| Reply::text(500, fault)),
        )
    }
}

fn address(base: &str, time: Timestamp, url: impl std::fmt::Display) -> String {
    format!("{base}/{}id_/{url}", timestamp14(time))
}

fn links(base: &str, url: &Url, map_relation: &str) -> [String; 3] {
    [
        format!("<{url}>; rel=\"original\""),
        format!("<{base}/id_/{url}>; rel=\"timegate\""),
        format!(
            "<{base}/timemap/link/{url}>; rel=\"{map_relation}\"; type=\"application/link-format\""
        ),
    ]
}

fn memento_link(base: &str, time: Timestamp, url: &str) -> String {
    format!(
        "<{}>; rel=\"memento\"; datetime=\"{}\"",
        address(base, time, url),
        http_date(time)
    )
}

fn memento(
    replay: &Replay,
    asked: &ClientRequest,
    base: &str,
    url: &Url,
    time: Timestamp,
    is_gate: bool,
) -> Result<Reply, Error> {
    let posted = posted(
        asked.header("content-type").unwrap_or_default(),
        &asked.body,
    );
    let request = Request {
        kind: Kind::Other,
        ..request_of(asked, url, &posted, time)
    };
    let found = replay
        .library
        .find_for(asked, &request, replay.settings.matching, &|_| false);
    let Some(Match { at, .. }) = found? else {
        return Ok(miss(asked));
    };
    let capture = &replay.library.captures[at];
    let own = address(base, capture.date, &capture.uri);
    let mut reply = if is_gate {
        Reply::redirect(own).with("Vary", "accept-datetime")
    } else {
        let Some(record) = replay.library.record_for(asked, at)? else {
            return Ok(miss(asked));
        };
        let mut reply = replay.as_stored(&record)?;
        NOT_OURS.iter().for_each(|name| reply.head.retire(name));
        reply
            .head
            .fields
            .retain(|(name, _)| !name.to_ascii_lowercase().starts_with("access-control-"));
        if let Some(target) = record.location(url) {
            reply
                .head
                .set("Location", address(base, capture.date, target));
        }
        reply
            .with("Content-Location", own)
            .with("Content-Security-Policy", INERT)
    };
    let link = memento_link(base, capture.date, &capture.uri);
    reply.head.set(
        "Link",
        format!("{}, {link}", links(base, url, "timemap").join(", ")),
    );
    reply.ranged(asked.header("range")).map_err(Error::Staging)
}

fn time_map(replay: &Replay, asked: &ClientRequest, base: &str, url: &Url) -> Reply {
    let history = replay.library.history(url);
    if history.is_empty() {
        return miss(asked);
    }
    let mementos = history
        .iter()
        .map(|capture| memento_link(base, capture.date, &capture.uri));
    let lines: Vec<_> = links(base, url, "self")
        .into_iter()
        .chain(mementos)
        .collect();
    Reply::new(200, "application/link-format", lines.join(",\n") + "\n")
}
