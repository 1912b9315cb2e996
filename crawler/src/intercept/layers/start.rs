//! Gives each document the cookies and the storage that it starts with.

use leanwarc_determinism::Markup;

use crate::context::observation::Use;
use crate::intercept::exchange::{Answer, Exchange};
use crate::intercept::layer::Layer;
use crate::intercept::saved_storage::saved_storage;

pub(crate) struct Start {
    /// Whether that includes the storage that was saved with it.
    pub restores_storage: bool,
}

impl Layer for Start {
    fn on_document(
        &self,
        exchange: &Exchange,
        answer: &Answer,
        markup: &Markup,
        html: &mut Vec<u8>,
    ) {
        let page = (exchange.purpose == Use::Page).then_some(&exchange.page.url);
        let mut state = exchange.context.start_state(&answer.record, page, |_| true);
        if self.restores_storage {
            state.extend(saved_storage(&answer.record).unwrap_or_default());
        }
        if let Some((at, tag)) = markup.before_scripts().zip(state.tag()) {
            html.splice(at..at, tag.into_bytes());
        }
    }
}
