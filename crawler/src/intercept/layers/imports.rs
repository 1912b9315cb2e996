//! Ends chains of style sheets. A browser follows imports without end, and a live site may have no
//! end of them.

use std::collections::HashMap;
use std::io;

use parking_lot::Mutex;
use url::Url;

use crate::context::sheets::MAX_IMPORT_DEPTH;
use crate::discover::reference::Role;
use crate::intercept::exchange::{Answer, Exchange};
use crate::intercept::layer::{Layer, Verdict};

const MAX_SHEETS: usize = 1000;

/// How deep each imported sheet of a visit lies.
#[derive(Default)]
pub(crate) struct LimitImports(Mutex<HashMap<Url, u32>>);

impl LimitImports {
    fn is_too_deep(&self, url: &Url) -> bool {
        self.0.lock().get(url) > Some(&MAX_IMPORT_DEPTH)
    }

    /// Notes the sheets that `sheet` imports or redirects to.
    fn note(&self, sheet: &Url, imported: impl IntoIterator<Item = Url>) {
        let mut depths = self.0.lock();
        let depth = depths.get(sheet).map_or(1, |depth| depth + 1);
        for url in imported {
            let depth = if depths.len() < MAX_SHEETS {
                depth
            } else {
                MAX_IMPORT_DEPTH + 1
            };
            depths.entry(url).or_insert(depth);
        }
    }
}

impl Layer for LimitImports {
    fn on_request(&self, exchange: &Exchange) -> io::Result<Option<Verdict>> {
        Ok(self.is_too_deep(&exchange.url).then_some(Verdict::TooDeep))
    }

    fn on_answer(&self, exchange: &Exchange, answer: &Answer) -> io::Result<Option<Verdict>> {
        if exchange.kind == "stylesheet" {
            let (sheets, store) = (&exchange.context.sheets, &exchange.context.origin.store);
            let named = sheets.references(&answer.record, "UTF-8", false, store)?;
            let imported = named.into_iter().filter(|named| named.role == Role::Sheet);
            let next = imported.map(|sheet| sheet.url);
            self.note(&exchange.url, next.chain(answer.redirect.clone()));
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_end_at_a_depth_and_at_a_number() {
        let url = |at: usize| Url::parse(&format!("http://a.test/{at}")).unwrap();
        let (chain, fan) = (LimitImports::default(), LimitImports::default());
        (0..20).for_each(|at| chain.note(&url(at), [url(at + 1)]));
        fan.note(&url(0), (1..2000).map(url));
        let first_refused = |limit: LimitImports| (0..2000).find(|at| limit.is_too_deep(&url(*at)));
        assert_eq!([chain, fan].map(first_refused), [Some(9), Some(1001)]);
    }
}
