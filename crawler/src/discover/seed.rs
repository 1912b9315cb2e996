//! One seed, as a person writes it.

use url::{Host, Url};

use crate::discover::reference::{MAX_URL_BYTES, URL_TOO_LONG};

/// An `http` or `https` URL. A bare host name gets `https`, and a bare address `http`. The error
/// says what is wrong.
pub fn parse_seed(text: &str) -> Result<Url, String> {
    let text = text.trim();
    if text.len() > MAX_URL_BYTES {
        return Err(format!("it is {URL_TOO_LONG}"));
    }
    let has_scheme = text
        .split_once("://")
        .is_some_and(|(scheme, _)| scheme.bytes().all(|byte| byte.is_ascii_alphabetic()));
    let bare = text.trim_start_matches("//");
    let parse = |text: &str| Url::parse(text).map_err(|cause| format!("it is not a URL ({cause})"));
    let url = if has_scheme {
        parse(text)
    } else {
        parse(&format!("http://{bare}"))
    }?;
    // The parser lets a host have commas and quotes, and takes a bare number for an address.
    let is_name = |name: &str| {
        name.bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
    };
    match url.host() {
        _ if !matches!(url.scheme(), "http" | "https") => {
            Err("only http and https URLs can be archived".into())
        }
        Some(Host::Domain(name)) if !is_name(name) || name.starts_with('.') => {
            Err("it is not a URL".into())
        }
        _ if has_scheme => Ok(url),
        _ if !url.username().is_empty() => Err("it is not a URL".into()),
        Some(Host::Domain(name)) if name.trim_end_matches('.').contains('.') => {
            parse(&format!("https://{bare}"))
        }
        Some(Host::Domain(name)) if name != "localhost" => {
            Err("it is neither a URL nor a host name".into())
        }
        Some(Host::Ipv4(address)) if !bare.starts_with(&address.to_string()) => {
            Err("it is not a URL".into())
        }
        _ => Ok(url),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bare_names_get_a_scheme_and_nonsense_is_refused() {
        for (text, expect) in [
            (" Example.ORG ", Some("https://example.org/")),
            (
                "example.org/go?to=http://b.test",
                Some("https://example.org/go?to=http://b.test"),
            ),
            ("localhost:8080/a", Some("http://localhost:8080/a")),
            ("127.0.0.1:81", Some("http://127.0.0.1:81/")),
            ("file:///etc/hosts", None),
            ("mailto:a@example.org", None),
            ("url", None),
            ("12", None),
            ("1,example.org", None),
            ("not a url", None),
        ] {
            assert_eq!(
                parse_seed(text).ok().as_ref().map(Url::as_str),
                expect,
                "{text}"
            );
        }
    }
}
