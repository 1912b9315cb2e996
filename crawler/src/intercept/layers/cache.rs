//! Tells a tab that is used again what it may keep.

use std::io;

use crate::intercept::exchange::{Answer, Exchange};
use crate::intercept::layer::Layer;
use crate::intercept::reply::Reply;

pub(crate) enum Cache {
    /// The tab shows the pages of a series. It keeps what their headers allow, but no redirect,
    /// since the cache would not tell where that has led.
    Series,
    /// The tab shows one page again and again. It keeps pictures, fonts and styles, which spares
    /// their trips through DevTools. It keeps no script, since a later visit may withhold it, delay
    /// it or choose another capture. V8 would cache no compiled code anyway while its debugger is
    /// on, and only that tells which text a script has.
    Exploring,
}

impl Cache {
    fn apply(&self, kind: &str, reply: &mut Reply) {
        const OF_CACHES: [&str; 6] = ["cache-control", "pragma", "date", "age", "expires", "vary"];
        let rule = match (self, kind, reply.status) {
            (Self::Series, _, 300..400) | (Self::Exploring, "script", _) => "no-store",
            (Self::Exploring, "image" | "font" | "stylesheet", 200) => "max-age=86400",
            _ => return,
        };
        // No page can read the headers of a picture or a script.
        if matches!(self, Self::Exploring) {
            reply.remove_headers(&OF_CACHES);
        }
        reply.headers.push(("Cache-Control".into(), rule.into()));
    }
}

impl Layer for Cache {
    fn on_reply(&self, exchange: &Exchange, _: &Answer, reply: &mut Reply) -> io::Result<()> {
        self.apply(exchange.kind, reply);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tab_keeps_only_what_its_next_visit_would_get_anyway() {
        for (cache, kind, status, expect) in [
            (Cache::Series, "script", 200, "own"),
            (Cache::Series, "image", 302, "own no-store"),
            (Cache::Exploring, "font", 200, "max-age=86400"),
            (Cache::Exploring, "image", 404, "own"),
            (Cache::Exploring, "script", 200, "no-store"),
            (Cache::Exploring, "xmlhttprequest", 200, "own"),
        ] {
            let mut reply = Reply::new(status, "", "");
            reply.headers = vec![("Expires".into(), "own".into())];
            cache.apply(kind, &mut reply);
            let values = Vec::from_iter(reply.headers.into_iter().map(|(_, value)| value));
            assert_eq!(values.join(" "), expect, "{kind} {status}");
        }
    }
}
