//! Commands and events over the browser's pipes: JSON messages, each ended by a zero byte.
//!
//! Messages stay untyped, so that a field or a value that a later Chromium adds breaks nothing.

use std::collections::HashMap;
use std::io;
use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::unix::pipe;
use tokio::sync::{mpsc, oneshot};

use crate::Error;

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
        let connection = Self { outgoing, calls: Arc::default() };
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
        let Some(call) = message.id.and_then(|id| self.calls.lock().waiting.remove(&id)) else { return };
        let refusal = message.error["message"].as_str().map(|text| Error::Refused(call.method, text.into()));
        let _ = call.answer.send(refusal.map_or(Ok(message.result), Err));
    }

    /// Sends a command now, and gives its answer whenever that comes.
    pub fn start(
        &self,
        session: &str,
        method: &'static str,
        params: Value,
    ) -> impl Future<Output = Result<Value, Error>> + use<> {
        let (answer, answered) = oneshot::channel();
        let mut calls = self.calls.lock();
        calls.last_id += 1;
        let id = calls.last_id;
        if !calls.closed {
            calls.waiting.insert(id, Call { session: session.into(), method, answer });
        }
        drop(calls);
        let mut command = json!({"id": id, "method": method});
        command["params"] = params;
        if session != BROWSER {
            command["sessionId"] = session.into();
        }
        let mut bytes = serde_json::to_vec(&command).unwrap_or_default();
        bytes.push(0);
        let _ = self.outgoing.send(bytes);
        async { answered.await.unwrap_or(Err(Error::Crashed)) }
    }

    /// [`start`](Self::start) with a time limit.
    pub fn call(
        &self,
        session: &str,
        method: &'static str,
        params: Value,
    ) -> impl Future<Output = Result<Value, Error>> + use<> {
        let detail = params["expression"].as_str().or(params["type"].as_str()).unwrap_or_default().to_owned();
        let (started, answer) = (Instant::now(), self.start(session, method, params));
        async move {
            let answer = tokio::time::timeout(TIME_LIMIT, answer).await.unwrap_or(Err(Error::Hung(method)));
            tracing::trace!("{} us {method} {detail}", started.elapsed().as_micros());
            answer
        }
    }

    /// Sends a command whose answer does not matter.
    pub fn send(&self, session: &str, method: &'static str, params: Value) {
        drop(self.start(session, method, params));
    }

    /// Fails the commands of a session that is gone. The browser never answers them.
    pub fn abandon(&self, session: &str, error: impl Fn(&'static str) -> Error) {
        for (_, call) in self.calls.lock().waiting.extract_if(|_, call| call.session == session) {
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
        let mut bytes = br#"{"method":"New.event","new":1,"params":"\ud83d \ud83d\ude00 \\ud83d \ude00"}"#.to_vec();
        assert_eq!(decode(&mut bytes).unwrap().params, "\u{fffd} \u{1f600} \\ud83d \u{fffd}");
    }
}
