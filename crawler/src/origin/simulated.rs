//! A simulated network between a crawler and a recording, for measuring throughput.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use leanwarc_archive::Blob;
use parking_lot::Mutex;
use tokio::time::Instant;

/// One line that all requests share. Each waits for the latency, and then its body takes its turn.
pub struct SimulatedNetwork {
    latency: Duration,
    bytes_a_second: Option<u64>,
    sizes: Arc<HashMap<Blob, u64>>,
    state: Mutex<State>,
}

struct State {
    free_at: Instant,
    requests: u64,
    bytes: u64,
}

impl SimulatedNetwork {
    /// `sizes` has the bytes that a body takes on the way, if that is not its length.
    pub fn new(
        latency: Duration,
        bytes_a_second: Option<u64>,
        sizes: Arc<HashMap<Blob, u64>>,
    ) -> Self {
        Self {
            latency,
            bytes_a_second,
            sizes,
            state: Mutex::new(State {
                free_at: Instant::now(),
                requests: 0,
                bytes: 0,
            }),
        }
    }

    /// How many requests it has carried, answered or not, and the bytes of their bodies.
    pub fn traffic(&self) -> (u64, u64) {
        let state = self.state.lock();
        (state.requests, state.bytes)
    }

    pub(crate) async fn carry(&self, body: Option<Blob>) {
        let bytes = body.map_or(0, |body| self.sizes.get(&body).copied().unwrap_or(body.len));
        let answered = Instant::now() + self.latency;
        let arrived = {
            let mut state = self.state.lock();
            state.requests += 1;
            state.bytes += bytes;
            match self.bytes_a_second.filter(|rate| bytes > 0 && *rate > 0) {
                Some(rate) => {
                    state.free_at = state.free_at.max(answered)
                        + Duration::from_secs_f64(bytes as f64 / rate as f64);
                    state.free_at
                }
                None => answered,
            }
        };
        tokio::time::sleep_until(arrived).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn bodies_share_the_line_and_requests_wait_side_by_side() {
        let body = Blob::of(&[0; 4000]);
        let small = Blob::of(&[1; 4000]);
        let wire = SimulatedNetwork::new(
            Duration::from_secs(3600),
            Some(1),
            Arc::new([(small, 1000)].into()),
        );
        let started = Instant::now();
        for body in [Some(body), None, Some(small)] {
            assert!(futures_util::FutureExt::now_or_never(wire.carry(body)).is_none());
        }
        assert_eq!(wire.traffic(), (3, 5000));
        assert_eq!(
            (wire.state.lock().free_at - started).as_secs() / 100,
            (3600 + 5000) / 100
        );
    }
}
