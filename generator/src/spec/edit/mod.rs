//! Turns one valid input into another, for shrinking and for changing. After an edit of its
//! document, [`repair`] adjusts whatever depends on the edit. The result is then validated, so an
//! edit need only be right most of the time.

mod edges;
mod habits;
mod repair;
mod resize;
mod rounds;
mod table;

pub(super) use habits::Habits;
pub(super) use repair::{Edited, Repair};
pub(super) use resize::{Attachment, CutMode, Fill, Growth, Resize, ResizeMode, dimensions};
