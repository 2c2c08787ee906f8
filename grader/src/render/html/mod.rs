//! The report as one web page that needs no network.
//!
//! Foreign text passes `text::line` or `text::block`, which make it visible, and then the
//! template's escaping. The page's policy lets no script run but its own, in case both fail.

mod failures;
mod gauge;
mod matrix;
mod mutants;
mod page;
mod sections;

pub(crate) use self::page::write_html;
