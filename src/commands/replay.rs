//! The `replay` command.

use std::sync::Arc;

use anyhow::anyhow;
use leanwarc_archive::{Store, read_unpruned};
use leanwarc_browser::{Executable, Window};
use leanwarc_determinism::Closeness;
use leanwarc_pipeline::{Progress, Reading, Thumbnails};
use leanwarc_replay::{
    Authority, CertificateError, Library, Replay, Server, Settings, Thumbnailer,
};

use crate::flags::replay::{MatchFlag, ReplayFlags};
use crate::ui::terminal::{Terminal, say};

const USUAL_PORT: u16 = 8080;

fn authority(terminal: &Terminal) -> Result<Authority, CertificateError> {
    let Some(path) = dirs::data_dir().map(|dir| dir.join("leanwarc/replay-ca.key")) else {
        return Authority::temporary();
    };
    Authority::kept_in(&path).or_else(|fault| {
        terminal.warn(&format!(
            "{fault}. The certificate will last for this run only"
        ));
        Authority::temporary()
    })
}

pub async fn execute(
    flags: ReplayFlags,
    reading: Reading,
    terminal: &Terminal,
) -> anyhow::Result<()> {
    let windowed = flags
        .open
        .then(|| Executable::find_windowed(flags.browser.as_deref()))
        .transpose()?;
    let scratch = leanwarc_pipeline::scratch_folder(&std::env::temp_dir())?;
    let library = Library::open(
        &flags.archive,
        reading.limit(Store::create(scratch.path())?),
    )?;
    library
        .damage()
        .iter()
        .take(10)
        .for_each(|damage| terminal.warn(&damage.to_string()));
    let matching = match flags.matching {
        MatchFlag::Exact => Closeness::Exact,
        MatchFlag::Canonical => Closeness::Canonical,
        MatchFlag::Near => Closeness::Near,
    };
    let substitutes = flags
        .remainder
        .map(|path| read_unpruned(&path, library.store(), library.stager()))
        .transpose()?
        .unwrap_or_default();
    let (count, is_store) = (library.pages().len(), library.packs().is_some());
    let replay = Arc::new(Replay::new(
        library,
        Settings {
            matching,
            no_pins: flags.no_pins,
            substitutes,
        },
    ));

    let thumbnailer = Executable::find(flags.browser.as_deref())
        .inspect_err(|error| terminal.warn(&format!("there will be no thumbnails: {error}")))
        .map(|executable| {
            Box::new(Thumbnails::new(Arc::clone(&replay), executable)) as Box<dyn Thumbnailer>
        });
    let is_free = |port: &u16| std::net::TcpListener::bind(("127.0.0.1", *port)).is_ok();
    let port = flags.port.or(Some(USUAL_PORT).filter(is_free)).unwrap_or(0);
    let authority = authority(terminal)?;
    let key_digest = authority.key_digest();
    let server = Server::bind(port, replay, authority, thumbnailer.ok()).await;
    let server = server.map_err(|fault| {
        anyhow!("cannot listen on port {port}: {fault}. Choose another with --port")
    })?;

    let address = server.address();
    let list = format!("http://{}/", server.address());
    say(format!(
        "Pages      {count}, listed at {list}\nProxy      {address}, for HTTP and HTTPS; its certificate is {list}ca.pem"
    ));
    say(format!(
        "Chromium   --proxy-server={address} --proxy-bypass-list='<-loopback>' --ignore-certificate-errors-spki-list={key_digest}"
    ));
    if is_store {
        say(format!("pywb       archive_paths: {list}warcs/"));
    }
    say("Ctrl-C stops it.");
    let Some(executable) = windowed else {
        match server.run().await {}
    };
    let window = Window::open(&executable, address, &key_digest, &list)?;
    tokio::select! {
        never = server.run() => match never {},
        closed = window.closed() => Ok(closed?),
    }
}
