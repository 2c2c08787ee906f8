//! What a walk over an input knows so far.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use super::bag::Bags;
use super::cells::Cells;
use super::paths::Paths;
use super::var::VarId;
use crate::interval::Int;

/// The latest value of each variable, and whatever else a later rule looks back at.
pub(super) struct Env {
    values: Vec<Int>,
    previous: BTreeMap<VarId, Int>,
    tables: BTreeMap<VarId, Cells>,
    /// How often a value occurs in a table, for those that were asked for since it last changed.
    tallies: RefCell<BTreeMap<(VarId, Int), Int>>,
    graphs: BTreeMap<VarId, Paths>,
    pub bags: Bags,
}

impl Env {
    /// Every variable starts very high, so that a cap or an allowance that is never set limits
    /// nothing.
    pub(super) fn new(variables: usize) -> Self {
        Self {
            values: vec![1 << 100; variables],
            previous: BTreeMap::new(),
            tables: BTreeMap::new(),
            tallies: RefCell::default(),
            graphs: BTreeMap::new(),
            bags: Bags::default(),
        }
    }

    /// A table stands for its cells and then a value that sorts before any cell.
    pub(super) fn values_of(&self, variables: &[VarId]) -> Vec<Int> {
        let mut values = Vec::with_capacity(variables.len());
        for &var in variables {
            match self.table(var) {
                Some(cells) => values.extend(cells.values.iter().chain(&[Int::MIN])),
                None => values.push(self[var]),
            }
        }
        values
    }

    pub(super) fn previous(&self, var: VarId) -> Option<Int> {
        self.previous.get(&var).copied()
    }

    pub(super) fn remember(&mut self, var: VarId) {
        self.previous.insert(var, self[var]);
    }

    pub(super) fn forget(&mut self, var: VarId) {
        self.previous.remove(&var);
    }

    pub(super) fn table(&self, var: VarId) -> Option<&Cells> {
        self.tables.get(&var)
    }

    pub(super) fn set_table(&mut self, var: VarId, cells: Cells) {
        self.tallies.get_mut().retain(|&(table, _), _| table != var);
        self.tables.insert(var, cells);
    }

    /// The cells of a table that has been set.
    pub(super) fn cells_mut(&mut self, var: VarId) -> &mut [Int] {
        self.tallies.get_mut().retain(|&(table, _), _| table != var);
        self.tables.get_mut(&var).map_or(&mut [], |cells| &mut cells.values)
    }

    pub(super) fn tally(&self, table: VarId, value: Int) -> Option<Int> {
        let cells = &self.table(table)?.values;
        let count = || cells.iter().filter(|&&cell| cell == value).count() as Int;
        Some(*self.tallies.borrow_mut().entry((table, value)).or_insert_with(count))
    }

    /// Pretends that a value occurs `count` times, until the table next changes.
    pub(super) fn assume_tally(&mut self, table: VarId, value: Int, count: Int) {
        self.tallies.get_mut().insert((table, value), count);
    }

    pub(super) fn graph(&self, var: VarId) -> Option<&Paths> {
        self.graphs.get(&var)
    }

    pub(super) fn set_graph(&mut self, var: VarId, paths: Paths) {
        self.graphs.insert(var, paths);
    }
}

impl Index<VarId> for Env {
    type Output = Int;

    fn index(&self, var: VarId) -> &Int {
        &self.values[var.0]
    }
}

impl IndexMut<VarId> for Env {
    fn index_mut(&mut self, var: VarId) -> &mut Int {
        &mut self.values[var.0]
    }
}
