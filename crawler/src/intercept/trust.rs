//! Which frames of a live page may have private addresses fetched.

/// A page at a private address may ask for others, but the public frames in it may not.
#[derive(Default)]
pub(crate) struct Trust {
    /// The ID of the top frame, if its document has a private address.
    private_top: Option<String>,
    /// A frame makes frames and workers that we cannot tell from the page's own.
    has_public_frame: bool,
}

impl Trust {
    pub fn note_document(&mut self, frame: &str, is_top: bool, is_private: bool) {
        if is_top {
            *self = Self {
                private_top: is_private.then(|| frame.into()),
                has_public_frame: false,
            };
        }
        self.has_public_frame |= !is_private;
    }

    /// `None` is the top frame.
    pub fn covers(&self, frame: Option<&str>) -> bool {
        self.private_top
            .as_deref()
            .is_some_and(|top| !self.has_public_frame || frame.is_none_or(|frame| frame == top))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_public_frame_leaves_only_a_private_top_trusted() {
        for (documents, expect) in [
            (&[("top", false), ("inner", true)][..], [false, false]),
            (&[("top", true), ("inner", true)], [true, true]),
            (&[("top", true), ("other", false)], [true, false]),
            (
                &[("top", true), ("other", false), ("top", true)],
                [true, true],
            ),
        ] {
            let mut trust = Trust::default();
            for &(frame, is_private) in documents {
                trust.note_document(frame, frame == "top", is_private);
            }
            let covered = ["top", "inner"].map(|frame| trust.covers(Some(frame)));
            assert_eq!(covered, expect, "{documents:?}");
        }
    }
}
