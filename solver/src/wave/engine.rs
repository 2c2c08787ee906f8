//! What every problem's solver does around its search.

use super::backend::Backend;
use super::frontier::Frontier;
use super::observer::{Ignore, Observer, Survey, Trail};
use super::vector::{Job, Vector};

/// The planes into which a problem lays out a map.
pub(crate) trait Board {
    type Map;

    const EMPTY: Self;

    /// Lays out `map` and runs a [`Wave`](super::Wave) over it. Mark it `#[inline(always)]`, as any
    /// part of a [`Job`].
    fn search<V: Vector>(
        &mut self,
        map: &Self::Map,
        frontier: &mut Frontier,
        observer: &mut impl Observer,
    ) -> Option<u32>;
}

/// A search and all its memory.
#[derive(Clone, Debug)]
pub(crate) struct Engine<B> {
    backend: Backend,
    frontier: Box<Frontier>,
    /// The last map, as its search left it.
    pub(crate) board: Box<B>,
    /// The levels of the last [`Engine::record`].
    pub(crate) trail: Trail,
}

impl<B: Board> Engine<B> {
    pub(crate) fn new(backend: Backend) -> Self {
        Self {
            backend,
            frontier: Box::new(Frontier::EMPTY),
            board: Box::new(B::EMPTY),
            trail: Trail::default(),
        }
    }

    pub(crate) fn solve(&mut self, map: &B::Map) -> Option<u32> {
        self.run(map, &mut Ignore)
    }

    pub(crate) fn survey(&mut self, map: &B::Map) -> Survey {
        let mut survey = Survey::default();
        survey.answer = self.run(map, &mut survey);
        survey
    }

    /// Solves `map` and keeps the trail.
    pub(crate) fn record(&mut self, map: &B::Map) -> Option<u32> {
        let mut trail = std::mem::take(&mut self.trail);
        trail.clear();
        let answer = self.run(map, &mut trail);
        self.trail = trail;
        answer
    }

    fn run(&mut self, map: &B::Map, observer: &mut impl Observer) -> Option<u32> {
        self.backend.run(Search { engine: self, map, observer })
    }
}

impl<B: Board> Default for Engine<B> {
    fn default() -> Self {
        Self::new(Backend::detect())
    }
}

struct Search<'a, B: Board, O> {
    engine: &'a mut Engine<B>,
    map: &'a B::Map,
    observer: &'a mut O,
}

impl<B: Board, O: Observer> Job for Search<'_, B, O> {
    type Output = Option<u32>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Option<u32> {
        let Engine { board, frontier, .. } = self.engine;
        board.search::<V>(self.map, frontier, self.observer)
    }
}
