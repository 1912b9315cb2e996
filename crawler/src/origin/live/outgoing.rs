//! A request on its way to the web.

use url::Url;

use crate::discover::site::site_of;

/// What a request is to its page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Urgency {
    Page,
    /// A part from the page's own site.
    Own,
    Foreign,
}

impl Urgency {
    pub fn of(url: &Url, page: &Url, is_document: bool) -> Self {
        match is_document {
            true => Self::Page,
            false if site_of(url) == site_of(page) => Self::Own,
            false => Self::Foreign,
        }
    }
}

/// The rest of a request, as the browser made it or would.
#[derive(Clone, Copy)]
pub(crate) struct Outgoing<'a> {
    pub headers: &'a [(String, String)],
    pub body: &'a [u8],
    /// The page that it is sent for.
    pub page: &'a Url,
    /// The documents of the frames that it comes from, the innermost first and without the top one.
    pub frames: &'a [Url],
    pub urgency: Urgency,
    /// For a link, the headers with the cookies of the page that has it, if that has any for it.
    pub as_linked: Option<&'a [(String, String)]>,
}
