//! The part of a solver that both problems share: its memory, its backend and its three ways to
//! run.

use super::backend::Backend;
use super::frontier::Frontier;
use super::observer::{LevelHistory, NoObserver, Observer, Survey};
use super::vector::{Vector, VectorJob};

/// The planes into which a problem lays out a map.
pub(crate) trait Board {
    type Map;

    const EMPTY: Self;

    /// Lays out `map` and runs a [`Bfs`](super::Bfs) over it. Mark it `#[inline(always)]`, as any
    /// part of a [`VectorJob`].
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
    pub(crate) history: LevelHistory,
}

impl<B: Board> Engine<B> {
    pub(crate) fn new(backend: Backend) -> Self {
        Self {
            backend,
            frontier: Box::new(Frontier::EMPTY),
            board: Box::new(B::EMPTY),
            history: LevelHistory::default(),
        }
    }

    pub(crate) fn solve(&mut self, map: &B::Map) -> Option<u32> {
        self.run(map, &mut NoObserver)
    }

    pub(crate) fn survey(&mut self, map: &B::Map) -> Survey {
        let mut survey = Survey::default();
        survey.answer = self.run(map, &mut survey);
        survey
    }

    /// Solves `map` and keeps every level of the search.
    pub(crate) fn record(&mut self, map: &B::Map) -> Option<u32> {
        let mut history = std::mem::take(&mut self.history);
        history.clear();
        let answer = self.run(map, &mut history);
        self.history = history;
        answer
    }

    fn run(&mut self, map: &B::Map, observer: &mut impl Observer) -> Option<u32> {
        self.backend.run(SearchJob { engine: self, map, observer })
    }
}

impl<B: Board> Default for Engine<B> {
    fn default() -> Self {
        Self::new(Backend::detect())
    }
}

struct SearchJob<'a, B: Board, O> {
    engine: &'a mut Engine<B>,
    map: &'a B::Map,
    observer: &'a mut O,
}

impl<B: Board, O: Observer> VectorJob for SearchJob<'_, B, O> {
    type Output = Option<u32>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Option<u32> {
        let Engine { board, frontier, .. } = self.engine;
        board.search::<V>(self.map, frontier, self.observer)
    }
}
