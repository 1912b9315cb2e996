//! Visits pages in a browser whose every request goes to an [`Origin`]: an archive, or the live web
//! through our own client. All visits of a run share one [`Setting`], and each adds what it sees
//! to an [`Observation`].
//!
//! | Function | Visit |
//! |---|---|
//! | [`look`] | Loads a page, to see what it shows |
//! | [`preview`] | Loads and scrolls a page, to learn what it needs and shows |
//! | [`explore`] | Uses a page until nothing new runs |
//! | [`read`] | Uses a page at random, in a way that a second visit can repeat |

mod error;
mod explore;
mod gesture;
mod leads;
mod live;
mod observation;
mod ordering;
mod origin;
mod probe;
mod reading;
mod recording;
mod screen;
mod serve;
mod setting;
mod visit;
mod wander;

pub use error::VisitError;
pub use explore::{Explored, Strategy, explore};
pub use gesture::Step;
pub use leanwarc_determinism::Markup;
pub use live::{download, server_name};
pub use observation::{Notebook, Observation, ScriptUse, Use};
pub use ordering::Order;
pub use origin::Origin;
pub use probe::View;
pub use reading::{Itinerary, Preview, Reading, look, preview, read};
pub use recording::{RecordId, Recording};
pub use screen::Screen;
pub use setting::{Conditions, Failure, Page, Reach, Setting};
