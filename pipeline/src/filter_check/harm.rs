//! What a page loses by the filters, worked out from loads with more and with less of it blocked.

use std::collections::BTreeSet;

use leanwarc_crawler::{FrameView, Observation, View};

use crate::compare::differences::{Difference, differences, quoted};
use crate::compare::state::{Moment, PageState};

/// Less than this is a label, such as "Advertisement" or "Share".
const MIN_LOST_CHARACTERS: usize = 20;

/// One load of a page.
#[derive(Default)]
pub(crate) struct Load {
    /// The text of all frames, and the images of the top one.
    pub view: View,
    /// The frames that may hold content: the top one first, and no ad.
    pub frames: Vec<Frame>,
    /// Whether the page is covered, hidden or locked for good.
    pub is_stuck: bool,
    /// Its errors before any event was made up.
    pub load_errors: BTreeSet<String>,
    pub seen: Observation,
}

/// What one frame shows.
#[derive(Default)]
pub(crate) struct Frame {
    /// Its URL without the query, which finds it again in another load.
    pub place: String,
    /// The text that is part of it, and does not float over it or belong to a notice about cookies.
    pub content: Vec<String>,
    pub has_text: bool,
    pub has_images: bool,
    /// Whether one of its script elements was blocked.
    pub lacks_script: bool,
}

impl Frame {
    pub fn of(frame: FrameView, seen: &Observation) -> Self {
        let is_blocked =
            |url: &String| url.parse().is_ok_and(|url| seen.blocked.contains_key(&url));
        // Removing such notices is what filters are for.
        let is_notice = |line: &String| frame.notices.contains(line) || is_cookie_notice(line);
        Self {
            place: frame
                .url
                .split(['?', '#'])
                .next()
                .unwrap_or_default()
                .into(),
            content: frame
                .view
                .content
                .iter()
                .filter(|line| !is_notice(line))
                .cloned()
                .collect(),
            has_text: !frame.view.lines.is_empty(),
            has_images: frame.view.images > 0,
            lacks_script: frame.scripts.iter().any(is_blocked),
        }
    }
}

/// Whether a line speaks of the cookies that a site sets, and not of those that are baked. The
/// words are model-labelled.
fn is_cookie_notice(line: &str) -> bool {
    const WORDS: [&str; 12] = [
        "accept",
        "brows",
        "consent",
        "gebruik",
        "polic",
        "preferences",
        "privacy",
        "settings",
        "site",
        "use",
        "utili",
        "verwend",
    ];
    let line = line.to_lowercase();
    let mut words = line.split(|c: char| !c.is_alphabetic());
    line.contains("cookie") && words.any(|word| WORDS.iter().any(|start| word.starts_with(start)))
}

impl Load {
    /// A made-up event may have a target that no real one has, and no script would have given that
    /// these methods.
    fn is_our_doing(&self, error: &str) -> bool {
        let lacks = |method: &&str| error.ends_with(&format!(".{method} is not a function"));
        !self.load_errors.contains(error)
            && [
                "closest",
                "matches",
                "getAttribute",
                "hasAttribute",
                "getBoundingClientRect",
            ]
            .iter()
            .any(lacks)
    }

    /// Whether made-up events have brought out errors that a missing script may have caused.
    pub fn has_errors_of_events(&self) -> bool {
        let mut errors = self.seen.errors.difference(&self.load_errors);
        errors.any(|error| !self.is_our_doing(error))
    }

    fn frames_at<'a>(&'a self, place: &'a str) -> impl Iterator<Item = &'a Frame> {
        self.frames.iter().filter(move |frame| frame.place == place)
    }

    /// Its state, with the text of all its frames.
    fn state(&self) -> PageState {
        state_of(self, self.view.lines.iter(), self.frames.iter())
    }
}

/// The errors of `load`, with these `lines` and the images of these `frames`.
fn state_of<'a>(
    load: &Load,
    lines: impl Iterator<Item = &'a String>,
    frames: impl Iterator<Item = &'a Frame>,
) -> PageState {
    // One image is most often an ad, so only a frame that loses all of them counts.
    let pictured = frames.filter(|frame| frame.has_images);
    PageState {
        errors: load.seen.errors.clone(),
        moments: vec![Moment::showing(lines.cloned())],
        pictured: pictured.map(|frame| frame.place.clone()).collect(),
        ..PageState::default()
    }
}

/// What a page suffers from the filters.
#[derive(Clone, Default)]
pub(crate) struct Harm {
    /// Its new errors, and the text and the images that it has lost.
    pub found: Vec<Difference>,
    /// The places of the frames that show nothing at all.
    blank: BTreeSet<String>,
    pub is_stuck: bool,
}

fn lost_line(found: &Difference) -> Option<&str> {
    match found {
        Difference::LostText(line) => Some(line),
        _ => None,
    }
}

impl Harm {
    /// What `filtered` has lost against `whole`. A frame that only a blocked script adds is that
    /// script's own.
    pub fn between(filtered: &Load, whole: &Load) -> Self {
        let shared = || {
            whole
                .frames
                .iter()
                .filter(|frame| filtered.frames_at(&frame.place).next().is_some())
        };
        let content = state_of(whole, shared().flat_map(|frame| &frame.content), shared());
        let mut found = differences(&content, &filtered.state());
        let lost: usize = found.iter().filter_map(lost_line).map(str::len).sum();
        found.retain(|found| match found {
            Difference::Error(error) => !filtered.is_our_doing(error),
            Difference::LostText(_) => lost >= MIN_LOST_CHARACTERS,
            _ => true,
        });
        let is_blank = filtered.view.lines.is_empty() && !whole.view.lines.is_empty();
        Self {
            found,
            blank: filtered
                .frames
                .iter()
                .take(usize::from(is_blank))
                .map(|top| top.place.clone())
                .collect(),
            is_stuck: false,
        }
    }

