//! The headers that a browser would send, for the requests that we make without one.

use leanwarc_archive::Head;
use url::{Position, Url};

use crate::discover::reference::Role;

/// The headers that a browser sends for a URL in this role.
pub(crate) fn headers_of(
    role: Role,
    referrer: Option<String>,
    cookies: &[String],
) -> Vec<(String, String)> {
    let headers = [
        ("Accept", Some(accepted(role).0.to_owned())),
        ("Accept-Language", Some("en-US,en;q=0.9".into())),
        (
            "Upgrade-Insecure-Requests",
            matches!(role, Role::Link | Role::Frame).then(|| "1".into()),
        ),
        ("Referer", referrer),
        ("Cookie", (!cookies.is_empty()).then(|| cookies.join("; "))),
    ];
    headers
        .into_iter()
        .filter_map(|(name, value)| Some((name.to_owned(), value?)))
        .collect()
}

/// `own` headers with those that a `player` has sent for its manifest. Another origin gets only
/// those that tell where the player is.
pub(crate) fn as_player(
    own: Vec<(String, String)>,
    player: &[(String, String)],
    is_same_origin: bool,
) -> Vec<(String, String)> {
    let mut head = Head {
        fields: own,
        ..Head::default()
    };
    for (name, value) in player {
        match (name.to_ascii_lowercase().as_str(), head.get("cookie")) {
            ("cookie", Some(set)) if is_same_origin => head.set(name, format!("{set}; {value}")),
            ("origin" | "referer", _) => head.set(name, value),
            _ if is_same_origin => head.set(name, value),
            _ => {}
        }
    }
    head.fields
}

/// The `Accept` header of a request in this role, and its type as filter lists name it.
pub(crate) fn accepted(role: Role) -> (&'static str, &'static str) {
    const HTML: &str =
        "text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,*/*;q=0.8";
    match role {
        Role::Link | Role::Forward => (HTML, "document"),
        Role::Frame => (HTML, "subdocument"),
        Role::Script => ("*/*", "script"),
        Role::Sheet => ("text/css,*/*;q=0.1", "stylesheet"),
        Role::Image => (
            "image/avif,image/webp,image/apng,image/svg+xml,image/*,*/*;q=0.8",
            "image",
        ),
        Role::Other => ("*/*", "other"),
    }
}

/// The `Referer` that a browser sends by default.
pub(crate) fn referrer(from: &Url, to: &Url) -> Option<String> {
    let is_downgrade = from.scheme() == "https" && to.scheme() == "http";
    let own = || from[..Position::AfterQuery].to_owned();
    (!is_downgrade).then(|| {
        if from.origin() == to.origin() {
            own()
        } else {
            format!("{}/", &from[..Position::AfterPort])
        }
    })
}
