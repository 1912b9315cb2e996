//! Takes the screenshot and the text of a page.

use std::sync::Arc;

use leanwarc_browser::Browser;

use crate::context::observation::ObservationSink;
use crate::context::options::VisitOptions;
use crate::context::shared::CrawlContext;
use crate::error::VisitError;
use crate::origin::request::Page;
use crate::session::visit::Visit;

/// A page as a reader finds it.
#[derive(Clone, Debug)]
pub struct Portrait {
    /// All of it as a PNG.
    pub picture: Option<Vec<u8>>,
    /// The text of all its frames.
    pub text: String,
}

/// Loads and scrolls a page, and takes its text. For `with_picture`, the browser has to be one that
/// draws.
pub async fn portray(
    browser: &mut Browser,
    context: &Arc<CrawlContext>,
    page: &Page,
    options: VisitOptions,
    with_picture: bool,
    sink: &ObservationSink,
) -> Result<Portrait, VisitError> {
    let mut visit = Visit::open(browser, context, page, options, None, sink).await?;
    // Scrolling can leave sticky text a part of a pixel off, so two pictures only compare if both
    // pages were scrolled.
    visit.always_scrolls = with_picture;
    let (document, _) = visit.load().await?;
    visit.answer_consent(document).await?;
    visit.unfold().await?;
    visit.calm().await?;
    let texts = visit.probe().texts().await?.into_iter();
    let text = texts
        .filter(|text| !text.trim().is_empty())
        .map(|text| text + "\n")
        .collect();
    let picture = if with_picture {
        Some(visit.tab.screenshot().await?)
    } else {
        None
    };
    visit.finish().await?;
    Ok(Portrait { picture, text })
}
