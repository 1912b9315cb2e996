//! Asks the browser whether it can read CSS selectors.

use std::time::Duration;

use leanwarc_browser::{Browser, Error, TabOptions};

use crate::error::VisitError;

/// The first of `selectors` that the browser cannot read, and that would therefore protect nothing.
pub async fn invalid_selector(
    browser: &mut Browser,
    selectors: &[String],
) -> Result<Option<String>, VisitError> {
    let tab = browser
        .open(TabOptions::default(), |request| request.fail())
        .await?;
    tab.navigate("about:blank").await?;
    tab.loaded(Duration::from_secs(20)).await;
    let frame = tab
        .frames()
        .into_iter()
        .next()
        .ok_or(Error::Hung("Page.navigate"))?;
    let is_bad =
        "(selector) => { try { document.querySelector(selector); } catch { return true; } }";
    let bad = tab
        .evaluate(
            &frame,
            &format!("{}.find({is_bad})", serde_json::json!(selectors)),
        )
        .await?;
    Ok(bad.as_str().map(Into::into))
}
