//! Takes pictures of archived pages when the list asks for them, so that no archive has to store
//! any. Stored ones would cost more bytes than pruning saves on a small page.

use std::collections::HashMap;
use std::io::Read;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use leanwarc_archive::ListedPage;
use leanwarc_browser::{Browser, Destination, Error, Executable, PausedRequest, TabOptions};
use leanwarc_replay::{ClientRequest, Replay, Thumbnailer};
use parking_lot::Mutex;

const WIDTH: u32 = 400;
const LOAD_LIMIT: Duration = Duration::from_secs(8);
const QUIET: Duration = Duration::from_millis(400);
const PAGE_LIMIT: Duration = Duration::from_secs(30);
const MAX_SHOWN: u64 = 16 << 20;

type Key = (String, Option<Timestamp>);

/// Draws pages one at a time, in a browser that starts with the first.
pub struct Thumbnails {
    replay: Arc<Replay>,
    executable: Executable,
    browser: tokio::sync::Mutex<Option<Browser>>,
    made: Mutex<HashMap<Key, Option<Vec<u8>>>>,
}

impl Thumbnails {
    /// Draws the pages of `replay` with `executable`.
    pub fn new(replay: Arc<Replay>, executable: Executable) -> Self {
        Self {
            replay,
            executable,
            browser: Default::default(),
            made: Mutex::default(),
        }
    }

    /// The browser is handed back only if it has come through.
    async fn draw(
        &self,
        browser: Option<Browser>,
        page: &ListedPage,
    ) -> Result<(Browser, Vec<u8>), Error> {
        let mut browser = match browser {
            Some(browser) => browser,
            None => Browser::launch(&self.executable, true).await?,
        };
        let replay = Arc::clone(&self.replay);
        let time = page.date.unwrap_or_else(Timestamp::now);
        let has_arrived = AtomicBool::new(false);
        let on_request = move |request: PausedRequest| {
            let is_leaving = request.destination == Some(Destination::Page)
                && request.redirected_from.is_none()
                && has_arrived.swap(true, Ordering::Relaxed);
            if is_leaving {
                return request.respond(204, &[], b"");
            }
            let replay = Arc::clone(&replay);
            tokio::task::spawn_blocking(move || serve(&replay, request, time));
        };
        let user_agent =
            leanwarc_determinism::ClientProfile::for_browser(browser.product()).user_agent;
        let tab = browser
            .open(
                TabOptions {
                    user_agent,
                    ..TabOptions::default()
                },
                on_request,
            )
            .await?;
        tab.navigate(&page.url).await?;
        tab.loaded(LOAD_LIMIT).await;
        // Many pages draw themselves only after a few more rounds of requests.
        for _ in 0..5 {
            tokio::time::sleep(QUIET).await;
            if !tab.requests_done(QUIET).await {
                break;
            }
        }
        let picture = tab.thumbnail(WIDTH).await?;
        browser.close_tab().await?;
        Ok((browser, picture))
    }
}

fn serve(replay: &Replay, request: PausedRequest, time: Timestamp) {
    let Ok(url) = request.url.parse() else {
        return request.fail();
    };
    let asked = ClientRequest {
        url,
        method: request.method.clone(),
        headers: request.headers.clone(),
        body: request.body.clone(),
    };
    let mut reply = replay.answer(&asked, Some(time));
    let mut body = Vec::new();
    if reply.len <= MAX_SHOWN && reply.read_to_end(&mut body).is_ok() {
        request.respond(reply.status, &reply.head.fields, &body);
    } else {
        request.fail();
    }
}

impl Thumbnailer for Thumbnails {
    fn picture<'a>(&'a self, page: &'a ListedPage) -> BoxFuture<'a, Option<Vec<u8>>> {
        Box::pin(async move {
            let key = (page.url.clone(), page.date);
            if let Some(made) = self.made.lock().get(&key) {
                return made.clone();
            }
            let mut browser = self.browser.lock().await;
            let drawn = tokio::time::timeout(PAGE_LIMIT, self.draw(browser.take(), page)).await;
            let drawn = drawn.unwrap_or(Err(Error::Hung("Page.captureScreenshot")));
            let picture;
            (*browser, picture) = drawn
                .inspect_err(|error| tracing::debug!("no thumbnail of {}: {error}", page.url))
                .ok()
                .unzip();
            self.made.lock().insert(key, picture.clone());
            picture
        })
    }
}
