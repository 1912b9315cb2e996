//! A request body as a query string. Replay tools tell two POSTs to one URL apart by this, under
//! Webrecorder's request body canonicalization.

use std::collections::HashMap;
use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use memchr::memmem;
use serde_json::{Number, Value};
use url::form_urlencoded::{Serializer, byte_serialize};

use crate::store::bodies::Store;
use crate::store::digest::Digest;
use crate::warc::record::Record;

const MAX_QUERY_CHARS: usize = 4096;
/// Only the start of a request body reaches the query, so a huge upload need not be read.
const MAX_POSTED: u64 = 16 << 20;

/// A response without a request record counts as the answer to a `GET`.
pub(crate) fn method_of(request: Option<&Record>) -> &str {
    let http = request.and_then(|request| request.http.as_ref());
    http.map_or("GET", |http| http.method())
}

pub(crate) fn start_of(request: &Record, store: &Store) -> io::Result<Vec<u8>> {
    let mut body = Vec::new();
    store
        .reader(request.payload)?
        .take(MAX_POSTED)
        .read_to_end(&mut body)?;
    Ok(body)
}

/// A request body as a query string. Where that cannot say all of it, a digest is added.
pub fn posted(content_type: &str, body: &[u8]) -> String {
    match post_query(content_type, body) {
        _ if body.is_empty() => String::new(),
        query if says_all(&query) => query,
        query => format!("{query}&__body_id={}", Digest::of(body).hex()),
    }
}

fn says_all(query: &str) -> bool {
    (1..MAX_QUERY_CHARS).contains(&query.chars().count())
}

pub(crate) fn post_query(content_type: &str, body: &[u8]) -> String {
    let query = if content_type.starts_with("application/x-www-form-urlencoded") {
        let form = str::from_utf8(body).ok().map(|form| form.replace('+', " "));
        form.map(|form| {
            percent_encoding::percent_decode_str(&form)
                .decode_utf8_lossy()
                .into_owned()
        })
    } else if content_type.starts_with("multipart/") {
        content_type
            .split_once("boundary=")
            .map(|(_, boundary)| multipart(boundary.trim_matches('"'), body))
    } else if content_type.starts_with("application/json") {
        Some(json(body).unwrap_or_default())
    } else if content_type.starts_with("text/plain") {
        json(body)
    } else {
        None
    };
    let query = query.unwrap_or_else(|| format!("__wb_post_data={}", STANDARD.encode(body)));
    query.chars().take(MAX_QUERY_CHARS).collect()
}

fn json(body: &[u8]) -> Option<String> {
    fn leaves(
        value: &Value,
        name: &str,
        seen: &mut HashMap<String, u32>,
        out: &mut Serializer<String>,
    ) {
        let text = match value {
            Value::Object(members) => {
                return members
                    .iter()
                    .for_each(|(name, v)| leaves(v, name, seen, out));
            }
            Value::Array(items) => {
                return items.iter().for_each(|item| leaves(item, name, seen, out));
            }
            _ if name.is_empty() => return,
            Value::String(text) => text.clone(),
            Value::Number(number) => spell_number(number),
            Value::Bool(_) | Value::Null => value.to_string(),
        };
        match *seen.entry(name.into()).and_modify(|n| *n += 1).or_insert(1) {
            1 => out.append_pair(name, &text),
            n => out.append_pair(&format!("{name}.{n}_"), &text),
        };
    }
    let mut seen = HashMap::new();
    let mut out = Serializer::new(String::new());
    leaves(&serde_json::from_slice(body).ok()?, "", &mut seen, &mut out);
    Some(out.finish())
}

/// As pywb and ReplayWeb.page spell it: `2.0` is `2`. They differ on very small numbers, where this
/// follows pywb, which has no other way to find the request.
fn spell_number(number: &Number) -> String {
    let float = if number.is_f64() {
        number.as_f64()
    } else {
        None
    };
    let Some(float) = float else {
        return number.to_string();
    };
    if float == 0.0 {
        return "0".into();
    }
    match format!("{float:e}").split_once("e-") {
        Some((digits, exponent)) if float.abs() < 1e-4 => format!("{digits}e-{exponent:0>2}"),
        _ if float.fract() == 0.0 => format!("{float:.0}"),
        _ => float.to_string(),
    }
}

fn multipart(boundary: &str, body: &[u8]) -> String {
    let delimiter = format!("--{boundary}");
    let starts: Vec<_> = memmem::find_iter(body, &delimiter).collect();
    let pairs = starts.windows(2).filter_map(|pair| {
        let part = &body[pair[0] + delimiter.len()..pair[1]];
        let (head, value) = part.split_at(memmem::find(part, b"\r\n\r\n")? + 4);
        let name = str::from_utf8(head)
            .ok()?
            .split_once(" name=\"")?
            .1
            .split('"')
            .next()?;
        let escaped = |bytes| byte_serialize(bytes).collect::<String>();
        Some(format!(
            "{}={}",
            escaped(name.as_bytes()),
            escaped(value.strip_suffix(b"\r\n")?)
        ))
    });
    pairs.collect::<Vec<_>>().join("&")
}

#[cfg(test)]
mod tests {
    use super::post_query;

    #[test]
    fn each_kind_of_body() {
        assert_eq!(
            post_query("application/x-www-form-urlencoded", b"a=b+c%21"),
            "a=b c!"
        );
        assert_eq!(
            post_query("application/json", br#"{"a":[1,true],"b":{"a":"x y"}}"#),
            "a=1&a.2_=true&a.3_=x+y"
        );
        let numbers = br#"{"a":null,"b":2.0,"c":0.25,"d":1e3,"e":-0.0,"f":0.000015}"#;
        assert_eq!(
            post_query("application/json", numbers),
            "a=null&b=2&c=0.25&d=1000&e=0&f=1.5e-05"
        );
        assert_eq!(post_query("application/json", b"{\"a\":1}\n{\"a\":2}"), "");
        assert_eq!(post_query("text/plain", b"hi"), "__wb_post_data=aGk=");
        let form = b"--B\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\n1 2\r\n--B--\r\n";
        assert_eq!(post_query("multipart/form-data; boundary=B", form), "a=1+2");
    }
}
