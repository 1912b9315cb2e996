//! Fails requests on purpose, so that the page's error paths run.

use std::collections::BTreeSet;
use std::io;

use crate::context::observation::Use;
use crate::intercept::exchange::Exchange;
use crate::intercept::layer::{Layer, Verdict};

pub(crate) struct Withhold {
    pub all_data: bool,
    pub urls: BTreeSet<String>,
}

impl Layer for Withhold {
    fn on_request(&self, exchange: &Exchange) -> io::Result<Option<Verdict>> {
        let is_withheld = (self.all_data && exchange.purpose == Use::Data)
            || self.urls.contains(&exchange.request.url);
        Ok(is_withheld.then_some(Verdict::Withheld))
    }
}
