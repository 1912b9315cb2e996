//! One try at one request. It follows no redirect, and streams the body to disk.

use std::error::Error as _;
use std::io::{self, Write};
use std::time::Duration;

use jiff::Timestamp;
use leanwarc_archive::{BlobWriter, Head, Record, Store, Truncation, decode_body, field_bytes};
use reqwest::{Method, Response, Version};
use tokio::time::{Instant, timeout, timeout_at};
use url::Url;

use crate::origin::live::addresses::Fenced;
use crate::origin::live::client::{Route, SILENCE_LIMIT, builder};
use crate::origin::live::masking::{Border, Unmasked};
use crate::origin::live::network::Network;
use crate::origin::live::outgoing::{Outgoing, Urgency};
use crate::origin::live::repair;

const EVENT_STREAM_TIME: Duration = Duration::from_secs(3);
/// For a body of a stated length, beside what that takes at the slowest rate.
const DOWNLOAD_TIME: Duration = Duration::from_secs(1800);
const SLOWEST_BYTES_A_SECOND: u64 = 20_000;
/// How many times as long as a part a page may take, if it states no length.
const PAGE_FACTOR: u32 = 15;
/// For a download that outlasts the crawl's own time.
const OVERTIME: Duration = Duration::from_secs(60);
/// How many bytes are written between two looks at the free space.
const ROOM_STEP: u64 = 1 << 20;

pub(crate) enum Fault {
    /// Another try may help.
    Passing(String),
    /// A time limit has passed, so another try is costly.
    Slow(String),
    Lasting(String),
    /// So many bytes do not fit on the disk.
    NoRoom(u64),
    Disk(io::Error),
}

impl From<io::Error> for Fault {
    fn from(fault: io::Error) -> Self {
        Self::Disk(fault)
    }
}

impl From<reqwest::Error> for Fault {
    fn from(fault: reqwest::Error) -> Self {
        let fault = fault.without_url();
        let root = std::iter::successors(fault.source(), |cause| (*cause).source()).last();
        let cause = root.map_or_else(|| fault.to_string(), ToString::to_string);
        if fault.is_timeout() {
            Self::Slow("the server did not answer in time".into())
        } else if cause.contains("certificate") {
            Self::Lasting(format!("{cause} (--ca-cert adds an authority)"))
        } else if fault.is_builder() || root.is_some_and(|root| root.is::<Fenced>()) {
            Self::Lasting(cause)
        } else {
            Self::Passing(cause)
        }
    }
}

pub(crate) struct Transfer<'a> {
    pub client: &'a reqwest::Client,
    pub route: Route,
    pub network: &'a Network,
    pub store: &'a Store,
    pub url: &'a Url,
    /// The request's head, without what the user adds.
    pub head: &'a Head,
    pub outgoing: Outgoing<'a>,
    /// Whether a body that breaks off is kept, and marked. Otherwise it is a fault.
    pub keeps_pieces: bool,
}

/// The first and the last byte of a 206, and the length of the whole.
fn content_range(response: &Response) -> Option<(u64, u64, u64)> {
    if response.status() != 206 {
        return None;
    }
    let header = response.headers().get("content-range")?.to_str().ok()?;
    let (range, len) = header.strip_prefix("bytes ")?.split_once('/')?;
    let (first, last) = range.split_once('-')?;
    Some((first.parse().ok()?, last.parse().ok()?, len.parse().ok()?))
}

