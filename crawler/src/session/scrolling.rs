//! Scrolls a page, so that what waits for that loads and runs. See `scrolling.js`.

use leanwarc_browser::Error;

use crate::context::observation::Stop;
use crate::session::visit::Visit;

const MAX_SCREENS: usize = 40;
/// For a page that is long but does not grow without end.
const MAX_STEPS: usize = 500;

impl Visit {
    /// A long page takes a hundred frames to scroll, which is most of its visit.
    async fn heeds_scrolling(&self) -> Result<bool, Error> {
        let has_frames = self.tab.frames().len() > 1;
        Ok(self.always_scrolls || has_frames || self.probe().heeds_scrolling().await?)
    }

    /// Scrolls to the end, a window at a time, and back.
    pub async fn scroll(&self) -> Result<(), Error> {
        self.skim(MAX_SCREENS).await
    }

    /// Scrolls down by so many `screens`, from there to the end at once, and back.
    pub async fn skim(&self, screens: usize) -> Result<(), Error> {
        if !self.heeds_scrolling().await? {
            return Ok(());
        }
        for screen in 1..=screens {
            if !self.probe().scroll_on().await? {
                break;
            }
            if screen == screens {
                self.probe().scroll_to_end().await?;
            }
            self.settle(300).await?;
        }
        self.probe().scroll_top_back().await?;
        self.settle(500).await.map(drop)
    }

    /// Scrolls through all frames and the panes in them, and back, noting what they name on the
    /// way.
    pub async fn scroll_through(&self) -> Result<(), Error> {
        self.server.access.lock().is_scrolling = true;
        let outcome = self.scroll_all().await;
        self.server.access.lock().is_scrolling = false;
        outcome
    }

    async fn scroll_all(&self) -> Result<(), Error> {
        let mut growths = 0;
        self.gather().await?;
        if !self.heeds_scrolling().await? {
            return Ok(());
        }
        for count in 1.. {
            let steps = self.probe().scroll_through().await?;
            growths += usize::from(steps.iter().any(|step| step.grew));
            if !steps.iter().any(|step| step.moved) {
                break;
            }
            if growths > MAX_SCREENS || count > MAX_STEPS {
                self.sink.note_stop(Stop::Scrolling);
                break;
            }
            // A long list may hold only the rows that are in view.
            if self.settle(300).await? {
                self.gather().await?;
            }
        }
        self.probe().scroll_all_back().await?;
        self.settle(500).await?;
        self.gather().await
    }
}
