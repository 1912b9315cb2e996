//! Visits pages in a browser whose every request goes to an [`Origin`]: an archive, or the live web
//! through our own client. All visits of a run share one [`Setting`], and each adds what it sees
//! to an [`Observation`].
//!
//! | Function | Visit |
//! |---|---|
//! | [`preview`] | Loads and scrolls a page, to learn what it needs and shows |
//! | [`explore`] | Uses a page until nothing new runs |
//! | [`read`] | Uses a page at random, in a way that a second visit can repeat |

mod error;
mod explore;
mod gesture;
mod html;
mod leads;
mod live;
mod observation;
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
pub use html::Markup;
pub use live::download;
pub use observation::{Notebook, Observation, ScriptUse, Use};
pub use origin::Origin;
pub use probe::View;
pub use reading::{Itinerary, Preview, Reading, preview, read};
pub use recording::{RecordId, Recording};
pub use screen::Screen;
pub use setting::{Conditions, Failure, Page, Reach, Setting};
