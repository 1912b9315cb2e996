//! What packing has made of each kind of body.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::http::media::MediaKind;
use crate::pack::{jpeg, png};

/// The kinds of bytes that are packed apart from each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum BodyKind {
    /// JavaScript.
    Script,
    /// HTML, CSS, JSON, SVG and any other text.
    Text,
    /// A JPEG picture.
    Jpeg,
    /// A PNG picture.
    Png,
    /// Any other body.
    Other,
    /// The heads of records, and the steps that make their files.
    Headers,
    /// The catalogues, the index and the parity.
    Index,
}

impl BodyKind {
    /// That of a body which was served as `media`, and has this `start`.
    pub(crate) fn of(media: MediaKind, start: &[u8]) -> Self {
        // Random bytes have one of these within a few dozen.
        let is_binary = start.iter().any(|byte| matches!(byte, 0..=8 | 14..=26));
        match media {
            _ if start.starts_with(jpeg::SIGNATURE) => Self::Jpeg,
            _ if start.starts_with(png::SIGNATURE) => Self::Png,
            _ if is_binary => Self::Other,
            MediaKind::Script => Self::Script,
            _ => Self::Text,
        }
    }
}

/// The bytes of one kind.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct KindSizes {
    /// In the inputs, as they are compressed there.
    pub input: u64,
    /// The same without the bodies that the store or an earlier record has.
    pub deduplicated: u64,
    /// What the store has grown by.
    pub stored: u64,
}

/// The bytes of each kind.
#[derive(Clone, Debug, Default, Serialize)]
pub struct PackSizes(pub BTreeMap<BodyKind, KindSizes>);

impl PackSizes {
    pub(crate) fn of(&mut self, kind: BodyKind) -> &mut KindSizes {
        self.0.entry(kind).or_default()
    }

    /// The bytes of all kinds together.
    pub fn total(&self) -> KindSizes {
        self.0
            .values()
            .fold(KindSizes::default(), |sum, more| KindSizes {
                input: sum.input + more.input,
                deduplicated: sum.deduplicated + more.deduplicated,
                stored: sum.stored + more.stored,
            })
    }
}
