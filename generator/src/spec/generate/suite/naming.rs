//! The names of the cases that reach bounds.

use crate::inputs::NamedInput;
use crate::spec::bounds::Bound;
use crate::spec::model::Model;

/// As in `bound-n-upper`. Two values may share a name, and a name may differ only in case.
pub(super) fn bound_name(model: &Model, bound: Bound, cases: &[NamedInput]) -> String {
    let subject = model.labels[bound.range.0].subject.to_ascii_lowercase();
    let words = subject.split(|character: char| !character.is_ascii_alphanumeric());
    let fillers = ["", "the", "of", "in"];
    let words = words.filter(|word| !fillers.contains(word));
    let words: Vec<_> = ["bound"].into_iter().chain(words).chain([bound.side.name()]).collect();
    let name = words.join("-").replace("-a-value-", "-");
    let taken = format!("secret/{name}");
    if cases.iter().any(|case| case.name == taken) {
        format!("{name}-{}", bound.range.0)
    } else {
        name
    }
}
