//! How a recorded response is served. The replay server and the crawler both use this, so a page is
//! explored with the answers that its readers will get.
//!
//! A reply is made in three steps: [`Reply::recorded`], [`Reply::adapted`] and [`Reply::ranged`].

use std::io::{self, Read, Seek, SeekFrom};

use leanwarc_archive::{Blob, Head, MediaKind, Record, Store};
use leanwarc_determinism::{Callback, Markup, is_withheld, parse_range};
use url::Url;

use crate::message::Reply;

/// Whether a recorded response with this status can answer a request. A 304 only confirmed what its
/// client had already, and a 1xx is no final answer.
pub fn can_answer(status: u16) -> bool {
    !matches!(status, ..200 | 304)
}

/// Whether the body of `record` is all there in plain form, so that it can be edited.
pub(crate) fn is_editable(record: &Record) -> bool {
    !record.is_coded() && record.status() != Some(206)
}

impl Reply {
    /// `record` with `body`, and without the headers that a browser must not act on.
    pub fn recorded(record: &Record, body: Blob, store: &Store) -> io::Result<Self> {
        let mut head = match &record.http {
            Some(http) => http.clone(),
            None => Head::default().with("Content-Type", record.content_type()),
        };
        head.fields.retain(|(name, _)| !is_withheld(name));
        Self::of_blob(record.status().unwrap_or(200), head, body, store)
    }

    /// Makes the body of `record` work for a request of `url`. A JSONP response calls the function
    /// that is waiting for it. If the browser will show it as a document, give `add_to_document`:
    /// the document's `integrity` attributes and security policy are then taken out of force, and
    /// that function may add to it.
    pub fn adapted(
        self,
        record: &Record,
        url: &Url,
        add_to_document: Option<impl FnOnce(&Markup, &mut Vec<u8>)>,
    ) -> io::Result<Self> {
        if !is_editable(record) {
            return Ok(self);
        }
        if record.media_kind() == MediaKind::Html
            && let Some(add) = add_to_document
        {
            return self.edited(|html| {
                let markup = Markup::scan(html);
                markup.unlock(html);
                add(&markup, html);
            });
        }
        match record
            .url()
            .and_then(|recorded| Callback::between(&recorded, url))
        {
            Some(callback) => self.edited(|code| callback.rename(code)),
            None => Ok(self),
        }
    }

    pub(crate) fn edited(mut self, edit: impl FnOnce(&mut Vec<u8>)) -> io::Result<Self> {
        let mut body = Vec::new();
        self.read_to_end(&mut body)?;
        edit(&mut body);
        Ok(Self::of_bytes(self.status, self.head, body))
    }

    /// Narrows a whole body to what a request's `Range` header asks for, if it has one.
    pub fn ranged(mut self, range: Option<&str>) -> io::Result<Self> {
        if self.status != 200 {
            return Ok(self);
        }
        self.head.set("Accept-Ranges", "bytes");
        let whole = self.len;
        let Some(range) = range.and_then(|range| parse_range(range, whole)) else {
            return Ok(self);
        };
        if range.is_empty() {
            (self.status, self.len) = (416, 0);
            return Ok(self.with("Content-Range", format!("bytes */{whole}")));
        }
        self.source.seek(SeekFrom::Start(range.start))?;
        (self.status, self.len) = (206, range.end - range.start);
        Ok(self.with(
            "Content-Range",
            format!("bytes {}-{}/{whole}", range.start, range.end - 1),
        ))
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;

    #[test]
    fn a_recorded_response_is_adapted_and_then_ranged() {
        let home = tempfile::tempdir().unwrap();
        let store = Store::create(home.path()).unwrap();
        let head = Head::status(200).with("X-Frame-Options", "deny");
        let body = store.put(b"one(42)").unwrap();
        let record = Record::response(
            "http://a.test/?callback=one",
            Timestamp::default(),
            head,
            body,
        );
        let url = "http://a.test/?callback=other".parse().unwrap();
        for (range, status, text) in [
            (None, 200, "other(42)"),
            (Some("bytes=5-"), 206, "(42)"),
            (Some("bytes=9-"), 416, ""),
            (Some("pages=1"), 200, "other(42)"),
        ] {
            let reply = Reply::recorded(&record, body, &store).unwrap();
            let reply = reply
                .adapted(&record, &url, None::<fn(&Markup, &mut Vec<u8>)>)
                .unwrap();
            let reply = reply.ranged(range).unwrap();
            assert_eq!(
                (reply.status, reply.head.get("x-frame-options")),
                (status, None)
            );
            assert_eq!(io::read_to_string(reply).unwrap(), text);
        }
    }
}
