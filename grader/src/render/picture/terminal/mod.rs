//! A map and its route as text.

mod canvas;
mod glyph;
mod grid;

pub(crate) use self::canvas::{Canvas, draw_for_report, draw_within, wrapped};
pub(crate) use self::grid::{ScreenSize, Subject, View};
