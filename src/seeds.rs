//! Reads the URLs of pages as people write them.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{anyhow, ensure};
use url::{Host, Url};

/// An `http` or `https` URL. A bare host name gets `https`, and a bare address `http`.
pub fn parse_url(text: &str) -> Result<Url, String> {
    let text = text.trim();
    let has_scheme =
        text.split_once("://").is_some_and(|(scheme, _)| scheme.bytes().all(|byte| byte.is_ascii_alphabetic()));
    let parse = |text: &str| Url::parse(text).map_err(|cause| format!("it is not a URL ({cause})"));
    if has_scheme {
        let url = parse(text)?;
        return if matches!(url.scheme(), "http" | "https") {
            Ok(url)
        } else {
            Err("only http and https URLs can be archived".into())
        };
    }
    let url = parse(&format!("http://{text}"))?;
    match url.host() {
        _ if !url.username().is_empty() => Err("it is not a URL".into()),
        Some(Host::Domain(name)) if name.contains('.') => parse(&format!("https://{text}")),
        Some(Host::Domain(name)) if name != "localhost" => Err("it is neither a URL nor a host name".into()),
        // The parser takes a bare number for an address.
        Some(Host::Ipv4(address)) if !text.starts_with(&address.to_string()) => Err("it is not a URL".into()),
        _ => Ok(url),
    }
}

/// A text file in UTF-8 or, with a BOM, in UTF-16; with any kind of line end.
pub fn read_text(path: &Path) -> anyhow::Result<String> {
    let bytes = std::fs::read(path)
        .map_err(|cause| anyhow!("cannot read {}: {cause}. Check the path and its permissions", path.display()))?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Adds the URLs of a list to `urls`, and gives a message for each bad line.
pub fn read_list(path: &Path, urls: &mut Vec<Url>) -> anyhow::Result<Vec<String>> {
    let text = read_text(path)?;
    let mut bad = Vec::new();
    for (line, number) in
        text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty() && !line.starts_with('#'))
    {
        match parse_url(line.trim_matches(['"', '\''])) {
            Ok(url) => urls.push(url),
            Err(cause) => bad.push(format!("{} line {number}: {line:?} is left out: {cause}", path.display())),
        }
    }
    Ok(bad)
}

/// The seeds without repeats, in order.
pub fn distinct(mut urls: Vec<Url>) -> anyhow::Result<Vec<Url>> {
    ensure!(!urls.is_empty(), "there is no URL to start from. Name one, or give a seed list with one URL a line");
    let mut seen = HashSet::new();
    urls.retain(|url| seen.insert(url.clone()));
    Ok(urls)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bare_names_get_a_scheme_and_nonsense_is_refused() {
        for (text, expect) in [
            (" Example.ORG ", Some("https://example.org/")),
            ("example.org/go?to=http://b.test", Some("https://example.org/go?to=http://b.test")),
            ("localhost:8080/a", Some("http://localhost:8080/a")),
            ("127.0.0.1:81", Some("http://127.0.0.1:81/")),
            ("file:///etc/hosts", None),
            ("mailto:a@example.org", None),
            ("url", None),
            ("12", None),
            ("not a url", None),
        ] {
            assert_eq!(parse_url(text).ok().as_ref().map(Url::as_str), expect, "{text}");
        }
    }
}