impl Transfer<'_> {
    /// The response record and its request record.
    pub async fn run(&self) -> Result<[Record; 2], Fault> {
        let credentials = &self.network.credentials;
        let (head, mut recorded) = credentials.apply(self.url, self.head.clone(), self.outgoing);
        let mut sent = Unmasked {
            url: self.url.clone(),
            head,
            body: self.outgoing.body.into(),
        };
        if !credentials.has_secrets() && credentials.secrets().is_empty() {
            let response = self.exchange(&sent, None, self.store).await?;
            return self.with_request(response, recorded);
        }
        let border = Border::new(&credentials.login, self.url, self.outgoing);
        border.learn_from_request(&recorded)?;
        border.unmask(&mut sent);
        let (staging, _folder) = self.store.staging()?;
        let mut response = self.exchange(&sent, Some(&border), &staging).await?;
        border.admit(&mut response, &mut recorded, &staging, self.store)?;
        self.with_request(response, recorded)
    }

    fn with_request(&self, response: Record, head: Head) -> Result<[Record; 2], Fault> {
        let request = response.with_request(head, self.store.put(self.outgoing.body)?);
        Ok([response, request])
    }

    /// The response, with its body in `store`.
    async fn exchange(
        &self,
        sent: &Unmasked,
        border: Option<&Border<'_>>,
        store: &Store,
    ) -> Result<Record, Fault> {
        let date =
            Timestamp::from_millisecond(Timestamp::now().as_millisecond()).unwrap_or_default();
        let mut response = self.send(sent, &sent.head).await?;
        let mut head = received_head(&response);
        border.map_or(Ok(()), |border| border.take_cookies(&mut head))?;
        let address = if self.route == Route::Proxied {
            None
        } else {
            response.remote_addr()
        };
        let version = response.version();
        let is_framed =
            response.content_length().is_some() || head.get("transfer-encoding").is_some();

        let mut body = store.writer();
        let whole = content_range(&response)
            .filter(|(first, ..)| *first == 0 && sent.head.method() == "GET");
        let stated = whole.map(|(.., len)| len).or(response.content_length());
        let deadline = Instant::now() + self.time_for(&head, stated);
        let mut truncated = self
            .receive(&mut response, &mut body, stated, deadline)
            .await?;
        // Some servers send a piece though the whole was asked for.
        if let Some((.., len)) = whole {
            while truncated.is_none() && body.written() < len {
                let at = body.written();
                let mut piece = self
                    .send(
                        sent,
                        &sent.head.clone().with("Range", format!("bytes={at}-")),
                    )
                    .await?;
                let is_same = |name| piece.headers().get(name) == response.headers().get(name);
                let follows = content_range(&piece)
                    .is_some_and(|(first, _, whole)| (first, whole) == (at, len));
                if follows && is_same("etag") && is_same("last-modified") {
                    truncated = self
                        .receive(&mut piece, &mut body, stated, deadline)
                        .await?;
                }
                truncated = truncated.or((body.written() == at).then_some(Truncation::Disconnect));
            }
            head.first_line = Head::status(200).first_line;
            head.retire("content-range");
        } else if response.status() == 206 {
            truncated = truncated.or(Some(Truncation::Unspecified));
        }
        if truncated == Some(Truncation::Disconnect) && !self.keeps_pieces {
            return Err(Fault::Passing("the download broke off".into()));
        }

        // The client has taken the chunk framing off already.
        head.retire("transfer-encoding");
        let decoded = decode_body(&mut head, body.finish()?, self.network.max_body, store)?;
        if decoded.is_cut && truncated.is_none() {
            // Where only the end of the connection ends a body, only its coding can show that it
            // has broken off.
            let has_broken_off = !is_framed && version < Version::HTTP_2;
            if has_broken_off && !self.keeps_pieces {
                return Err(Fault::Passing("the download broke off".into()));
            }
            truncated = Some(if has_broken_off {
                Truncation::Disconnect
            } else {
                Truncation::Unspecified
            });
        }
        let mut record = Record::response(self.url.as_str(), date, head, decoded.payload);
        if let Some(address) = address {
            record.set_ip_address(address.ip());
        }
        match version {
            Version::HTTP_2 => record.set_protocol("h2"),
            Version::HTTP_10 => record.set_protocol("http/1.0"),
            _ => {}
        }
        if let Some(reason) = truncated {
            record.mark_truncated(reason);
        }
        Ok(record)
    }

    async fn send(
        &self,
        Unmasked { url, body, .. }: &Unmasked,
        head: &Head,
    ) -> Result<Response, Fault> {
        let method = Method::from_bytes(head.method().as_bytes())
            .map_err(|cause| Fault::Lasting(cause.to_string()))?;

        let mut request = self.client.request(method, url.clone());
        for (name, value) in head.fields.iter().filter(|(name, _)| name != "Host") {
            request = request.header(name, field_bytes(value));
        }
        if !matches!(head.method(), "GET" | "HEAD") {
            request = request
                .header("Content-Length", body.len())
                .body(body.clone());
        }
        // A proxy has read the head of a plain response before we do, and other methods must not be
        // sent twice.
        let may_repeat = matches!(head.method(), "GET" | "HEAD")
            && (self.route != Route::Proxied || self.url.scheme() == "https");
        match request.send().await {
            Err(fault) if may_repeat && repair::is_bad_head(&fault) => {
                let sending = repair::send(builder(self.network, self.route)?, url, head);
                let outcome = timeout(SILENCE_LIMIT, sending)
                    .await
                    .map_err(|_| Fault::from(fault))?;
                outcome.map_err(|cause| Fault::Passing(cause.to_string()))
            }
            outcome => Ok(outcome?),
        }
    }

    fn time_for(&self, head: &Head, stated: Option<u64>) -> Duration {
        let is_events = head
            .get("content-type")
            .is_some_and(|kind| kind.starts_with("text/event-stream"));
        let own = match stated {
            _ if is_events => EVENT_STREAM_TIME.min(self.network.stream_time),
            Some(len) => {
                DOWNLOAD_TIME + Duration::from_secs(len.min(1 << 40) / SLOWEST_BYTES_A_SECOND)
            }
            None if self.outgoing.urgency == Urgency::Page => {
                self.network.stream_time * PAGE_FACTOR
            }
            None => self.network.stream_time,
        };
        self.network
            .time_left()
            .map_or(own, |left| own.min(left + OVERTIME))
    }

    /// Adds a response's body to `body`, and says why if that is not all of it.
    async fn receive(
        &self,
        response: &mut Response,
        body: &mut BlobWriter<'_>,
        stated: Option<u64>,
        deadline: Instant,
    ) -> Result<Option<Truncation>, Fault> {
        let most = self.network.max_body;
        if stated.is_some_and(|len| len > most) {
            return Ok(Some(Truncation::Length));
        }
        // A timeout does not end a download whose next bytes are always at hand.
        while Instant::now() < deadline {
            let chunk = match timeout_at(deadline, response.chunk()).await {
                Ok(Ok(Some(chunk))) => chunk,
                Ok(Ok(None)) => return Ok(None),
                Ok(Err(fault)) if !fault.is_timeout() => return Ok(Some(Truncation::Disconnect)),
                Ok(Err(_)) if !self.keeps_pieces && stated.is_some() => {
                    return Err(Fault::Slow("the download stalled".into()));
                }
                Ok(Err(_)) | Err(_) => break,
            };
            let before = body.written();
            let fitting = (most - body.written()).min(chunk.len() as u64);
            body.write_all(&chunk[..fitting as usize])?;
            if fitting < chunk.len() as u64 {
                return Ok(Some(Truncation::Length));
            }
            if before / ROOM_STEP != body.written() / ROOM_STEP && self.network.room.is_critical() {
                return Err(Fault::NoRoom(stated.unwrap_or(body.written())));
            }
        }
        Ok(Some(Truncation::Time))
    }
}

/// By way of bytes, since a header's value need not be text.
fn received_head(response: &Response) -> Head {
    let mut raw = format!("{}\n", Head::status(response.status().as_u16()).first_line).into_bytes();
    for (name, value) in response.headers() {
        raw.extend([name.as_ref(), &b": "[..], value.as_bytes(), b"\n"].concat());
    }
    Head::parse(&raw)
}
