//! The beginning of a layout, with where it leaves each input and what it has cost.

use super::layout::{Count, Ids, Line, Repeat};
use super::moves::{Cost, Known, Priced, REPEAT};
use super::walk::Cursor;

/// What is known of a repeat before its line is chosen.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub count: &'a Count,
    /// Its first lines begin with two different positions, as edges do.
    pub are_pairs: bool,
}

/// A block that is still being written.
#[derive(Clone)]
pub(super) struct OpenBlock {
    pub repeat: Repeat,
    /// For each input, where the block begins; `None` if the input does not get here.
    pub starts: Vec<Option<usize>>,
    /// For each input, whether it has a round of this block.
    pub is_active: Vec<bool>,
    pub outer_fields: usize,
}

/// The beginning of a layout. Each cursor stands in the first round of the open blocks.
#[derive(Clone)]
pub(super) struct Partial {
    pub cost: Cost,
    pub open: Vec<OpenBlock>,
    pub cursors: Vec<Cursor>,
    pub known: Known,
    pub ids: Ids,
    pub items: usize,
    pub free_counts: usize,
    /// Its last item is long, and has been tried only on its first lines. The cursors stand before it.
    pub is_unfinished: bool,
}

impl Partial {
    pub(super) fn block(&self) -> &OpenBlock {
        &self.open[self.open.len() - 1]
    }

    pub(super) fn active(&self) -> impl Iterator<Item = usize> {
        (0..self.cursors.len()).filter(|&input| self.block().is_active[input])
    }

    pub(super) fn note_list(&mut self, line: &Line) {
        if let Some(list) = &line.list {
            self.known.in_lists.extend(list.count.fields());
            self.free_counts += usize::from(list.count == Count::Free);
            // A test's arrays are not as long as the number of tests.
            let is_own_count = self.open.len() > 1 && self.block().repeat.count == list.count;
            self.cost += 200 * Cost::from(is_own_count);
        }
    }

    /// A few values that always stand together are no list, though some value happens to be their
    /// number. `self` is the layout before the line, and `rows` the count of the repeat that it is in.
    pub(super) fn doubt_of_list(&self, line: &Line, rows: Option<Rows>) -> Cost {
        // In a block, the later rounds will tell.
        let (Some(list), 1) = (&line.list, self.open.len()) else { return 0 };
        let fields = list.count.fields();
        let lengths: Vec<_> =
            self.active().map(|it| list.count.eval(&self.cursors[it].values)).collect();
        let is_odd_matrix = rows.is_some_and(|Rows { count, are_pairs }| {
            are_pairs
                || !line.singles.is_empty()
                || fields < count.fields()
                || fields.first().is_some_and(|&it| list.count != Count::of(it))
        });
        let most = if is_odd_matrix { 4 } else { 2 + usize::from(lengths.len() > 1) };
        let is_known =
            !fields.is_empty() && fields.iter().all(|field| self.known.fields.contains(field));
        let is_few = lengths.iter().all(|&length| length == lengths[0] && length <= Some(most));
        if is_known && is_few { 350 } else { 0 }
    }

    pub(super) fn note_repeat(&mut self, count: &Priced<Count>) {
        // Lists of lines come in the order of their counts.
        let is_early =
            count.choice.fields().iter().any(|own| self.known.in_repeats.iter().any(|it| it > own));
        self.cost += 10 * Cost::from(is_early);
        self.known.in_repeats.extend(count.choice.fields());
        self.free_counts += usize::from(count.choice == Count::Free);
        self.cost += REPEAT + count.cost;
    }
}
