//! Answers the requests of one visit as a replay tool would, by passing each through its layers.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use leanwarc_archive::Blob;
use leanwarc_browser::{Destination, PausedRequest, Request};
use leanwarc_determinism::Markup;
use parking_lot::Mutex;
use url::Url;

use crate::context::observation::{ObservationSink, Stop, Use};
use crate::context::options::{Failure, NetworkAccess, VisitOptions};
use crate::context::shared::CrawlContext;
use crate::error::VisitError;
use crate::fetch::streams::shown_manifest;
use crate::intercept::access::Access;
use crate::intercept::exchange::{Answer, Exchange, purpose};
use crate::intercept::layer::{Layer, Verdict};
use crate::intercept::layers::{
    block, cache, cookies, cors, delay, imports, navigation, pin, record, restrict, start, withhold,
};
use crate::intercept::lookup::Lookup;
use crate::intercept::repeats::Repeats;
use crate::intercept::reply::{Reply, from_pieces, is_page, show};
use crate::origin::request::Page;

pub(crate) struct Server {
    pub context: Arc<CrawlContext>,
    pub page: Page,
    pub access: Mutex<Access>,
    // The visit steers these three, which are among the layers too.
    pub navigation: Arc<navigation::Navigation>,
    pub delay: Arc<delay::Delay>,
    pub lookup: Arc<Lookup>,
    layers: Vec<Arc<dyn Layer>>,
    sink: ObservationSink,
    repeats: Mutex<Repeats>,
    failure: Failure,
    /// Bodies to serve in place of the recorded ones.
    substitutes: Arc<HashMap<Blob, Blob>>,
}

impl Server {
    /// `is_exploring` says that the tab will show this page again.
    pub fn new(
        context: &Arc<CrawlContext>,
        page: &Page,
        options: VisitOptions,
        is_exploring: bool,
        sink: &ObservationSink,
    ) -> Self {
        let is_live = context.origin.is_live();
        let navigation = Arc::new(navigation::Navigation::default());
        let delay = Arc::new(delay::Delay::new(options.order));
        let lookup = Arc::new(Lookup::new(&options));

        let mut layers: Vec<Arc<dyn Layer>> = vec![delay.clone(), navigation.clone()];
        if options.pinned {
            layers.push(Arc::new(pin::Pin::new(options.time_shift)));
        }
        if let Some(policy) = options.blocks {
            layers.push(Arc::new(block::Block::new(policy)));
        }
        layers.push(Arc::new(restrict::Restrict));
        layers.push(Arc::new(cors::Preflight));
        layers.push(Arc::new(withhold::Withhold {
            all_data: options.withhold_data,
            urls: options.withheld,
        }));
        if is_live {
            layers.push(Arc::new(imports::LimitImports::default()));
        }
        layers.push(lookup.clone());
        layers.push(Arc::new(record::RecordOutcome {
            sink: sink.clone(),
            guesses: options.guesses,
        }));
        layers.push(Arc::new(start::Start {
            restores_storage: options.recorded_cookies,
        }));
        layers.push(Arc::new(cookies::Cookies {
            restores_sent: options.recorded_cookies,
        }));
        if options.series.is_some() {
            layers.push(Arc::new(cache::Cache::Series));
        } else if is_exploring {
            layers.push(Arc::new(cache::Cache::Exploring));
        }
        if !is_live {
            layers.push(Arc::new(cors::OpenToAll));
        }

        let granted = if is_live {
            options.access
        } else {
            NetworkAccess::Recorded
        };
        Self {
            context: Arc::clone(context),
            page: page.clone(),
            access: Mutex::new(Access {
                granted,
                ..Access::default()
            }),
            navigation,
            delay,
            lookup,
            layers,
            sink: sink.clone(),
            repeats: Mutex::default(),
            failure: options.failure,
            substitutes: options.substitutes,
        }
    }

    /// `number` counts the requests of the visit.
    pub async fn serve(&self, mut request: PausedRequest, number: usize) {
        let may_be_routed = self.context.origin.is_live() && self.access.lock().is_loaded;
        if may_be_routed {
            request.settle_route().await;
        }
        // After a fault of the disk the request fails, and so does the origin's disk check, so this
        // visit is not saved.
        let reply = self.reply(&request).await.unwrap_or_else(|fault| {
            let error = self.context.origin.visit_error(fault);
            if request.destination == Some(Destination::Page) {
                self.navigation.arrive(Err(error));
            }
            None
        });
        // The load of a document would wait for its other parts.
        let may_wait = self.access.lock().is_loaded || purpose(&request).0 == Use::Data;
        let has_failed = reply.as_ref().is_none_or(|reply| reply.status >= 400);
        if has_failed
            && may_wait
            && request.destination.is_none()
            && request
                .url
                .parse()
                .is_ok_and(|url| self.repeats.lock().is_endless(&url))
        {
            let path = request.url.split('?').next().unwrap_or_default();
            self.sink.note_stop(Stop::Repeating(path.into()));
            return request.leave_unanswered();
        }
        let _ = self.delay.line_up(&request, number).await;
        match reply {
            Some(reply) => request.respond(reply.status, &reply.headers, &reply.body),
            None => request.fail(),
        }
    }

