//! Finds the pages of an archive.

use std::collections::HashSet;
use std::io::{self, Read};

use jiff::Timestamp;
use leanwarc_archive::{ListedPage, MediaKind, Record, Store, request_of};
use leanwarc_crawler::{Origin, Page, RecordId, Use, is_readable};
use url::Url;

use crate::pages::PageRun;

/// The pages to visit, and the other pages of the input. With nothing `asked`, all that we can read are visited.
pub(crate) fn find_pages(
    origin: &Origin,
    listed: &[ListedPage],
    asked: &[Url],
) -> io::Result<(Vec<PageRun>, Vec<PageRun>)> {
    let records = origin.recording.records();
    let at = |url: Url, id: RecordId| {
        let page = Page { url, date: records.get(id.0).date().unwrap_or_default() };
        PageRun::at(page, Some(id))
    };
    let mut found = Vec::new();
    for entry in listed {
        let Ok(url) = Url::parse(&entry.url) else { continue };
        let page = Page { url, date: entry.date.unwrap_or_default() };
        found.extend(
            origin
                .recording
                .lookup(&page.url, &page)
                .map(|id| PageRun { title: entry.title.clone(), ..at(page.url, id) }),
        );
    }
    let known: HashSet<_> = found.iter().filter_map(|run| run.document).collect();
    let listed_urls: HashSet<_> = listed.iter().map(|page| page.url.as_str()).collect();
    let mut unreadable = Vec::new();
    for (index, (record, request)) in records.iter().zip(request_of(records.iter())).enumerate() {
        let guess = || record.url().map(|url| PageRun { is_guess: true, ..at(url, RecordId(index)) });
        if is_unreadable_page(&record, &listed_urls) {
            unreadable.extend(guess());
        } else if !known.contains(&RecordId(index))
            && looks_like_page(&record, request.map(|index| records.get(index)).as_ref(), &origin.store)?
        {
            found.extend(guess());
        }
    }
    let mut distinct = HashSet::new();
    found.retain(|run| distinct.insert((run.page.url.clone(), run.page.date.as_second())));
    if asked.is_empty() {
        return Ok((found, unreadable));
    }

    let mut chosen = Vec::new();
    for url in asked.iter().filter(|url| distinct.insert(((*url).clone(), i64::MIN))) {
        let ids = origin.recording.lookup_all(url);
        // Parameters may be in another order, or the scheme another, but the fragment is the user's.
        chosen.extend(ids.iter().map(|&id| at(url.clone(), id)));
        if ids.is_empty() {
            chosen.push(PageRun::new(Page { url: url.clone(), date: Timestamp::default() }));
        }
    }
    found.retain(|other| chosen.iter().all(|run| run.document != other.document));
    found.extend(unreadable);
    Ok((chosen, found))
}

/// Whether `record` may be a page that a replay tool can show and we cannot, such as a revisit of another crawl.
fn is_unreadable_page(record: &Record, listed_urls: &HashSet<&str>) -> bool {
    let may_be_page = match &record.http {
        Some(_) if record.status() != Some(304) => {
            record.status() == Some(200) && record.media_kind() == MediaKind::Html
        }
        _ => {
            let file = record.url().and_then(|url| Some(url.path().rsplit('/').next()?.to_ascii_lowercase()));
            let is_page_name = |file: String| {
                !file.contains('.') || [".htm", ".php", ".asp", ".jsp"].iter().any(|end| file.contains(end))
            };
            record.uri().is_some_and(|uri| listed_urls.contains(uri)) || file.is_some_and(is_page_name)
        }
    };
    (record.is("response") || record.is("revisit")) && !is_readable(record) && may_be_page
}

fn looks_like_page(record: &Record, request: Option<&Record>, store: &Store) -> io::Result<bool> {
    let asked = |name| request.and_then(|request| request.header(name));
    let is_navigation = match asked("sec-fetch-dest") {
        Some(destination) => Some(destination == "document"),
        None if asked("x-requested-with").is_some() => Some(false),
        None => asked("accept").filter(|types| types.starts_with("text/html")).map(|_| true),
    };
    let has_page_status = match record.status() {
        Some(200 | 203) => true,
        // Most error pages answer a request for a missing image.
        Some(400..) => is_navigation == Some(true),
        _ => record.is("resource"),
    };
    let is_get = request.and_then(|request| request.http.as_ref()).is_none_or(|http| http.method() == "GET");
    let is_answer = record.is("response") || record.is("resource");
    if !(is_answer
        && is_get
        && has_page_status
        && is_navigation != Some(false)
        && record.media_kind() == MediaKind::Html)
    {
        return Ok(false);
    }
    // Servers also call JSON, JSONP and scraps of markup `text/html`.
    let mut start = Vec::new();
    store.open(record.payload)?.take(8192).read_to_end(&mut start)?;
    start.retain(|&byte| byte != 0 && byte.is_ascii());
    let start = String::from_utf8_lossy(start.trim_ascii_start()).to_ascii_lowercase();
    let tags = ["<!doctype", "<html", "<head", "<body", "<title", "<script", "<frameset", "<meta"];
    Ok(is_navigation == Some(true) || (start.starts_with('<') && tags.iter().any(|tag| start.contains(tag))))
}

/// Takes out the guesses that proved to be parts of other pages, or where one of them redirects to.
pub(crate) fn remove_parts(guesses: &mut Vec<PageRun>, pages: &[&PageRun], origin: &Origin) {
    let content = |id: RecordId| {
        let record = origin.recording.get(id);
        (record.uri().map(String::from), record.payload)
    };
    let mut frames = HashSet::new();
    for run in pages.iter().copied().chain(guesses.iter()) {
        let served = run.with_trials(&origin.store).flat_map(|observation| observation.served);
        let framed = served.filter(|(_, purpose)| *purpose == Use::Frame).map(|(id, _)| content(id));
        frames.extend(framed.filter(|frame| run.document.map(content).as_ref() != Some(frame)));
    }
    let shown: HashSet<_> = pages.iter().filter_map(|run| run.document).collect();
    guesses.retain(|run| !run.document.is_some_and(|id| shown.contains(&id) || frames.contains(&content(id))));
}
