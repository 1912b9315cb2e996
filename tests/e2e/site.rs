//! A fixture server that notes every request.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use leanwarc_archive::Head;

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    /// With its query.
    pub path: String,
    pub head: Head,
    pub body: Vec<u8>,
    pub connection: usize,
    pub time: Instant,
}

pub struct Site {
    base: String,
    log: Arc<Mutex<Vec<Request>>>,
    stopped: Arc<AtomicBool>,
}

/// A fixture file, with `PADDING` made long.
pub fn fixture(path: &str) -> String {
    try_fixture(path).unwrap()
}

fn try_fixture(path: &str) -> Option<String> {
    let file = PathBuf::from(env!("CARGO_MANIFEST_DIR"))
        .join("tests/sites")
        .join(path);
    Some(
        std::fs::read_to_string(file)
            .ok()?
            .replace("PADDING", &"padding ".repeat(400)),
    )
}

/// Answers a request under `/modules/` with that file of the packages that `make test` installs.
pub fn from_npm(request: &Request) -> Option<Vec<u8>> {
    let name = request.path.strip_prefix("/modules/")?;
    let file = format!("{}/node_modules/{name}", env!("CARGO_MANIFEST_DIR"));
    Some(typed(name, std::fs::read(file).unwrap()))
}

pub fn content_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("js") => "text/javascript",
        Some("svg") => "image/svg+xml",
        Some("json") => "application/json",
        Some("css") => "text/css",
        Some("png") => "image/png",
        Some("pdf") => "application/pdf",
        Some("txt" | "xml" | "gz" | "vtt" | "webm" | "woff2") => "application/octet-stream",
        _ => "text/html",
    }
}

/// `headers` are whole lines.
pub fn response(status: u16, headers: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let head = format!(
        "HTTP/1.1 {status} Fixture\r\n{headers}Content-Length: {}\r\n\r\n",
        body.as_ref().len()
    );
    [head.as_bytes(), body.as_ref()].concat()
}

pub fn typed(path: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    response(
        200,
        &format!("Content-Type: {}\r\n", content_type(path)),
        body,
    )
}

impl Site {
    pub fn serve(folder: &'static str) -> Self {
        Self::with_routes(folder, |_| None)
    }

    /// `routes` may answer a request with raw bytes before the folder does.
    pub fn with_routes(
        folder: &'static str,
        routes: impl Fn(&Request) -> Option<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        Self::with_streams(folder, move |request, out| {
            let reply = routes(request)?;
            let is_last = String::from_utf8_lossy(&reply[..reply.len().min(200)])
                .contains("Connection: close");
            Some(out.write_all(&reply).and_then(|()| {
                if is_last {
                    Err(io::ErrorKind::Other.into())
                } else {
                    Ok(())
                }
            }))
        })
    }

    /// `streams` may write an answer before the folder does. An error ends the connection.
    pub fn with_streams(
        folder: &'static str,
        streams: impl Fn(&Request, &mut dyn Write) -> Option<io::Result<()>> + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = Self {
            base: format!("http://{}", listener.local_addr().unwrap()),
            log: Arc::default(),
            stopped: Arc::default(),
        };
        let (log, stopped) = (Arc::clone(&site.log), Arc::clone(&site.stopped));
        let answer = Arc::new(move |request: Request, out: &mut TcpStream| {
            log.lock().unwrap().push(request.clone());
            let path = request.path.split('?').next().unwrap();
            let file = format!("{folder}{}", if path == "/" { "/index.html" } else { path });
            let stored = || {
                try_fixture(&file).map_or_else(|| response(404, "", ""), |body| typed(&file, body))
            };
            streams(&request, out).unwrap_or_else(|| out.write_all(&stored()))
        });
        std::thread::spawn(move || {
            for (connection, stream) in listener
                .incoming()
                .flatten()
                .enumerate()
                .take_while(|_| !stopped.load(Ordering::SeqCst))
            {
                let (answer, mut stream) = (Arc::clone(&answer), BufReader::new(stream));
                std::thread::spawn(move || {
                    while next_request(&mut stream, connection)
                        .is_some_and(|request| answer(request, stream.get_mut()).is_ok())
                    {
                    }
                });
            }
        });
        site
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.base)
    }

    pub fn requests(&self) -> Vec<Request> {
        self.log.lock().unwrap().clone()
    }

    pub fn asked(&self, start: &str) -> Vec<Request> {
        self.requests()
            .into_iter()
            .filter(|request| request.path.starts_with(start))
            .collect()
    }

    pub fn was_asked(&self, start: &str) -> bool {
        !self.asked(start).is_empty()
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::SeqCst);
        let _ = TcpStream::connect(self.base.rsplit('/').next().unwrap());
    }
}

fn next_request(stream: &mut BufReader<TcpStream>, connection: usize) -> Option<Request> {
    let mut raw = Vec::new();
    while !raw.ends_with(b"\r\n\r\n") {
        stream
            .read_until(b'\n', &mut raw)
            .ok()
            .filter(|read| *read > 0)?;
    }
    let head = Head::parse(&raw);
    let mut body = vec![
        0;
        head.get("content-length")
            .map_or(0, |len| len.parse().unwrap())
    ];
    stream.read_exact(&mut body).ok()?;
    let path = head.first_line.split(' ').nth(1)?.to_owned();
    Some(Request {
        method: head.method().into(),
        path,
        head,
        body,
        connection,
        time: Instant::now(),
    })
}
