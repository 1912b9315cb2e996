//! Stops the parts that the user has forbidden. The crawl checks the page's own URL.

use std::io;

use crate::context::observation::Use;
use crate::intercept::exchange::Exchange;
use crate::intercept::layer::{Layer, Verdict};

pub(crate) struct Restrict;

impl Layer for Restrict {
    fn on_request(&self, exchange: &Exchange) -> io::Result<Option<Verdict>> {
        let restrictions = &exchange.context.origin.restrictions;
        let refusal = restrictions.refusal_of_part(&exchange.url);
        let is_part = exchange.purpose != Use::Page;
        Ok(refusal.filter(|_| is_part).map(Verdict::Missing))
    }
}
