//! The client against a loopback server, with a mock resolver and a mock disk.
#![allow(clippy::unwrap_used)]

use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::Duration;

use leanwarc_archive::Store;
use leanwarc_crawler::{CrawlContext, DiskSpaceGuard, Fetcher, Network, Origin, Page};
use leanwarc_determinism::ClientProfile;

const LEN: u64 = 4 << 20;

/// Gives its port. `on_request` runs before each answer.
fn serve(on_request: impl Fn() + Send + 'static) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let _ = stream.read(&mut [0; 4096]);
            on_request();
            let _ = write!(
                stream,
                "HTTP/1.1 200 OK\r\nContent-Length: {LEN}\r\n\r\n{}",
                "x".repeat(LEN as usize)
            );
        }
    });
    port
}

/// The length of the body, or why there is none.
async fn fetch(url: String, network: Network, is_trusted: bool) -> Result<u64, String> {
    let (home, profile) = (tempfile::tempdir().unwrap(), ClientProfile::for_browser(""));
    let context = CrawlContext::new(
        Origin::live(&profile, network, Store::create(home.path()).unwrap()).unwrap(),
        profile,
    );
    let fetcher = Fetcher::new(
        &context,
        Page {
            url: url.parse().unwrap(),
            date: jiff::Timestamp::now(),
        },
    );
    let arrived = fetcher
        .file(is_trusted)
        .await
        .map_err(|stop| format!("{stop:?}"))?;
    Ok(context
        .origin
        .recording
        .record(arrived.id)
        .unwrap()
        .payload
        .len)
}

#[tokio::test]
async fn a_name_that_turns_private_after_its_check_gets_nowhere() {
    static REQUESTS: AtomicU64 = AtomicU64::new(0);
    let url = format!(
        "http://turning.localhost:{}/",
        serve(|| _ = REQUESTS.fetch_add(1, SeqCst))
    );
    // Only the check sees the first answer; a connection asks again.
    let turning = |first: &'static str| {
        let asked = AtomicU64::new(0);
        let resolver = move |_: &str| {
            Some(vec![
                if asked.fetch_add(1, SeqCst) == 0 {
                    first
                } else {
                    "127.0.0.1"
                }
                .parse()
                .unwrap(),
            ])
        };
        Network {
            resolver: Arc::new(resolver),
            ..Network::default()
        }
    };
    assert!(
        fetch(url.clone(), turning("203.0.113.5"), false)
            .await
            .unwrap_err()
            .contains("has changed")
    );
    assert!(
        fetch(url.clone(), turning("127.0.0.1"), false)
            .await
            .unwrap_err()
            .contains("private address")
    );
    assert_eq!(REQUESTS.load(SeqCst), 0);
    assert_eq!(fetch(url, turning("127.0.0.1"), true).await, Ok(LEN));
}

#[tokio::test]
async fn very_low_space_stops_a_download_until_there_is_room() {
    static FREE: AtomicU64 = AtomicU64::new(1000);
    static REQUESTS: AtomicU64 = AtomicU64::new(0);
    let port = serve(|| {
        if REQUESTS.fetch_add(1, SeqCst) == 0 {
            FREE.store(100, SeqCst);
        }
    });
    let room = DiskSpaceGuard::new(1000, || FREE.load(SeqCst));
    let fetching = tokio::spawn(fetch(
        format!("http://127.0.0.1:{port}/"),
        Network {
            room: room.clone(),
            ..Network::default()
        },
        true,
    ));
    while room.shortage().is_none() {
        assert!(!fetching.is_finished());
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    assert_eq!(room.shortage(), Some((100, 1000 + LEN)));
    FREE.store(1000 + LEN, SeqCst);
    assert_eq!(
        (fetching.await.unwrap(), REQUESTS.load(SeqCst)),
        (Ok(LEN), 2)
    );
}
