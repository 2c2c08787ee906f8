//! The values of an array, a string, a matrix or a grid.

use crate::interval::Int;

/// The cells of a table, row by row. An array or a string has one row.
#[derive(Clone, Debug)]
pub(super) struct Cells {
    pub rows: usize,
    pub columns: usize,
    pub values: Vec<Int>,
}
