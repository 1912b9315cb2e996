//! The command `demo`: serves the sample site in `site/` on loopback, and archives it.

use std::convert::Infallible;
use std::io;
use std::net::Ipv4Addr;
use std::path::PathBuf;

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use leanwarc_pipeline::{Reading, Source};
use tokio::net::TcpListener;
use url::Url;

use crate::commands::archive::archive;
use crate::commands::evaluate::measure;
use crate::flags::crawl::CrawlFlags;
use crate::flags::evaluate::MeasureFlags;
use crate::flags::run::{BrowserFlags, RunFlags};
use crate::ui::exit::Exit;
use crate::ui::terminal::Terminal;

const HTML: &str = "text/html; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

/// A tool that the site's authors call from the console, and no reader does. Our own page scripts
/// stand in for its code.
const INSPECTOR: &str = concat!(
    "window.inspectPage = function () {\n",
    include_str!("../../crawler/page/watch.js"),
    include_str!("../../crawler/page/clock.js"),
    include_str!("../../crawler/page/handlers.js"),
    include_str!("../../crawler/page/targets.js"),
    include_str!("../../crawler/page/fire.js"),
    include_str!("../../crawler/page/snapshot.js"),
    "};\n"
);

const FILES: [(&str, &str, &str); 9] = [
    ("/", HTML, include_str!("../site/index.html")),
    ("/log.html", HTML, include_str!("../site/log.html")),
    ("/style.css", "text/css", include_str!("../site/style.css")),
    (
        "/birds.json",
        "application/json",
        include_str!("../site/birds.json"),
    ),
    ("/widgets.js", SCRIPT, include_str!("../site/widgets.js")),
    ("/formats.js", SCRIPT, include_str!("../site/formats.js")),
    ("/inspector.js", SCRIPT, INSPECTOR),
    ("/app.js", SCRIPT, include_str!("../site/app.js")),
    ("/matomo.js", SCRIPT, include_str!("../site/tracker.js")),
];

pub async fn execute(
    output: Option<PathBuf>,
    eval: bool,
    browser: BrowserFlags,
    reading: Reading,
    terminal: Terminal,
) -> anyhow::Result<Exit> {
    let mut flags = RunFlags {
        browser,
        ..RunFlags::default()
    };
    flags.folder.output = output.unwrap_or_else(fresh_folder);
    let mut config = flags.config(reading, false, &terminal)?;
    let (crawl, _) = CrawlFlags::plain(serve().await?).crawl(&config.folder.path, &terminal)?;
    let source = Source::Live(crawl.into());
    if !eval {
        return archive(&source, &config, terminal).await;
    }
    config.folder.command = vec!["demo".into(), "--eval".into()];
    measure(&source, config, &MeasureFlags::plain(), None, terminal).await
}

/// Starts the server, which runs until the program ends, and gives the site's pages.
async fn serve() -> io::Result<Vec<Url>> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let address = listener.local_addr()?;
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(
                http1::Builder::new().serve_connection(TokioIo::new(stream), service_fn(answer)),
            );
        }
    });
    let pages = FILES.iter().filter(|(_, kind, _)| *kind == HTML);
    pages
        .map(|(path, ..)| Url::parse(&format!("http://{address}{path}")).map_err(io::Error::other))
        .collect()
}

async fn answer(request: Request<Incoming>) -> Result<Response<Full<Bytes>>, Infallible> {
    let mut response = Response::default();
    match FILES
        .iter()
        .find(|(path, ..)| *path == request.uri().path())
    {
        Some((_, kind, body)) => {
            response
                .headers_mut()
                .insert(CONTENT_TYPE, HeaderValue::from_static(kind));
            *response.body_mut() = Full::from(*body);
        }
        None => *response.status_mut() = StatusCode::NOT_FOUND,
    }
    Ok(response)
}

/// `leanwarc-demo`, with a number if that is taken.
fn fresh_folder() -> PathBuf {
    let numbered = (2..).map(|number| format!("leanwarc-demo-{number}"));
    std::iter::once("leanwarc-demo".into())
        .chain(numbered)
        .map(PathBuf::from)
        .find(|path| !path.exists())
        .unwrap_or_default()
}
