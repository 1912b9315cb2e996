//! The sort key of a URL in a CDXJ index. pywb computes the key of each request and looks it up as
//! it is, so this has to agree with the `surt` library's default rules.

use percent_encoding::{CONTROLS, percent_decode, percent_encode};
use url::Url;

/// Each level takes a pass over the whole URL.
const MAX_ESCAPE_DEPTH: usize = 32;

/// `https://www.Example.org/A/?b&a` becomes `org,example)/a?a&b`.
pub(crate) fn surt(uri: &str) -> String {
    let Some((url, host)) = Url::parse(uri).ok().and_then(|url| {
        let host = url.host_str()?.trim_matches(['.', '[', ']']).to_owned();
        Some((url, host))
    }) else {
        return normal_escapes(uri);
    };
    let mut labels: Vec<_> = host.split('.').collect();
    if labels.len() > 1
        && labels[0]
            .strip_prefix("www")
            .is_some_and(|n| n.bytes().all(|b| b.is_ascii_digit()))
    {
        labels.remove(0);
    }
    labels.reverse();
    let port = url
        .port()
        .map(|port| format!(":{port}"))
        .unwrap_or_default();

    let path = normal_escapes(url.path());
    let mut segments = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." if !segments.is_empty() => drop(segments.pop()),
            _ if path.contains(".aspx") && is_asp_session(segment) => {}
            _ => segments.push(segment),
        }
    }
    let mut key = format!("{}{port})/{}", labels.join(","), segments.join("/"));

    let query = without_sessions(normal_escapes(url.query().unwrap_or_default()));
    if !query.is_empty() {
        let mut pairs: Vec<_> = query.split('&').collect();
        pairs.sort_by_key(|pair| {
            pair.split_once('=')
                .map_or((*pair, None), |(name, value)| (name, Some(value)))
        });
        key = format!("{key}?{}", pairs.join("&"));
    }
    key
}

/// Unescapes until nothing changes, escapes only what must be, and lowers the case.
fn normal_escapes(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..MAX_ESCAPE_DEPTH {
        let decoded: Vec<_> = percent_decode(&bytes).collect();
        if decoded.len() == bytes.len() {
            break;
        }
        bytes = decoded;
    }
    percent_encode(&bytes, &const { CONTROLS.add(b' ').add(b'#').add(b'%') })
        .to_string()
        .to_ascii_lowercase()
}

fn is_token(text: &str, len: usize) -> bool {
    text.len() == len && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

fn is_asp_session(segment: &str) -> bool {
    let inner = segment
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    inner.is_some_and(|inner| {
        let keyed = |part: &str| {
            part.split_once('(')
                .is_some_and(|(key, id)| key.len() == 1 && is_token(id, 24))
        };
        is_token(inner, 24) || (inner.ends_with(')') && inner.split_terminator(')').all(keyed))
    })
}

/// Drops session IDs from a query, with the `&` after them but not the one before.
fn without_sessions(mut query: String) -> String {
    let mut strip = |name: &str, value_len: &dyn Fn(&[&str]) -> Option<usize>| {
        let found = query.rmatch_indices(name).find_map(|(at, _)| {
            let rest: Vec<_> = query[at + name.len()..query.floor_char_boundary(at + 1024)]
                .splitn(3, '&')
                .collect();
            Some(at..query.len().min(at + name.len() + value_len(&rest)? + 1))
        });
        if let Some(range) = found {
            query.replace_range(range, "");
        }
    };
    for name in ["jsessionid=", "phpsessid=", "sid="] {
        strip(name, &|rest| is_token(rest[0], 32).then_some(32));
    }
    strip("aspsessionid", &|rest| {
        rest[0]
            .split_once('=')
            .filter(|(key, id)| is_token(key, 8) && is_token(id, 24))
            .map(|_| rest[0].len())
    });
    strip("cfid=", &|rest| {
        rest.get(1)
            .filter(|next| next.starts_with("cftoken="))
            .map(|next| rest[0].len() + 1 + next.len())
    });
    query
}

#[cfg(test)]
mod tests {
    #[test]
    fn keys_are_the_ones_that_pywb_looks_up() {
        for (url, key) in [
            (
                "https://www2.Ex.com:443/A/b/?B=2&a=1&a#x",
                "com,ex)/a/b?a&a=1&b=2",
            ),
            ("http://127.0.0.1:8000/", "1,0,0,127:8000)/"),
            (
                "http://localhost:80/a%20b/%7e?x=%41%2f%26+",
                "localhost)/a%20b/~?+&x=a/",
            ),
            ("http://e.com//a//b/../c?", "com,e)/a/c"),
            ("http://e.com/é?é=[1]", "com,e)/%c3%a9?%c3%a9=[1]"),
            (
                "http://u:p@e.com./%2541%23?jsessionid=1",
                "com,e)/a%23?jsessionid=1",
            ),
            (
                "http://e.com/?PHPSESSID=0123456789abcdef0123456789abcdef&a=1",
                "com,e)/?a=1",
            ),
            ("urn:pageinfo:https://a.b/C", "urn:pageinfo:https://a.b/c"),
        ] {
            assert_eq!(super::surt(url), key);
        }
    }
}
