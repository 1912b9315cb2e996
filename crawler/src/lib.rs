//! Visits pages in a browser whose every request goes to an [`Origin`]: an archive, or the live web
//! through our own client. All visits of a run share one [`Setting`], and each adds what it sees
//! to an [`Observation`].
//!
//! | Function | Visit |
//! |---|---|
//! | [`look`] | Loads a page, to see what it shows |
//! | [`preview`] | Loads and scrolls a page, to learn what it needs and shows |
//! | [`inspect`] | The same, and tells whether filters have left it covered |
//! | [`portray`] | Loads and scrolls a page, for its picture and its text |
//! | [`explore`] | Uses a page until nothing new runs |
//! | [`explore_features`] | Uses some of its elements |
//! | [`read`] | Uses a page at random, in a way that a second visit can repeat |
//!
//! A crawl takes its pages from a [`Frontier`], and gets with a [`Fetcher`] what no browser asks for.
//!
//! ```
//! use leanwarc_archive::{Head, Record, Records, Store};
//! use leanwarc_browser::{Browser, Executable};
//! use leanwarc_crawler::{Conditions, Notebook, Origin, Page, Recording, Setting, look};
//! use leanwarc_determinism::ClientProfile;
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let dir = tempfile::tempdir()?;
//! let store = Store::create(dir.path())?;
//! let page = Page { url: "https://a.example/".parse()?, date: "2024-04-01T12:00:00Z".parse()? };
//! let head = Head::status(200).with("Content-Type", "text/html");
//! let body = store.put(b"<p><script>document.write(6 * 7)</script>")?;
//! let mut records = Records::new(&store);
//! records.push(&Record::response(page.url.as_str(), page.date, head, body));
//!
//! let mut browser = Browser::launch(&Executable::find(None)?).await?;
//! let origin = Origin::archive(Recording::new(&records)?, store);
//! let setting = Setting::new(origin, ClientProfile::for_browser(browser.product()));
//! let view = look(&mut browser, &setting, &page, Conditions::default(), &Notebook::default()).await?;
//! assert_eq!(view.lines, ["42"]);
//! # Ok(()) }
//! ```

mod aiming;
mod error;
mod explore;
mod features;
mod fetcher;
mod gesture;
mod layout;
mod leads;
mod links;
mod net;
mod observation;
mod ordering;
mod origin;
mod preferences;
mod probe;
mod reading;
mod recording;
mod references;
mod restrictions;
mod saved_storage;
mod screen;
mod serve;
mod setting;
mod sheets;
mod showing;
mod trust;
mod visit;
mod wander;
mod wire;

pub use error::VisitError;
pub use explore::{Explored, Portion, Strategy, Thoroughness, explore, explore_features};
pub use features::Feature;
pub use fetcher::{Arrived, Fetcher, LinkSource, Parts, Stop};
pub use gesture::Step;
pub use layout::Layout;
pub use leanwarc_determinism::Markup;
pub use links::{Entry, Extent, Frontier, Onward, Robots, Scope, SeedList, parse_seed, read_sitemaps, sitemap_urls};
pub use net::{
    Cookie, Credentials, Network, Resolver, Room, cookies_set_by, download, free_space, is_secret, server_name,
};
pub use observation::{Notebook, Observation, ScriptUse, Use};
pub use ordering::Order;
pub use origin::Origin;
pub use probe::{FrameView, View};
pub use reading::{Inspection, Itinerary, Portrait, Preview, Reading, Scrutiny, inspect, look, portray, preview, read};
pub use recording::{RecordId, Recording};
pub use references::{Reference, Role, named_in_html};
pub use restrictions::invalid_selector;
pub use saved_storage::has_saved_storage;
pub use screen::Screen;
pub use setting::{Conditions, Failure, Page, Reach, Setting};
pub use showing::{MAX_SHOWN, is_page, is_readable};
pub use wire::Wire;
