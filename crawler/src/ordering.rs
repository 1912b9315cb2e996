//! Makes a page's scripts and data arrive one at a time, in a chosen order. A replay tool delivers them
//! in any order, and code that loses a race takes another path than code that wins it.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use tokio::sync::oneshot;

/// In which order responses arrive. The two strict orders between them turn every pair around.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// As they are ready.
    #[default]
    Any,
    /// As they were asked for, each when the one before it has run.
    FirstToLast,
    /// Of those that are waiting, the one that was asked for last.
    LastToFirst,
}

/// Holds responses back until it is turned.
pub(crate) struct Turnstile(Mutex<(Order, BTreeMap<usize, oneshot::Sender<()>>)>);

impl Turnstile {
    pub fn new(order: Order) -> Self {
        Self(Mutex::new((order, BTreeMap::new())))
    }

    /// Waits for the turn of the request with this number.
    pub async fn pass(&self, number: usize) {
        let (turn, wait) = oneshot::channel();
        match &mut *self.0.lock() {
            (Order::Any, _) => return,
            (_, waiting) => waiting.insert(number, turn),
        };
        let _ = wait.await;
    }

    /// Lets one response through.
    pub fn turn(&self) {
        let (order, waiting) = &mut *self.0.lock();
        if *order == Order::FirstToLast {
            waiting.pop_first()
        } else {
            waiting.pop_last()
        };
    }

    /// Lets all through, from now on.
    pub fn open(&self) {
        *self.0.lock() = (Order::Any, BTreeMap::new());
    }
}