    /// `None` fails the request as a network error would.
    pub(super) async fn reply(&self, request: &Request) -> io::Result<Option<Reply>> {
        let url = Url::parse(&request.url).ok();
        let Some(url) = url.filter(|url| matches!(url.scheme(), "http" | "https")) else {
            return Ok(None);
        };
        let (purpose, kind) = purpose(request);
        let may_send = self.may_send(&request.method, request.route.as_deref())
            && request.destination != Some(Destination::Onward);
        let exchange = &Exchange {
            context: &self.context,
            page: &self.page,
            request,
            url,
            body: Blob::of(&request.body),
            purpose,
            kind,
            may_send,
        };
        if let Some(verdict) = self.first_verdict(|layer| layer.on_request(exchange))? {
            return Ok(self.carry_out(exchange, verdict));
        }
        let answer = match self.lookup.find(exchange).await? {
            Ok(answer) => answer,
            Err(cause) if purpose == Use::Page => {
                let advice = self.context.origin.advice_on_missing_page();
                let text = format!("cannot get {}: {cause}. {advice}", exchange.url);
                self.navigation.arrive(Err(VisitError::Unavailable(text)));
                return Ok(Some(Reply::stay()));
            }
            Err(cause) => {
                let cause = self.note_refusal(exchange).unwrap_or(cause);
                return Ok(self.carry_out(exchange, Verdict::Missing(cause)));
            }
        };
        match self.first_verdict(|layer| layer.on_answer(exchange, &answer))? {
            Some(verdict) => Ok(self.carry_out(exchange, verdict)),
            None => self.deliver(exchange, answer).await,
        }
    }

    /// Whether the page may send a request to the live site, if input has taken it to this other `route`.
    /// That is a page of its own, so it gets no network unless the crawl would follow a link to it.
    pub fn may_send(&self, method: &str, route: Option<&str>) -> bool {
        let access = self.access.lock();
        let is_in_scope = |route| {
            Url::parse(route).is_ok_and(|url| self.context.origin.restrictions.has_route(&url))
        };
        access.may_send(method) && (access.follows_user || route.is_none_or(is_in_scope))
    }

    /// Notes a request without a record that a visit to a live site has kept back, and says why.
    fn note_refusal(&self, exchange: &Exchange) -> Option<String> {
        let is_live = self.access.lock().granted > NetworkAccess::Recorded;
        if !is_live
            || exchange.may_send
            || exchange.request.destination == Some(Destination::Onward)
        {
            return None;
        }
        let method = &exchange.request.method;
        self.sink
            .observation
            .lock()
            .refused
            .insert((method.clone(), exchange.url.clone()));
        Some(format!(
            "the crawl did not send this {method}, since input had caused it"
        ))
    }

    fn first_verdict(
        &self,
        ask: impl Fn(&dyn Layer) -> io::Result<Option<Verdict>>,
    ) -> io::Result<Option<Verdict>> {
        let mut layers = self.layers.iter();
        layers
            .find_map(|layer| ask(&**layer).transpose())
            .transpose()
    }

    fn carry_out(&self, exchange: &Exchange, verdict: Verdict) -> Option<Reply> {
        for layer in &self.layers {
            layer.on_verdict(exchange, &verdict);
        }
        let not_found = match (verdict, self.failure, exchange.purpose) {
            (Verdict::Reply(reply), ..) => return Some(reply),
            (_, Failure::Aborted, _) => return None,
            (_, Failure::NotFoundInJson, Use::Data) => {
                Reply::new(404, "application/json", r#"{"error":"absent"}"#)
            }
            _ => Reply::new(404, "text/html", "<!doctype html>"),
        };
        Some(not_found.open_to(exchange.request))
    }

    async fn deliver(
        &self,
        exchange: &Exchange<'_>,
        mut answer: Answer,
    ) -> io::Result<Option<Reply>> {
        let Self { context, page, .. } = self;
        let store = &context.origin.store;
        let manifest = shown_manifest(context, page, answer.id, &answer.record, exchange.may_send);
        if let Some(body) = manifest.await? {
            answer.record.set_payload(body);
        }
        if let Some(pieces) = context.origin.recording.pieces_around(&answer.record)?
            && let Some(joined) = from_pieces(&pieces, exchange.request, store)?
        {
            answer.record = joined;
        }
        let record = &answer.record;
        let is_own_document = exchange.purpose == Use::Page && answer.is_document(exchange);
        if is_own_document && !is_page(record, store)? {
            self.navigation.arrive(Err(VisitError::NotAPage));
            return Ok(Some(Reply::stay()));
        }
        let body = *self
            .substitutes
            .get(&record.payload)
            .unwrap_or(&record.payload);
        let add = |markup: &Markup, html: &mut Vec<u8>| {
            for layer in &self.layers {
                layer.on_document(exchange, &answer, markup, html);
            }
        };
        let Some(mut reply) = show(record, body, exchange.request, &exchange.url, add, store)?
        else {
            return Ok(None);
        };
        for layer in &self.layers {
            layer.on_reply(exchange, &answer, &mut reply)?;
        }
        if is_own_document {
            self.navigation.arrive(Ok(answer.id));
        }
        Ok(Some(reply))
    }
}
