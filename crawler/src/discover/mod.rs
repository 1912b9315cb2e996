//! Finds URLs, and decides which pages a crawl goes on to. No I/O happens here.

pub(crate) mod acting;
pub(crate) mod css;
pub(crate) mod frontier;
pub(crate) mod html;
pub(crate) mod reference;
pub(crate) mod restrictions;
pub(crate) mod robots_txt;
pub(crate) mod scope;
pub(crate) mod seed;
pub(crate) mod seed_list;
pub(crate) mod seed_table;
pub(crate) mod site;
pub(crate) mod sitemap;
