//! Says where an input leaves the format that the others have.

use super::layout::Layout;
use super::lines::Lines;
use super::search::find_layout;
use super::walk::{Expected, Mismatch, ShapeOnly, walk};

/// An input that does not fit the layout of another.
pub(super) struct Misfit {
    pub input: usize,
    pub mismatch: Mismatch,
    /// The input whose layout it is.
    pub model: usize,
    /// How many inputs do not fit it.
    pub misfits: usize,
}

/// Tries the layouts of a few single inputs that `is_credible` accepts, and takes the one that most
/// inputs fit.
pub(super) fn find_misfit(inputs: &[Lines], is_credible: fn(&Layout) -> bool) -> Option<Misfit> {
    let mut models = vec![inputs.len() / 2, 0, inputs.len() - 1];
    models.dedup();
    let misfit = |model: usize| {
        let layout = find_layout(&inputs[model..=model]).ok().filter(is_credible)?;
        let walks = inputs.iter().map(|lines| walk(&layout, lines, &mut ShapeOnly).err());
        let mut misfits =
            walks.enumerate().filter_map(|(input, mismatch)| Some((input, mismatch?)));
        let (input, mismatch) = misfits.next()?;
        Some(Misfit { input, mismatch, model, misfits: 1 + misfits.count() })
    };
    models.into_iter().filter(|_| inputs.len() > 1).filter_map(misfit).min_by_key(|it| it.misfits)
}

impl Misfit {
    /// `lines` are its own, and `model` is the name of the other input.
    pub(super) fn cause(&self, lines: &Lines, model: &str) -> String {
        let Mismatch { line, expected } = self.mismatch;
        let values =
            |count| if count == 1 { "1 value".to_owned() } else { format!("{count} values") };
        let found = match line < lines.count() {
            true => format!("this line has {}", values(lines.width(line))),
            false => "the file ends here".to_owned(),
        };
        let wanted = match expected {
            Expected::Width(width) => format!("a line with {}", values(width)),
            Expected::Count => "a count before it".to_owned(),
            Expected::OtherLine => "another kind of line".to_owned(),
            Expected::End => "the end of the file".to_owned(),
        };
        format!("{found}, where the format of {model} has {wanted}")
    }
}
