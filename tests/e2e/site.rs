//! A fixture server that notes every request.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use leanwarc_archive::Head;

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    /// With its query.
    pub path: String,
    pub head: Head,
    pub connection: usize,
}

type Routes = dyn Fn(&Request) -> Option<Vec<u8>> + Send + Sync;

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
    let file = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/sites").join(path);
    Some(std::fs::read_to_string(file).ok()?.replace("PADDING", &"padding ".repeat(400)))
}

pub fn content_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("js") => "text/javascript",
        Some("svg") => "image/svg+xml",
        Some("json") => "application/json",
        _ => "text/html",
    }
}

/// `headers` are whole lines.
pub fn response(status: u16, headers: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let head = format!("HTTP/1.1 {status} Fixture\r\n{headers}Content-Length: {}\r\n\r\n", body.as_ref().len());
    [head.as_bytes(), body.as_ref()].concat()
}

pub fn typed(path: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    response(200, &format!("Content-Type: {}\r\n", content_type(path)), body)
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
        Self::start(folder, Arc::new(routes), None)
    }

    pub fn start(folder: &'static str, routes: Arc<Routes>, tls: Option<Arc<rustls::ServerConfig>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let base = format!("{}://{}", if tls.is_some() { "https" } else { "http" }, listener.local_addr().unwrap());
        let site = Self { base, log: Arc::default(), stopped: Arc::default() };
        let (log, stopped) = (Arc::clone(&site.log), Arc::clone(&site.stopped));
        std::thread::spawn(move || {
            for (connection, stream) in
                listener.incoming().flatten().enumerate().take_while(|_| !stopped.load(Ordering::SeqCst))
            {
                let (log, routes, tls) = (Arc::clone(&log), Arc::clone(&routes), tls.clone());
                let answer = move |request: Request| {
                    log.lock().unwrap().push(request.clone());
                    let path = request.path.split('?').next().unwrap();
                    let file = format!("{folder}{}", if path == "/" { "/index.html" } else { path });
                    routes(&request)
                        .or_else(|| Some(typed(&file, try_fixture(&file)?)))
                        .unwrap_or_else(|| response(404, "", ""))
                };
                std::thread::spawn(move || match tls {
                    Some(tls) => converse(
                        rustls::StreamOwned::new(rustls::ServerConnection::new(tls).unwrap(), stream),
                        connection,
                        answer,
                    ),
                    None => converse(stream, connection, answer),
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

    pub fn was_asked(&self, start: &str) -> bool {
        self.requests().iter().any(|request| request.path.starts_with(start))
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::SeqCst);
        let _ = TcpStream::connect(self.base.rsplit('/').next().unwrap());
    }
}

fn converse(stream: impl Read + Write, connection: usize, answer: impl Fn(Request) -> Vec<u8>) -> Option<()> {
    let mut stream = BufReader::new(stream);
    loop {
        let mut raw = Vec::new();
        while !raw.ends_with(b"\r\n\r\n") {
            stream.read_until(b'\n', &mut raw).ok().filter(|read| *read > 0)?;
        }
        let head = Head::parse(&raw);
        stream.read_exact(&mut vec![0; head.get("content-length").map_or(0, |len| len.parse().unwrap())]).ok()?;
        let path = head.first_line.split(' ').nth(1)?.to_owned();
        let reply = answer(Request { method: head.method().into(), path, head, connection });
        stream.get_mut().write_all(&reply).and_then(|()| stream.get_mut().flush()).ok()?;
        if String::from_utf8_lossy(&reply).contains("Connection: close") {
            return None;
        }
    }
}
