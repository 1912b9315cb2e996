//! What makes a page take the same path at capture and at replay: a fixed client, pinned time and
//! randomness, and a way to find the recording of a URL that differs a little. No I/O happens here.
//!
//! ```
//! use leanwarc_determinism::{Closeness, Fit, Kind, Matcher, Request};
//!
//! let get = |url| Request { url, method: "GET", posted: "", referrer: None, kind: Kind::Other, time: 0 };
//! let recorded = "http://example.org/list?page=2&_=1712000000000".parse()?;
//! let asked = "https://example.org/list?_=1799000000000&page=2".parse()?;
//! let mut matcher = Matcher::default();
//! matcher.insert(&get(&recorded), "the body's digest", "the record");
//! let found = matcher.best(&get(&asked), Closeness::Near, |_| Some(Fit::Plain));
//! assert_eq!(found, Some((Closeness::Canonical, &"the record")));
//! # Ok::<(), url::ParseError>(())
//! ```

mod choosing;
mod likeness;
mod markers;
mod markup;
mod matching;
mod pins;
mod profile;
mod scanning;
mod serving;

pub use choosing::{Fit, Kind, MAX_CANDIDATES, MAX_TURN_GAP, Matcher, Request};
pub use likeness::near_form;
pub use markers::{
    MARKERS_URL, host_and_path, is_of_markers, marker_of, markers_script, with_marker,
    without_markers,
};
pub use markup::{DROP_INTEGRITY, Markup};
pub use matching::{Closeness, canonical, file_form};
pub use pins::{PINS_TAG, PINS_URL, epoch_header, pins_script, worker_pins};
pub use profile::ClientProfile;
pub use scanning::{BYTEWISE, scan_html, srcset_candidates};
pub use serving::{Callback, is_same_variant, is_withheld, open_to_all, parse_range};
