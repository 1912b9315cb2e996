//! Makes a page's scripts and data arrive one at a time, in a chosen order. A replay tool delivers
//! them in any order, and code that loses a race takes another path than code that wins it. No order
//! can be enforced in other people's tools, so exploring tries them.

use std::collections::BTreeMap;
use std::io;

use leanwarc_browser::Request;
use leanwarc_determinism::{Markup, PINS_URL};
use parking_lot::Mutex;
use tokio::sync::oneshot;

use crate::context::observation::Use;
use crate::context::options::Order;
use crate::intercept::exchange::{Answer, Exchange, purpose};
use crate::intercept::layer::{Layer, Verdict};
use crate::intercept::reply::Reply;

/// How many turns with nothing to let through come before what is last.
const LAST_DELAY: u32 = 10;

/// A document reaches the browser in one piece. So an empty script at its end stands in for a slow
/// server: the parser waits for it, and the page's other scripts find the document still loading.
const END_URL: &str = "https://leanwarc.invalid/end-of-document.js";

#[derive(Default)]
struct Queue {
    order: Order,
    /// Dropping a sender ends the wait.
    code: BTreeMap<usize, oneshot::Sender<()>>,
    last: Vec<oneshot::Sender<()>>,
    idle_turns: u32,
}

/// Holds responses back until it is turned.
pub(crate) struct Delay {
    pub order: Order,
    queue: Mutex<Queue>,
}

impl Delay {
    pub fn new(order: Order) -> Self {
        let queue = Mutex::new(Queue {
            order,
            ..Queue::default()
        });
        Self { order, queue }
    }

    /// Puts the response to the request with this `number` in line. The receiver fails when its
    /// turn has come, which for most is at once.
    pub fn line_up(&self, request: &Request, number: usize) -> oneshot::Receiver<()> {
        let (turn, wait) = oneshot::channel();
        let mut queue = self.queue.lock();
        match (queue.order, request.url.as_str(), purpose(request)) {
            (Order::FirstToLast, END_URL, _) => queue.last.push(turn),
            (Order::Any, ..) | (_, END_URL, _) | (_, PINS_URL, (Use::Script | Use::Data, _)) => {}
            (.., (Use::Script | Use::Data, _)) => drop(queue.code.insert(number, turn)),
            (Order::LastToFirst, _, (_, "image" | "font")) => queue.last.push(turn),
            _ => {}
        }
        wait
    }

    /// Lets one script or one piece of data through, or what is last if none has come for a while.
    pub fn turn(&self) {
        let mut queue = self.queue.lock();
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
        let queue = self.queue.lock();
        queue.code.len() + queue.last.len()
    }

    /// Lets all through, from now on.
    pub fn open(&self) {
        *self.queue.lock() = Queue::default();
    }
}

impl Layer for Delay {
    fn on_request(&self, exchange: &Exchange) -> io::Result<Option<Verdict>> {
        let is_end = exchange.request.url == END_URL;
        Ok(is_end.then(|| {
            Verdict::Reply(Reply {
                status: 200,
                headers: Vec::new(),
                body: Vec::new(),
            })
        }))
    }

    fn on_document(&self, _: &Exchange, answer: &Answer, _: &Markup, html: &mut Vec<u8>) {
        if self.order == Order::FirstToLast && !answer.record.content_type().contains("xhtml") {
            html.extend(format!("<script src={END_URL}></script>").bytes());
        }
    }
}

#[cfg(test)]
mod tests {
    use oneshot::error::TryRecvError::Closed;

    use super::*;

    #[test]
    fn each_response_passes_at_the_turn_that_the_order_gives_it() {
        let requests = [
            ("Script", "a"),
            ("XHR", "b"),
            ("Image", "c"),
            ("Script", END_URL),
            ("Script", PINS_URL),
        ];
        for (order, expect) in [
            (Order::Any, [0, 0, 0, 0, 0]),
            (Order::FirstToLast, [1, 2, 0, 12, 0]),
            (Order::LastToFirst, [2, 1, 12, 0, 0]),
        ] {
            let delay = Delay::new(order);
            let mut waits = Vec::new();
            for (number, (kind, url)) in requests.into_iter().enumerate() {
                let request = Request {
                    resource_type: kind.into(),
                    url: url.into(),
                    ..Request::default()
                };
                waits.push((delay.line_up(&request, number), 0));
            }
            for _ in 0..20 {
                for (wait, turns) in &mut waits {
                    *turns += u32::from(wait.try_recv() != Err(Closed));
                }
                delay.turn();
            }
            let turns = Vec::from_iter(waits.iter().map(|(_, turns)| *turns));
            assert_eq!(turns, expect, "{order:?}");
        }
    }
}