    /// The same without errors, for a load that has had no made-up events.
    pub fn of_content(filtered: &Load, opened: &Load) -> Self {
        let mut harm = Self::between(filtered, opened);
        harm.found
            .retain(|found| !matches!(found, Difference::Error(_)));
        harm
    }

    /// All the text that `filtered` lacks, however short, and in overlays and further frames too.
    pub fn of_any_text(filtered: &Load, whole: &Load) -> Self {
        let mut found = differences(&whole.state(), &filtered.state());
        found.retain(|found| lost_line(found).is_some());
        Self {
            found,
            ..Self::default()
        }
    }

    /// The signs of a missing script. Made-up events cause errors of their own, but none about a
    /// name that is not defined.
    pub fn suspected(filtered: &Load) -> Self {
        let lacks = |error: &&String| {
            let lacks_member = error.starts_with("TypeError")
                && (error.contains("undefined") || error.contains("not a function"));
            error.starts_with("ReferenceError")
                || (lacks_member && filtered.load_errors.contains(*error))
        };
        let blank = filtered.frames.iter().enumerate().filter(|(at, frame)| {
            let has_no_text = if *at == 0 {
                filtered.view.lines.is_empty()
            } else {
                frame.lacks_script && !frame.has_text
            };
            has_no_text && !frame.has_images
        });
        Self {
            found: filtered
                .seen
                .errors
                .iter()
                .filter(lacks)
                .cloned()
                .map(Difference::Error)
                .collect(),
            blank: blank.map(|(_, frame)| frame.place.clone()).collect(),
            ..Self::default()
        }
    }

    /// What is left of this harm in `load`.
    pub fn left_in(&self, load: &Load) -> Self {
        let state = load.state();
        let is_left = |found: &&Difference| match found {
            Difference::Error(error) => state.errors.contains(error),
            Difference::LostText(line) => !load.view.lines.contains(line),
            Difference::LostImages(place) => !state.pictured.contains(place),
            _ => false,
        };
        let is_blank = |place: &&String| {
            let is_top = load.frames.first().is_some_and(|top| top.place == **place);
            let has_text = if is_top {
                !load.view.lines.is_empty()
            } else {
                load.frames_at(place).any(|frame| frame.has_text)
            };
            !has_text && !state.pictured.contains(*place)
        };
        Self {
            found: self.found.iter().filter(is_left).cloned().collect(),
            blank: self.blank.iter().filter(is_blank).cloned().collect(),
            is_stuck: self.is_stuck && load.is_stuck,
        }
    }

    pub fn size(&self) -> usize {
        self.found.len() + self.blank.len() + usize::from(self.is_stuck)
    }

    /// Says what is in this harm and not in `rest`.
    pub fn describe(&self, rest: &Self) -> String {
        let cured = || {
            self.found
                .iter()
                .filter(|found| !rest.found.contains(found))
        };
        let line = cured().filter_map(lost_line).max_by_key(|line| line.len());
        match (cured().next(), line) {
            _ if self.is_stuck && !rest.is_stuck => {
                "without it the page stays covered, hidden or locked".into()
            }
            (Some(Difference::Error(error)), _) => format!("without it the page throws {error}"),
            (_, Some(line)) => format!("without it the page lacks the text {}", quoted(line)),
            _ => "without it the page lacks its content".into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each frame is its place and its lines.
    fn load(frames: &[(&str, &[&str])]) -> Load {
        let text = |lines: &[&str]| lines.iter().map(ToString::to_string).collect::<Vec<_>>();
        let frame = |(place, lines): &(&str, &[&str])| Frame {
            place: place.to_string(),
            content: text(lines)
                .into_iter()
                .filter(|line| !is_cookie_notice(line))
                .collect(),
            has_text: !lines.is_empty(),
            ..Frame::default()
        };
        let view = View {
            lines: frames.iter().flat_map(|(_, lines)| text(lines)).collect(),
            ..View::default()
        };
        Load {
            view,
            frames: frames.iter().map(frame).collect(),
            ..Load::default()
        }
    }

    #[test]
    fn lost_text_counts_unless_it_is_a_notice_or_in_a_frame_of_the_blocked_script() {
        let notice = "We use cookies to improve our site";
        let recipe = "Bake each cookie for ten minutes";
        let filtered = load(&[("top", &["Title"]), ("chart", &[])]);
        for (whole, expect) in [
            (load(&[("top", &["Title", notice])]), &[][..]),
            (load(&[("top", &["Title", notice, recipe])]), &[recipe]),
            (
                load(&[
                    ("top", &["Title"]),
                    ("chart", &["Rainfall by month, in millimetres"]),
                ]),
                &["Rainfall by month, in millimetres"],
            ),
            (
                load(&[
                    ("top", &["Title"]),
                    ("ad", &["Buy two and get the third for free"]),
                ]),
                &[],
            ),
        ] {
            let found = Harm::between(&filtered, &whole).found;
            assert_eq!(Vec::from_iter(found.iter().filter_map(lost_line)), expect);
        }
    }
}
