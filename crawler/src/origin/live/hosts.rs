//! Politeness: how many requests each host gets at once, how fast, and when it is left alone.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, sleep_until};
use url::Url;

use crate::discover::site::site_of;
use crate::origin::live::cache::http_date;

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_GUESSED_PAUSE: Duration = Duration::from_secs(30);
const LONGEST_STATED_PAUSE: Duration = Duration::from_secs(86_400);

struct Pace {
    delay: Duration,
    last_page: Option<Instant>,
    paused_until: Instant,
    /// How many times in a row it has said that it is overloaded.
    strikes: u32,
    /// Whether a request has failed all its tries, and none has succeeded since.
    is_down: bool,
}

pub(crate) struct Host {
    slots: Arc<Semaphore>,
    pace: Mutex<Pace>,
}

impl Host {
    /// Waits for a request's turn. If the host wants to be left alone for longer than `patience`,
    /// the error is for how long.
    pub async fn admit(
        &self,
        is_page: bool,
        patience: Duration,
    ) -> Result<Option<OwnedSemaphorePermit>, Duration> {
        let give_up = Instant::now() + patience;
        loop {
            let slot = Arc::clone(&self.slots).acquire_owned().await.ok();
            let turn = {
                let mut pace = self.pace.lock();
                let now = Instant::now();
                if pace.paused_until > give_up.max(now) {
                    return Err(pace.paused_until - now);
                }
                let next_page = if is_page {
                    pace.last_page.map(|last| last + pace.delay)
                } else {
                    None
                };
                let turn = pace.paused_until.max(next_page.unwrap_or(now));
                if turn <= now {
                    pace.last_page = if is_page { Some(now) } else { pace.last_page };
                    return Ok(slot);
                }
                turn
            };
            drop(slot);
            sleep_until(turn).await;
        }
    }

    /// Leaves the host alone for as long as its `Retry-After` says, or else for longer each time.
    pub fn back_off(&self, retry_after: Option<&str>) {
        let stated = retry_after.and_then(|text| {
            let until = || {
                Some(
                    http_date(text)?
                        .duration_since(Timestamp::now())
                        .try_into()
                        .unwrap_or_default(),
                )
            };
            text.parse().ok().map(Duration::from_secs).or_else(until)
        });
        let mut pace = self.pace.lock();
        let now = Instant::now();
        let guessed = (FIRST_PAUSE * (1 << pace.strikes.min(8))).min(LONGEST_GUESSED_PAUSE);
        // Requests that were under way together are one strike.
        pace.strikes += u32::from(pace.paused_until <= now);
        pace.paused_until = pace
            .paused_until
            .max(now + stated.unwrap_or(guessed).min(LONGEST_STATED_PAUSE));
    }

    pub fn recover(&self) {
        let mut pace = self.pace.lock();
        (pace.strikes, pace.is_down) = (0, false);
    }

    pub fn give_up(&self) {
        self.pace.lock().is_down = true;
    }

    pub fn is_down(&self) -> bool {
        self.pace.lock().is_down
    }

    pub fn slow_to(&self, delay: Duration) {
        let mut pace = self.pace.lock();
        pace.delay = pace.delay.max(delay);
    }
}

pub(crate) struct Hosts {
    concurrency: usize,
    delay: Duration,
    known: Mutex<HashMap<String, Arc<Host>>>,
}

impl Hosts {
    pub fn new(concurrency: usize, delay: Duration) -> Self {
        Self {
            concurrency: concurrency.clamp(1, Semaphore::MAX_PERMITS),
            delay,
            known: Mutex::default(),
        }
    }

    pub fn of(&self, url: &Url) -> Arc<Host> {
        let new = || {
            let pace = Pace {
                delay: self.delay,
                last_page: None,
                paused_until: Instant::now(),
                strikes: 0,
                is_down: false,
            };
            Arc::new(Host {
                slots: Arc::new(Semaphore::new(self.concurrency)),
                pace: Mutex::new(pace),
            })
        };
        Arc::clone(self.known.lock().entry(site_of(url)).or_insert_with(new))
    }
}
