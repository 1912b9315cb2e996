//! Makes a page's scripts and data arrive one at a time, in a chosen order. A replay tool delivers
//! them in any order, and code that loses a race takes another path than code that wins it.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use tokio::sync::oneshot;

use crate::context::options::Order;

/// How many turns with nothing to let through come before what is last.
const LAST_DELAY: u32 = 10;

/// A document reaches the browser in one piece. So an empty script at its end stands in for a slow
/// server: the parser waits for it, and the page's other scripts find the document still loading.
pub(crate) const END_URL: &str = "https://leanwarc.invalid/end-of-document.js";

#[derive(Default)]
struct Queue {
    order: Order,
    /// Dropping a sender ends the wait.
    code: BTreeMap<usize, oneshot::Sender<()>>,
    last: Vec<oneshot::Sender<()>>,
    idle_turns: u32,
}

/// Holds responses back until it is turned.
pub(crate) struct ResponseGate(Mutex<Queue>);

impl ResponseGate {
    pub fn new(order: Order) -> Self {
        Self(Mutex::new(Queue {
            order,
            ..Queue::default()
        }))
    }

    /// Waits for the turn of the script or the data whose request has this number.
    pub async fn pass(&self, number: usize) {
        self.wait(|queue, turn| {
            drop((queue.order != Order::Any).then(|| queue.code.insert(number, turn)))
        })
        .await;
    }

    /// Waits for the turn of something that comes last in `order`.
    pub async fn pass_last(&self, order: Order) {
        self.wait(|queue, turn| queue.last.extend((queue.order == order).then_some(turn)))
            .await;
    }

    async fn wait(&self, line_up: impl FnOnce(&mut Queue, oneshot::Sender<()>)) {
        let (turn, wait) = oneshot::channel();
        line_up(&mut self.0.lock(), turn);
        let _ = wait.await;
    }

    /// Lets one script or one piece of data through, or what is last if none has come for a while.
    pub fn turn(&self) {
        let mut queue = self.0.lock();
        let passed = if queue.order == Order::FirstToLast {
            queue.code.pop_first()
        } else {
            queue.code.pop_last()
        };
        queue.idle_turns = if passed.is_some() {
            0
        } else {
            queue.idle_turns + 1
        };
        if queue.idle_turns >= LAST_DELAY {
            queue.last.clear();
        }
    }

    /// How many responses are waiting.
    pub fn held(&self) -> usize {
        let queue = self.0.lock();
        queue.code.len() + queue.last.len()
    }

    /// Lets all through, from now on.
    pub fn open(&self) {
        *self.0.lock() = Queue::default();
    }
}
