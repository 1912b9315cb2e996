//! Visits pages in a browser whose every request goes to an [`Origin`]: an archive, or the live web
//! through our own client. All visits of a run share one [`CrawlContext`], and each adds what it
//! sees to an [`Observation`].
//!
//! | Function | Visit |
//! |---|---|
//! | [`look`] | Loads a page, to see what it shows |
//! | [`preview`] | Loads and scrolls a page, to learn what it needs and shows |
//! | [`portray`] | Loads and scrolls a page, for its picture and its text |
//! | [`explore`] | Uses a page until nothing new runs, within a [`Budget`] |
//! | [`explore_features`] | Uses some of its elements |
//! | [`read`] | Uses a page at random, in a way that a second visit can repeat |
//!
//! A crawl takes its pages from a [`Frontier`], and gets with a [`Fetcher`] what no browser asks
//! for.
//!
//! Each folder uses only those before it: `discover`, `manifest`, `secrets`, `origin`, `context`, `fetch`, `intercept`,
//! `session`, `explore` and `visits`.
//!
//! ```
//! use leanwarc_archive::{Head, Record, Records, Store};
//! use leanwarc_browser::{Browser, Executable};
//! use leanwarc_crawler::{VisitOptions, ObservationSink, Origin, Page, Recording, CrawlContext, look};
//! use leanwarc_determinism::ClientProfile;
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let dir = tempfile::tempdir()?;
//! let store = Store::create(dir.path())?;
//! let page = Page { url: "https://a.example/".parse()?, date: "2024-04-01T12:00:00Z".parse()? };
//! let head = Head::status(200).with("Content-Type", "text/html");
//! let body = store.put(b"<p><script>document.write(6 * 7)</script>")?;
//! let mut records = Records::new(&store);
//! records.add(&Record::response(page.url.as_str(), page.date, head, body))?;
//!
//! let mut browser = Browser::launch(&Executable::find(None)?, false).await?;
//! let origin = Origin::archive(Recording::new(&records)?, store);
//! let context = CrawlContext::new(origin, ClientProfile::for_browser(browser.product()));
//! let view = look(&mut browser, &context, &page, VisitOptions::default(), &ObservationSink::default()).await?;
//! assert_eq!(view.lines, ["42"]);
//! # Ok(()) }
//! ```

mod context;
mod discover;
mod error;
mod explore;
mod fetch;
mod intercept;
mod manifest;
mod origin;
mod secrets;
mod session;
mod visits;

pub use context::actions::{Acted, ActionResult, ConsentAnswer, ConsentOutcome, PageActions};
pub use context::block_policy::BlockPolicy;
pub use context::observation::{Feature, Observation, ObservationSink, ScriptUse, Stop, Use};
pub use context::options::{NetworkAccess, VisitOptions};
pub use context::shared::CrawlContext;
pub use context::streams::{StoredStream, StreamCut, TrimmedManifest};
pub use discover::acting::url_acts;
pub use discover::frontier::{Entry, Frontier, PageLinks};
pub use discover::html::named_in_html;
pub use discover::reference::{Reference, Role};
pub use discover::scope::{Extent, Scope};
pub use discover::seed::parse_seed;
pub use discover::seed_list::SeedList;
pub use discover::site::domain_of;
pub use discover::sitemap::sitemap_urls;
pub use error::{ClientError, FetchError, VisitError};
pub use explore::budget::{Budget, Effort};
pub use explore::exploring::{explore, explore_features};
pub use explore::outcome::{Explored, Thoroughness};
pub use explore::plan::{StepFigures, plan_figures};
pub use fetch::fetcher::{Fetched, Fetcher};
pub use fetch::link_source::LinkSource;
pub use fetch::parts::Parts;
pub use fetch::robots::Robots;
pub use fetch::sitemaps::read_sitemaps;
pub use fetch::streams::store_streams;
pub use intercept::reply::{MAX_SHOWN, is_page, is_readable};
pub use intercept::saved_storage::has_saved_storage;
pub use manifest::kind::is_manifest;
pub use origin::live::cookies::Cookie;
pub use origin::live::credentials::Credentials;
pub use origin::live::disk_space::{DiskSpaceGuard, free_space};
pub use origin::live::download::{download, server_name};
pub use origin::live::network::Network;

pub use origin::live::storage_state::StorageState;
pub use origin::recording::Recording;
pub use origin::request::{Page, RecordId};
pub use origin::simulated::SimulatedNetwork;
pub use origin::source::Origin;
pub use secrets::judging::is_secret;
pub use secrets::registry::Secrets;
pub use session::answers::{FrameView, View};
pub use visits::portrait::portray;
pub use visits::preview::{Preview, PreviewOptions, look, preview};
pub use visits::reader::{Itinerary, Reading, read};
pub use visits::validation::{invalid_behavior, invalid_selector};
