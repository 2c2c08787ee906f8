//! Changes one count, and with it all that it counts. Each gives `None` if it does not apply.

use super::changer::Changer;
use crate::interval::{Int, Interval};
use crate::spec::edit::{Attachment, CutMode, Fill, Growth, Resize, ResizeMode, dimensions};

/// Of an input with more counts, only these first ones are chosen from.
const MAX_DIMENSIONS: usize = 64;

/// A count that is not zero.
#[derive(Clone, Copy)]
struct Dimension {
    place: usize,
    extent: usize,
}

impl Changer<'_> {
    fn any_dimension(&mut self) -> Option<Dimension> {
        let extents =
            dimensions(self.model, &self.document, MAX_DIMENSIONS).into_iter().enumerate();
        let mut found: Vec<_> = extents
            .filter(|&(_, extent)| extent > 0)
            .map(|(place, extent)| Dimension { place, extent })
            .collect();
        // The first few govern the whole input, and the rest only a line or a test each.
        if self.rng.one_in(2) {
            found.truncate(3);
        }
        self.rng.try_choose(&found)
    }

    pub(super) fn cut(&mut self) -> Option<()> {
        let Dimension { place, extent } = self.any_dimension()?;
        let modes = [CutMode::Renumber, CutMode::Renumber, CutMode::Merge, CutMode::Dependents];
        let mode = ResizeMode::Cut(self.rng.choose(&modes));
        self.resize = Some(Resize {
            dimension: place,
            slice: self.any_run(extent.div_ceil(2).max(extent - 1)),
            mode,
        });
        Some(())
    }

    pub(super) fn lengthen(&mut self) -> Option<()> {
        let Dimension { place, extent } = self.any_dimension()?;
        let slice = self.any_run(extent);
        let mode = self.growth(slice.len());
        self.resize = Some(Resize { dimension: place, slice, mode });
        Some(())
    }

    /// To as much as `size`, and at least to double where that fits.
    pub(super) fn grow(&mut self, size: Int) -> Option<()> {
        let Dimension { place, extent } = self.any_dimension()?;
        let room = size.checked_sub(extent as Int).filter(|&room| room > 0)?.min(1 << 24);
        let most_copies = Interval::new(1, (room / extent as Int).max(1));
        let amount = match self.rng.one_in(2) {
            true => room,
            false => room.min(self.rng.log_uniform(most_copies) * extent as Int),
        };
        let slice = match self.rng.below(4) {
            0 => self.any_run(extent),
            1 => self.any_run(extent).start..extent,
            _ => 0..extent,
        };
        let mode = self.growth(amount as usize);
        self.resize = Some(Resize { dimension: place, slice, mode });
        Some(())
    }

    fn growth(&mut self, amount: usize) -> ResizeMode {
        let mut columns = self.columns();
        let widest = columns.iter().map(|column| column.span.high + 1).max().unwrap_or(1);
        let (mut fills, way) = (vec![Fill::Same; self.model.variables.len()], self.rng.below(5));
        for column in columns.drain(..) {
            let (allowed, span) = (self.allowed(column.var), column.span);
            let can_shift = self.model[column.var].format.is_number()
                && self.change.max_value.is_none()
                && allowed.high > 4 * widest;
            fills[column.var.0] = match (way, self.rng.below(6)) {
                (0, _) => Fill::Same,
                // With one stride for all, values that named the same thing still do.
                (1, _) if can_shift => Fill::Shifted(widest),
                (1, _) | (_, 0 | 1) => Fill::Same,
                (_, 2) if can_shift => Fill::Shifted(self.rng.choose(&[1, span.width()])),
                (_, 3) => Fill::Drawn(allowed),
                _ => Fill::Drawn(span),
            };
        }
        let attachment =
            self.rng.choose(&[Attachment::Chain, Attachment::Fan, Attachment::Anywhere]);
        ResizeMode::Grow(Growth { amount, fills, attachment })
    }
}
