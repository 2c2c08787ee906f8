//! Pictures of a map and its route: as text, as a player in the terminal, and as SVG.

mod player;
mod show;
pub(crate) mod svg;
mod terminal;
mod timeline;

pub(crate) use self::player::{Pace, Speed};
pub(crate) use self::show::{ShowMode, show_scene};
pub(crate) use self::svg::Board;
pub(crate) use self::terminal::draw_for_report;
pub(crate) use self::timeline::Timeline;
