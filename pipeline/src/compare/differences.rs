//! The one comparison of two states of a page.

use std::collections::HashSet;
use std::fmt;

use url::Url;

use crate::compare::state::{Moment, PageState, place};

/// One way in which a page is worse than it was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Difference {
    /// It calls a removed function, at this place.
    RemovedCall(String),
    Error(String),
    FailedRequest(Url),
    LostText(String),
    AddedText(String),
    TextOrder,
    Layout,
    /// The frame at this place has lost all its images.
    LostImages(String),
}

impl Difference {
    pub fn is_of_text(&self) -> bool {
        matches!(
            self,
            Self::LostText(_) | Self::AddedText(_) | Self::TextOrder
        )
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::RemovedCall(place) => write!(f, "it calls a removed function{place}"),
            Self::Error(error) => write!(f, "it throws {error}"),
            Self::FailedRequest(url) => write!(f, "its request for {url} fails"),
            Self::LostText(line) => write!(f, "it lacks the text {}", quoted(line)),
            Self::AddedText(line) => write!(f, "it adds the text {}", quoted(line)),
            Self::TextOrder => write!(f, "its text is in another order"),
            Self::Layout => write!(f, "its layout differs"),
            Self::LostImages(place) => write!(f, "it lacks the images of {place}"),
        }
    }
}

/// The start of a line, for a message.
pub(crate) fn quoted(line: &str) -> String {
    format!("{:?}", format!("{line:.80}"))
}

fn in_moment(before: &Moment, after: &Moment) -> Vec<Difference> {
    let lacking = |from: &Moment, within: &Moment, kind: fn(String) -> Difference| {
        let shown: HashSet<_> = within.lines.iter().collect();
        let lines = from.lines.iter().filter(|line| !shown.contains(line));
        Vec::from_iter(lines.cloned().map(kind))
    };
    let mut found = lacking(before, after, Difference::LostText);
    if before.is_complete && before.lines != after.lines {
        found.extend(lacking(after, before, Difference::AddedText));
        found.extend(found.is_empty().then_some(Difference::TextOrder));
    }
    if before.layout.is_some() && before.layout != after.layout {
        found.push(Difference::Layout);
    }
    found
}

/// All that `before` does not account for in `after`, the gravest kinds first.
pub(crate) fn differences(before: &PageState, after: &PageState) -> Vec<Difference> {
    let mut found = Vec::from_iter(after.removed_call.clone().map(Difference::RemovedCall));
    let errors = after.errors.difference(&before.errors);
    found.extend(errors.cloned().map(Difference::Error));
    let known: HashSet<_> = before.failed.iter().map(place).collect();
    let failed = after
        .failed
        .iter()
        .filter(|url| !known.contains(place(url)));
    found.extend(failed.cloned().map(Difference::FailedRequest));
    for (before, after) in before.moments.iter().zip(&after.moments) {
        found.extend(in_moment(before, after));
    }
    let unpictured = before.pictured.difference(&after.pictured);
    found.extend(unpictured.cloned().map(Difference::LostImages));
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each word is a line of text, unless it starts with `!` for an error, `/` for a failed request,
    /// `#` for the layout, `*` for a frame with images or `@` for a removed function.
    fn state(words: &str) -> PageState {
        let mut state = PageState::default();
        let mut moment = Moment {
            is_complete: true,
            layout: Some(0),
            ..Moment::default()
        };
        for word in words.split(' ') {
            match word.split_at(1) {
                ("!", error) => state.errors.extend([error.into()]),
                ("/", _) => state.failed.extend(format!("http://a{word}").parse()),
                ("#", hash) => moment.layout = hash.parse().ok(),
                ("*", place) => state.pictured.extend([place.into()]),
                ("@", _) => state.removed_call = Some(word.into()),
                _ => moment.lines.push(word.into()),
            }
        }
        state.moments.push(moment);
        state
    }

    #[test]
    fn only_what_all_earlier_visits_agree_on_has_to_hold() {
        for (visits, after, expect) in [
            ("a b|a b", "a b", ""),
            ("a b|a b", "a", r#"it lacks the text "b""#),
            ("a b|a b", "a b c", r#"it adds the text "c""#),
            ("a b|a b", "b a", "its text is in another order"),
            ("a 1|a 2", "a 3 #7", ""),
            ("a 1|a 2", "3", r#"it lacks the text "a""#),
            ("a #1|a #1", "a #2", "its layout differs"),
            ("a #1|a #2", "a #3", ""),
            ("a|a !x", "a !x !y", "it throws y"),
            ("a !x /p", "a", ""),
            (
                "a /p?t=1",
                "a /p?t=2 /q",
                "its request for http://a/q fails",
            ),
            ("a *top *ad|a *top", "a", "it lacks the images of top"),
            ("a", "a !x @f", "it calls a removed function@f; it throws x"),
        ] {
            let mut visits = visits.split('|').map(state);
            let mut before = visits.next().unwrap();
            visits.for_each(|repeat| before.allow_for(repeat));
            let found = differences(&before, &state(after));
            let told = Vec::from_iter(found.iter().map(ToString::to_string));
            assert_eq!(told.join("; "), expect, "{after}");
        }
    }
}
