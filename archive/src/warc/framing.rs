//! The headers that say how a stored body is chunked and coded.
//!
//! Replay tools serve the stored bytes of an original under the headers of its revisit. So a revisit
//! has to have these headers of its original.

use serde::{Deserialize, Serialize};

use crate::files::head::Head;
use crate::warc::record::Record;

const HEADERS: [&str; 3] = ["Content-Encoding", "Transfer-Encoding", "Content-Length"];

/// How a response's body is stored. By default it is stored decoded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Framing(Option<[Vec<String>; 3]>);

fn values(http: &Head, name: &str) -> Vec<String> {
    http.all(name).map(Into::into).collect()
}

impl Framing {
    /// That of `record`, as it is written.
    pub fn of(record: &Record) -> Self {
        let is_as_sent = record.stored_body() != record.payload;
        let http = is_as_sent.then(|| record.stored_http()).flatten();
        Self(http.map(|http| HEADERS.map(|name| values(&http, name))))
    }

    /// Whether `repeat` may be served in this way. Not every replay tool decodes Brotli or zstd, so a
    /// response that came without those does not get them.
    pub fn suits(&self, repeat: &Record) -> bool {
        let Some([codings, ..]) = &self.0 else {
            return true;
        };
        let own = repeat
            .http
            .as_ref()
            .map(|http| values(http, "x-orig-content-encoding"));
        codings
            .iter()
            .all(|coding| coding.eq_ignore_ascii_case("gzip"))
            || own.as_ref() == Some(codings)
    }

    /// Makes the headers of `revisit` say it.
    pub fn apply(&self, revisit: &mut Record) {
        let (Some(all), Some(http)) = (&self.0, &mut revisit.http) else {
            return;
        };
        for (name, stored) in HEADERS.into_iter().zip(all) {
            let retired = format!("x-orig-{name}");
            if values(http, &retired) == *stored {
                http.remove(&retired);
            }
            http.remove(name);
            stored.iter().for_each(|value| http.push(name, value));
        }
    }
}
