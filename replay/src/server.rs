//! Takes connections on one port: as a proxy for archived URLs, and as a plain server for its own.

use std::convert::Infallible;
use std::error::Error;
use std::io::{self, Read};
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use futures_util::future::BoxFuture;
use futures_util::{StreamExt, stream};
use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Limited, StreamBody};
use hyper::body::{Bytes, Frame, Incoming};
use hyper::header::{CONTENT_LENGTH, HOST, HeaderName, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use leanwarc_archive::field_bytes;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, BufReader};
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;
use url::Url;

use crate::answer::Replay;
use crate::authority::Authority;
use crate::front::{DOOR, Front, Thumbnailer};
use crate::message::{ClientRequest, Reply};

const MAX_POSTED: usize = 16 << 20;
const TLS_HANDSHAKE: u8 = 0x16;

type Body = BoxBody<Bytes, io::Error>;

/// A replay server that has its port.
pub struct Server {
    listener: TcpListener,
    router: Arc<Router>,
}

struct Router {
    address: SocketAddr,
    authority: Authority,
    front: Front,
}

impl Server {
    /// Listens on loopback. Port 0 takes any that is free. It needs Tokio's multi-threaded runtime.
    pub async fn bind(
        port: u16,
        replay: Arc<Replay>,
        authority: Authority,
        thumbnailer: Option<Box<dyn Thumbnailer>>,
    ) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        let front = Front {
            replay,
            thumbnailer,
            certificate: authority.certificate(),
        };
        Ok(Self {
            router: Arc::new(Router {
                address: listener.local_addr()?,
                authority,
                front,
            }),
            listener,
        })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.router.address
    }

    /// Serves until it is dropped.
    pub async fn run(self) -> Infallible {
        loop {
            match self.listener.accept().await {
                Ok((stream, _)) => {
                    let _ = stream.set_nodelay(true);
                    tokio::spawn(Arc::clone(&self.router).converse(stream, None));
                }
                // Out of file descriptors, most likely, which passes.
                Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
            }
        }
    }
}

impl Router {
    /// `tunnel` is the scheme and the host that the connection was opened to.
    fn converse(
        self: Arc<Self>,
        stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
        tunnel: Option<String>,
    ) -> BoxFuture<'static, ()> {
        let answer = move |request| {
            let router = Arc::clone(&self);
            let tunnel = tunnel.clone();
            async move { Ok::<_, Infallible>(response(router.answer(request, tunnel).await)) }
        };
        let connection =
            http1::Builder::new().serve_connection(TokioIo::new(stream), service_fn(answer));
        Box::pin(async { drop(connection.with_upgrades().await) })
    }

    async fn tunnel(
        self: Arc<Self>,
        request: Request<Incoming>,
    ) -> Result<(), Box<dyn Error + Send + Sync>> {
        let target = request.uri().clone();
        let mut stream = BufReader::new(TokioIo::new(hyper::upgrade::on(request).await?));
        if stream.fill_buf().await?.first() == Some(&TLS_HANDSHAKE) {
            let host = target.host().unwrap_or_default();
            let acceptor = TlsAcceptor::from(self.authority.config_for(host)?);
            let stream = acceptor.accept(stream).await?;
            self.converse(stream, Some(format!("https://{target}")))
                .await;
        } else {
            self.converse(stream, Some(format!("http://{target}")))
                .await;
        }
        Ok(())
    }

    async fn answer(self: Arc<Self>, request: Request<Incoming>, tunnel: Option<String>) -> Reply {
        if request.method() == Method::CONNECT {
            tokio::spawn(self.tunnel(request));
            return Reply::new(200, "text/plain", "");
        }
        let (head, body) = request.into_parts();
        let is_proxied = tunnel.is_some() || head.uri.scheme().is_some();
        let host = head.headers.get(HOST).and_then(|host| host.to_str().ok());
        let url = match tunnel {
            _ if head.uri.scheme().is_some() => head.uri.to_string(),
            Some(origin) => format!("{origin}{}", head.uri),
            None => format!(
                "http://{}{}",
                host.map_or_else(|| self.address.to_string(), Into::into),
                head.uri
            ),
        };
        let Some(url) = Url::parse(&url)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
        else {
            return Reply::text(400, "The request names no HTTP or HTTPS URL.");
        };
        let Ok(body) = Limited::new(body, MAX_POSTED).collect().await else {
            return Reply::text(
                413,
                "The request's body is cut short, or longer than 16 MiB.",
            );
        };
        let text = |value: &HeaderValue| String::from_utf8_lossy(value.as_bytes()).into_owned();
        let headers = head
            .headers
            .iter()
            .map(|(name, value)| (name.to_string(), text(value)))
            .collect();
        let asked = ClientRequest {
            url,
            method: head.method.to_string(),
            headers,
            body: body.to_bytes().into(),
        };

        // A forwarded port may have another number, but a name that is not ours is a rebound one.
        let is_local = matches!(
            asked.url.host_str(),
            Some("127.0.0.1" | "localhost" | "[::1]")
        );
        if is_local
            && (!is_proxied || asked.url.port_or_known_default() == Some(self.address.port()))
        {
            self.front.answer(asked, is_proxied).await
        } else if !is_proxied {
            Reply::text(
                421,
                format!("Ask for http://{}/, or use it as a proxy.", self.address),
            )
        } else if asked.url.host_str() == Some(DOOR) {
            self.front.open(&asked)
        } else {
            let answering =
                tokio::task::spawn_blocking(move || self.front.replay.answer(&asked, None));
            answering
                .await
                .unwrap_or_else(|fault| Reply::text(500, fault))
        }
    }
}

fn response(mut reply: Reply) -> Response<Body> {
    let mut response = Response::new(Body::default());
    *response.status_mut() = StatusCode::from_u16(reply.status).unwrap_or(StatusCode::BAD_GATEWAY);
    for (name, value) in &reply.head.fields {
        if let (Ok(name), Ok(value)) = (
            HeaderName::try_from(name),
            HeaderValue::from_bytes(&field_bytes(value)),
        ) {
            let _ = response.headers_mut().try_append(name, value);
        }
    }
    // An empty body states no length, which an answer to `CONNECT` must not.
    let stays_open = reply.stays_open;
    if reply.len > 0 || stays_open {
        response
            .headers_mut()
            .extend((!stays_open).then(|| (CONTENT_LENGTH, reply.len.into())));
        let pieces = std::iter::from_fn(move || {
            let mut piece = Vec::new();
            let read = reply.by_ref().take(1 << 16).read_to_end(&mut piece);
            read.map(|count| (count > 0).then(|| Frame::data(piece.into())))
                .transpose()
        });
        let end = stream::poll_fn(move |_| {
            if stays_open {
                Poll::Pending
            } else {
                Poll::Ready(None)
            }
        });
        *response.body_mut() = BodyExt::boxed(StreamBody::new(stream::iter(pieces).chain(end)));
    }
    response
}
