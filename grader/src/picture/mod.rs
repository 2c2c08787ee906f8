//! Pictures of a map and its route: as text, as a player in the terminal, and as SVG.

pub(crate) mod player;
pub(crate) mod svg;
pub(crate) mod terminal;
mod timeline;

pub(crate) use timeline::Timeline;
