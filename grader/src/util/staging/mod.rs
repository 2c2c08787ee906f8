//! Changes many files of a problem's folder as one step.
//!
//! New files are written to a draft folder, and renaming that folder commits them. If the process
//! dies before they are all in place, the next command to open the problem finishes the job.
//! Meanwhile `data/` is whole, because its new tree is exchanged with the old one in one system call.

mod apply;
mod draft;
mod layout;
mod lock;
mod swap;

pub(crate) use self::draft::{ReadLocks, Staging};
pub(crate) use self::layout::{MANIFEST_FILE, STATE_FOLDER, set_aside_folder};
pub(crate) use self::lock::wait_for_turn;
