//! Draws values by their styles, which may look back at what the input holds so far.

use super::attempt::Attempt;
use super::family::FamilyKind;
use super::pattern::Position;
use super::style::{Accent, Palette, Texture};
use crate::interval::{Int, Interval};
use crate::related::related;
use crate::spec::format::Format;
use crate::spec::model::{Repeat, Step};
use crate::spec::var::VarId;

impl Attempt<'_> {
    pub(super) fn choose_styles(&mut self) {
        let FamilyKind::Varied(theme) = self.plan.family.kind else { return };
        let size = self.plan.count_mode.usual_size(self.plan.target_size).min(1 << 30);
        let palette = Palette::new(theme, size, self.constants, &mut self.style_rng);
        let styles = self.model.variables.iter().map(|it| palette.style(it, &mut self.style_rng));
        self.variety.styles = styles.collect();
        self.variety.names.clear();
        // On a large board a few items never meet, and a run takes as long as that of a large input.
        for &var in &self.variety.scales {
            if !self.style_rng.one_in(5) {
                self.variety.styles[var.0].keep_within(size * self.style_rng.choose(&[1, 2, 4]));
            }
        }
    }

    /// If `repeat` is a line of words that are to come from the programs, chooses them and gives their number.
    pub(super) fn start_phrase(&mut self, repeat: &Repeat) -> Option<usize> {
        let [Step::Table(table)] = &repeat.body[..] else { return None };
        let (Texture::Words, Format::Letter(alphabet)) =
            (self.variety.styles.get(table.var.0)?.texture, &self.model[table.var].format)
        else {
            return None;
        };
        self.variety.words_to_come = self.constants.phrase(alphabet.letters(), &mut self.rng)?;
        self.variety.words_to_come.reverse();
        Some(self.variety.words_to_come.len())
    }

    pub(super) fn styled_value(
        &mut self,
        var: VarId,
        range: Interval,
        is_position: bool,
        position: Position,
    ) -> Int {
        let accent = self.variety.styles[var.0].accent(&mut self.rng);
        if let Some(value) = accent.and_then(|accent| self.accented(var, accent, range)) {
            return value;
        }
        let style = &mut self.variety.styles[var.0];
        let range = style.narrowed(range, is_position, &mut self.rng);
        style.value(range, position, &mut self.rng)
    }

    fn accented(&mut self, var: VarId, accent: Accent, range: Interval) -> Option<Int> {
        let (format, rng) = (&self.model[var].format, &mut self.rng);
        let (Interval { low, high }, unit) = (range, format.unit());
        match accent {
            Accent::Special => {
                Some(range.clamp(rng.choose(&[0, 0, unit, -unit, low, high, high, high - 1])))
            }
            Accent::Outlier => Some(rng.int_in(range)),
            _ if !format.is_number() => None,
            Accent::Constant => self.constants.number(range, unit, rng),
            Accent::Related => (0..3).find_map(|_| {
                let numbers = &self.variety.numbers;
                let value = related(rng.try_choose(numbers)?, rng.try_choose(numbers)?, rng);
                range.contains(value).then_some(value)
            }),
        }
    }

    /// The start of a table, if its style takes that from words or from an earlier table. A table
    /// whose length is free tries to be just as long.
    pub(super) fn borrowed_cells(&mut self, var: VarId) -> Option<Vec<Int>> {
        let (format, rng) = (&self.model[var].format, &mut self.rng);
        let style = self.variety.styles.get(var.0)?;
        match (style.texture, format) {
            (Texture::Words, Format::Letter(alphabet))
                if let Some(word) = self.variety.words_to_come.pop() =>
            {
                word.into_iter().map(|letter| alphabet.value_of(letter)).collect()
            }
            (Texture::Names, _) => {
                // The first list of names mostly declares them, and the others refer to those.
                let declares = self.variety.naming.is_none_or(|naming| naming == var);
                let is_old = if style.has_new_names { rng.one_in(2) } else { !declares };
                self.variety
                    .names
                    .get(rng.below(self.variety.names.len()))
                    .filter(|_| is_old)
                    .cloned()
            }
            (Texture::Words, Format::Letter(alphabet)) => {
                let mut letters = self.constants.word(alphabet.letters(), rng)?;
                while rng.one_in(4) {
                    letters.extend(self.constants.word(alphabet.letters(), rng)?);
                }
                letters.into_iter().map(|letter| alphabet.value_of(letter)).collect()
            }
            (Texture::Echo, _) if !rng.one_in(5) => {
                let tables = &self.variety.tables;
                let alike = tables.iter().filter(|it| it.is_numbers == format.is_number());
                let mut cells = rng.try_choose(&alike.collect::<Vec<_>>())?.cells.clone();
                let (at, other) = (rng.below(cells.len()), rng.below(cells.len()));
                match rng.below(9) {
                    0 => cells.reverse(),
                    1 => cells.rotate_left(at),
                    2 => rng.shuffle(&mut cells),
                    3 => cells = cells[at.min(other)..=at.max(other)].to_vec(),
                    4 => cells.retain(|_| !rng.one_in(3)),
                    5 => cells.swap(at, other),
                    6 => cells[at] += rng.choose(&[-1, 1]),
                    7 => cells.insert(at, cells[other]),
                    _ => {}
                }
                Some(cells)
            }
            _ => None,
        }
    }

    /// `length` cells, which begin with those that are `borrowed`, or hold them somewhere.
    pub(super) fn styled_cells(
        &mut self,
        var: VarId,
        range: Interval,
        is_position: bool,
        length: usize,
        borrowed: Option<Vec<Int>>,
    ) -> Vec<Int> {
        let is_number = self.model[var].format.is_number();
        let mut cells = Vec::with_capacity(length);
        let (mut borrowed, gap) =
            (borrowed.unwrap_or_default(), self.rng.choose(&[0, 1, 3, length]));
        while cells.len() < length {
            let left = length - cells.len();
            let own = match left.checked_sub(borrowed.len()) {
                _ if borrowed.is_empty() => left,
                Some(spare) => self.rng.below(spare.min(gap) + 1),
                None => 0,
            };
            for index in cells.len()..cells.len() + own {
                let value =
                    self.styled_value(var, range, is_position, Position { index, of: length });
                if is_number {
                    self.variety.note_number(value);
                }
                cells.push(value);
            }
            cells.extend(borrowed.iter().take(left - own).map(|&value| range.clamp(value)));
            if cells.len() < length {
                borrowed = self.borrowed_cells(var).unwrap_or_default();
            }
        }
        cells
    }
}
