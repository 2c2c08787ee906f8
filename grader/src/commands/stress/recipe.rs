//! How each input of a search is to be made.

use std::sync::Arc;

use countercase_generator::{Aim, Likeness};

use super::corpus::Parent;

/// The kinds of input between which a search shares out its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lane {
    Large,
    /// Changes that make an input large, or that are made to a large one.
    Grown,
    /// Changes of the slowest inputs.
    Climb,
    Medium,
    /// Also whatever a generator program or a built-in problem makes.
    Small,
    Changed,
}

impl Lane {
    pub(super) fn is_large(self) -> bool {
        matches!(self, Self::Large | Self::Grown)
    }
}

#[derive(Clone)]
pub(super) enum Recipe {
    Stored,
    /// From a generator program or a built-in problem, which choose their own sizes.
    Numbered(u64),
    Drawn {
        aim: Aim,
        like: Option<Likeness>,
        /// Whether it keeps the full size and values, even if the reference cannot answer those.
        ignores_reach: bool,
    },
    Changed {
        parent: Arc<Parent>,
        donor: Arc<Parent>,
        grows: bool,
    },
}

#[derive(Clone)]
pub(super) struct Job {
    pub(super) position: u64,
    pub(super) lane: Lane,
    pub(super) recipe: Recipe,
}

impl Job {
    pub(super) fn parent(&self) -> Option<&Arc<Parent>> {
        match &self.recipe {
            Recipe::Changed { parent, .. } => Some(parent),
            _ => None,
        }
    }
}
