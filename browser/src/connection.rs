//! Commands and events over the browser's pipes: JSON messages, each ended by a zero byte.
//!
//! Commands and their replies have the types that chromiumoxide generates from the protocol. Events
//! stay untyped, so that one with a value which a later Chromium adds is not lost. chromiumoxide's own
//! client would drop it, has no transport for pipes, and cannot reach workers before they run.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io;
use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::time::{Duration, Instant};

use chromiumoxide_types::Command;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::unix::pipe;
use tokio::sync::{mpsc, oneshot};

use crate::error::Error;

const TIME_LIMIT: Duration = Duration::from_secs(20);

/// The session of the browser itself.
pub(crate) const BROWSER: &str = "";

/// An answer or an event.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Message {
    id: Option<u64>,
    result: Value,
    error: Value,
    pub method: String,
    pub params: Value,
    #[serde(rename = "sessionId")]
    pub session: String,
}

#[derive(Serialize)]
struct Envelope<'a, C> {
    id: u64,
    method: &'static str,
    params: C,
    #[serde(rename = "sessionId", skip_serializing_if = "str::is_empty")]
    session: &'a str,
}

fn name_of(command: &impl Command) -> &'static str {
    match command.identifier() {
        Cow::Borrowed(name) => name,
        // No generated command has such a name.
        Cow::Owned(name) => name.leak(),
    }
}

struct Call {
    session: String,
    method: &'static str,
    answer: oneshot::Sender<Result<Value, Error>>,
}

#[derive(Default)]
struct Calls {
    last_id: u64,
    waiting: HashMap<u64, Call>,
    closed: bool,
}

#[derive(Clone)]
pub(crate) struct Connection {
    outgoing: mpsc::UnboundedSender<Vec<u8>>,
    calls: Arc<Mutex<Calls>>,
}

impl Connection {
    /// `on_event` runs in the reader, so the answer to a command comes after all earlier events
    /// have taken effect.
    pub fn open(
        commands: OwnedFd,
        answers: OwnedFd,
        on_event: impl Fn(&Self, Message) + Send + 'static,
    ) -> io::Result<Self> {
        let mut writer = pipe::Sender::from_owned_fd(commands)?;
        let mut reader = BufReader::with_capacity(1 << 16, pipe::Receiver::from_owned_fd(answers)?);
        let (outgoing, mut queue) = mpsc::unbounded_channel::<Vec<u8>>();
        tokio::spawn(async move {
            while let Some(message) = queue.recv().await
                && writer.write_all(&message).await.is_ok()
            {}
        });
        let connection = Self {
            outgoing,
            calls: Arc::default(),
        };
        let reading = connection.clone();
        tokio::spawn(async move {
            let mut bytes = Vec::new();
            while reader.read_until(0, &mut bytes).await.is_ok() && bytes.pop() == Some(0) {
                match decode(&mut bytes) {
                    Ok(message) if message.id.is_some() => reading.answer(message),
                    Ok(event) => on_event(&reading, event),
                    Err(cause) => tracing::debug!("unreadable message from the browser: {cause}"),
                }
                bytes.clear();
            }
            let mut calls = reading.calls.lock();
            calls.closed = true;
            calls.waiting.clear();
        });
        Ok(connection)
    }

    fn answer(&self, message: Message) {
        let Some(call) = message
            .id
            .and_then(|id| self.calls.lock().waiting.remove(&id))
        else {
            return;
        };
        let refusal = message.error["message"]
            .as_str()
            .map(|text| Error::Refused(call.method, text.into()));
        let _ = call.answer.send(refusal.map_or(Ok(message.result), Err));
    }

    /// Sends a command now, and gives its reply whenever that comes.
    pub fn start<C: Command>(
        &self,
        session: &str,
        command: C,
    ) -> impl Future<Output = Result<C::Response, Error>> + use<C> {
        let method = name_of(&command);
        let (answer, answered) = oneshot::channel();
        let mut calls = self.calls.lock();
        calls.last_id += 1;
        let id = calls.last_id;
        if !calls.closed {
            calls.waiting.insert(
                id,
                Call {
                    session: session.into(),
                    method,
                    answer,
                },
            );
        }
        drop(calls);
        let encoded = serde_json::to_vec(&Envelope {
            id,
            method,
            params: command,
            session,
        });
        let sent = encoded.map(|mut bytes| {
            bytes.push(0);
            // If the pipe is closed, the reader fails all waiting calls.
            let _ = self.outgoing.send(bytes);
        });
        async move {
            sent.map_err(|cause| Error::Refused(method, format!("it cannot be encoded: {cause}")))?;
            let reply = answered.await.unwrap_or(Err(Error::Crashed))?;
            C::response_from_value(reply).map_err(|cause| {
                Error::Refused(method, format!("its reply cannot be read: {cause}"))
            })
        }
    }

    /// [`start`](Self::start) with a time limit.
    pub fn call<C: Command>(
        &self,
        session: &str,
        command: C,
    ) -> impl Future<Output = Result<C::Response, Error>> + use<C> {
        let method = name_of(&command);
        let started = Instant::now();
        let answer = self.start(session, command);
        async move {
            let answer = tokio::time::timeout(TIME_LIMIT, answer)
                .await
                .unwrap_or(Err(Error::Hung(method)));
            tracing::trace!("{} us {method}", started.elapsed().as_micros());
            answer
        }
    }

    /// Sends a command whose reply does not matter.
    pub fn send(&self, session: &str, command: impl Command) {
        drop(self.start(session, command));
    }

    /// Fails the commands of a session that is gone. The browser never answers them.
    pub fn abandon(&self, session: &str, error: impl Fn(&'static str) -> Error) {
        for (_, call) in self
            .calls
            .lock()
            .waiting
            .extract_if(|_, call| call.session == session)
        {
            let _ = call.answer.send(Err(error(call.method)));
        }
    }
}

/// A page's strings may hold half of a surrogate pair, which Rust's cannot.
fn decode(bytes: &mut [u8]) -> serde_json::Result<Message> {
    serde_json::from_slice(bytes).or_else(|_| {
        replace_lone_surrogates(bytes);
        serde_json::from_str(&String::from_utf8_lossy(bytes))
    })
}

fn replace_lone_surrogates(json: &mut [u8]) {
    let unit = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while at < json.len() {
        at += match (unit(json, at), unit(json, at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 12,
            (Some(0xD800..=0xDFFF), _) => {
                json[at + 2..at + 6].copy_from_slice(b"fffd");
                6
            }
            _ if json[at] == b'\\' => 2,
            _ => 1,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unknown_fields_and_lone_surrogates_are_read() {
        let mut bytes =
            br#"{"method":"New.event","new":1,"params":"\ud83d \ud83d\ude00 \\ud83d \ude00"}"#
                .to_vec();
        assert_eq!(
            decode(&mut bytes).unwrap().params,
            "\u{fffd} \u{1f600} \\ud83d \u{fffd}"
        );
    }
}
