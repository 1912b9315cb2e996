//! The border between secrets and stand-ins, which each request and each response crosses once.

use std::io::{self, Read};

use leanwarc_archive::{Blob, Head, MediaKind, Record, Store, essence};
use url::{Position, Url};

use crate::discover::site::domain_of;
use crate::origin::live::cookies::Site;
use crate::origin::live::login::Login;
use crate::origin::live::outgoing::Outgoing;

/// Only so much of a body is searched for new tokens. Known ones are replaced in all of it.
const MAX_LEARNT: u64 = 32 << 20;

/// A request as it goes on the wire.
pub(super) struct Unmasked {
    pub url: Url,
    pub head: Head,
    pub body: Vec<u8>,
}

/// One exchange of a crawl that has secrets.
pub(super) struct Border<'a> {
    login: &'a Login,
    url: &'a Url,
    outgoing: Outgoing<'a>,
    site: Site,
    top: Url,
}

/// The fields of a head, in the form in which tokens are known by their names.
fn quoted(head: &Head) -> Vec<u8> {
    let lines = head
        .fields
        .iter()
        .map(|(name, value)| format!("{name}=\"{value}\"\n"));
    String::from_iter(lines).into()
}

impl<'a> Border<'a> {
    pub fn new(login: &'a Login, url: &'a Url, outgoing: Outgoing<'a>) -> Self {
        let site = login.site_of(url, outgoing);
        Self {
            login,
            url,
            outgoing,
            site,
            top: login.top_of(outgoing),
        }
    }

    /// The domain of the document that makes the request.
    fn holder(&self) -> &str {
        domain_of(self.outgoing.frames.first().unwrap_or(&self.top))
    }

    /// Puts the secrets in a request. A host that gets one has credentials from then on.
    pub fn unmask(&self, request: &mut Unmasked) {
        let senders = [
            self.holder(),
            domain_of(&self.top),
            domain_of(self.outgoing.page),
        ];
        let mut has_secret = self.login.secrets.unmask(&mut request.body, &senders);
        let mut target = request.url[Position::BeforePath..].to_owned();
        let values = request.head.fields.iter_mut().map(|(_, value)| value);
        for text in values.chain([&mut target, &mut request.head.first_line]) {
            let mut bytes = std::mem::take(text).into_bytes();
            has_secret |= self.login.secrets.unmask(&mut bytes, &senders);
            *text = String::from_utf8_lossy(&bytes).into();
        }
        if let Ok(url) = Url::parse(&format!("{}{target}", &request.url[..Position::BeforePath])) {
            request.url = url;
        }
        if has_secret {
            self.login.cover(self.url);
        }
    }

    /// Takes the tokens that a page sends. It may have them from a response that did not name them as such.
    pub fn learn_from_request(&self, head: &Head) -> io::Result<()> {
        if head.get("authorization").is_some() && self.login.covers(&self.top) {
            self.login.cover(self.url);
        }
        if self.login.covers(self.url) {
            let texts = [
                &quoted(head),
                self.url.as_str().as_bytes(),
                self.outgoing.body,
            ];
            texts
                .iter()
                .try_for_each(|text| self.login.learn(text, self.holder()))?;
        }
        Ok(())
    }

    /// Takes the cookies of a response, as soon as its head has come.
    pub fn take_cookies(&self, head: &mut Head) -> io::Result<()> {
        let fields = head
            .fields
            .iter_mut()
            .filter(|(name, _)| name.eq_ignore_ascii_case("set-cookie"));
        fields
            .filter(|_| self.login.covers(self.url))
            .try_for_each(|(_, header)| self.login.take_cookie(header, self.url, self.site))
    }

    fn mask_head(&self, head: &mut Head) {
        for (_, value) in &mut head.fields {
            self.login.secrets.mask_str(value, Some(self.holder()));
        }
    }

    /// Masks a response whose body is in `staging`, and moves that to `store`. Also masks the `request`'s head.
    pub fn admit(
        &self,
        response: &mut Record,
        request: &mut Head,
        staging: &Store,
        store: &Store,
    ) -> io::Result<()> {
        let Login { secrets, .. } = self.login;
        let body: Blob = response.payload;
        if self.login.covers(self.url) {
            let kind = essence(response.content_type());
            let mut text = Vec::new();
            if !["image/", "video/", "audio/", "font/"]
                .iter()
                .any(|start| kind.starts_with(start))
            {
                staging
                    .reader(body)?
                    .take(MAX_LEARNT)
                    .read_to_end(&mut text)?;
            }
            let head = response.http.as_ref().map(quoted).unwrap_or_default();
            [head, text]
                .iter()
                .try_for_each(|text| self.login.learn(text, self.holder()))?;
        }
        let mut masked = store.writer();
        if secrets.mask_stream(staging.reader(body)?, &mut masked, Some(self.holder()))? {
            response.mark_masked();
        }
        response.payload = masked.finish()?;
        response
            .http
            .iter_mut()
            .chain([request])
            .for_each(|head| self.mask_head(head));
        if response.media_kind() == MediaKind::Html {
            for cookie in self.login.readable_cookies(self.url, self.site) {
                response.add_login_cookie(&cookie);
            }
        }
        Ok(())
    }
}
