//! Keeps the tab on its page, and tells the visit what has become of that page's document.

use std::io;

use leanwarc_browser::Destination;
use parking_lot::Mutex;

use crate::error::VisitError;
use crate::intercept::exchange::Exchange;
use crate::intercept::layer::{Layer, Verdict};
use crate::intercept::reply::Reply;
use crate::origin::request::RecordId;

#[derive(Default)]
pub(crate) struct Navigation(Mutex<State>);

#[derive(Default)]
struct State {
    /// Set while the tab's own document is expected. At other times the tab may not navigate.
    is_expected: bool,
    /// Set while the origin is asked for that document.
    is_fetching: bool,
    document: Option<Result<RecordId, VisitError>>,
}

impl Navigation {
    /// Lets the tab ask for its document.
    pub fn expect(&self) {
        self.0.lock().is_expected = true;
    }

    pub fn is_fetching(&self) -> bool {
        self.0.lock().is_fetching
    }

    pub fn arrive(&self, document: Result<RecordId, VisitError>) {
        *self.0.lock() = State {
            document: Some(document),
            ..State::default()
        };
    }

    /// The page's document, or why the tab got none.
    pub fn take_document(&self) -> Option<Result<RecordId, VisitError>> {
        self.0.lock().document.take()
    }
}

impl Layer for Navigation {
    fn on_request(&self, exchange: &Exchange) -> io::Result<Option<Verdict>> {
        let recording = &exchange.context.origin.recording;
        let mut state = self.0.lock();
        Ok(match exchange.request.destination {
            Some(Destination::Page) if state.is_expected => {
                state.is_fetching = true;
                None
            }
            // A frame's next document may call the page's functions.
            Some(Destination::Onward)
                if recording.find(&exchange.url, exchange.page)?.is_some() =>
            {
                None
            }
            Some(Destination::Page | Destination::Onward | Destination::Away) => {
                Some(Verdict::Reply(Reply::stay()))
            }
            Some(Destination::Frame) | None => None,
        })
    }
}
