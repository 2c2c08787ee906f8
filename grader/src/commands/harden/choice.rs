//! Chooses few inputs that serve all the purposes between them, and of which none can be spared.

use std::collections::BTreeSet;

use super::purpose::Purpose;
use crate::commands::mutation::Target;
use crate::util::Result;

/// A candidate, with the purposes that fall to it.
#[derive(Debug, PartialEq)]
pub(super) struct Choice {
    pub(super) candidate: usize,
    pub(super) purposes: BTreeSet<Purpose>,
}

/// Says which of some targets a candidate catches. It takes runs, so it is asked as little as can be.
pub(super) type Trial<'a> = dyn Fn(usize, &[Target]) -> Result<Vec<Target>> + 'a;

/// `known` has what each candidate is known to serve. Of two that seem as good, the later is taken: it
/// took longer to find, and is likely to catch what the earlier ones do as well.
pub(super) fn choose(known: &[&BTreeSet<Purpose>], trial: &Trial<'_>) -> Result<Vec<Choice>> {
    let mut open: BTreeSet<_> = known.iter().copied().flatten().cloned().collect();
    let mut chosen = Vec::new();
    let promise = |candidate: usize, open: &BTreeSet<Purpose>| {
        let is_mutant = |it: &&Purpose| matches!(it.target(), Some(Target::Mutant { .. }));
        let served: Vec<_> = known[candidate].intersection(open).collect();
        // What else catches a mutant is not known yet, so their number says little.
        (!served.is_empty()).then(|| (served.iter().filter(|it| !is_mutant(it)).count(), candidate))
    };
    while let Some((_, candidate)) = (0..known.len()).filter_map(|it| promise(it, &open)).max() {
        let mut purposes: BTreeSet<_> = known[candidate].intersection(&open).cloned().collect();
        let others: Vec<_> = open.difference(&purposes).filter_map(Purpose::target).collect();
        purposes.extend(trial(candidate, &others)?.into_iter().map(Purpose::Catch));
        open.retain(|purpose| !purposes.contains(purpose));
        chosen.push(Choice { candidate, purposes });
    }
    for place in (0..chosen.len()).rev() {
        if let Some(heirs) = heirs_of(place, &chosen, known, trial)? {
            for (heir, purpose) in heirs {
                chosen[heir].purposes.insert(purpose);
            }
            chosen.remove(place);
        }
    }
    Ok(chosen)
}

/// Which other choice can take over each of its purposes, if they all can be.
fn heirs_of(
    place: usize,
    chosen: &[Choice],
    known: &[&BTreeSet<Purpose>],
    trial: &Trial<'_>,
) -> Result<Option<Vec<(usize, Purpose)>>> {
    let mut heirs = Vec::new();
    'purposes: for purpose in &chosen[place].purposes {
        for (other, &Choice { candidate, .. }) in
            chosen.iter().enumerate().filter(|it| it.0 != place)
        {
            // The earlier ones have been tried on every target that was open.
            let untried: Vec<_> = purpose.target().into_iter().filter(|_| other > place).collect();
            if known[candidate].contains(purpose) || !trial(candidate, &untried)?.is_empty() {
                heirs.push((other, purpose.clone()));
                continue 'purposes;
            }
        }
        return Ok(None);
    }
    Ok(Some(heirs))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mutant(mutant: usize) -> Target {
        Target::Mutant { study: 0, mutant }
    }

    /// Each candidate is known to catch the first of its mutants.
    fn chosen(catches: &[&[usize]]) -> Vec<usize> {
        let known: Vec<_> =
            catches.iter().map(|all| [Purpose::Catch(mutant(all[0]))].into()).collect();
        let trial = |candidate: usize, targets: &[Target]| {
            let is_caught = |it: &Target| catches[candidate].iter().any(|&own| mutant(own) == *it);
            Ok(targets.iter().copied().filter(is_caught).collect())
        };
        let choices = choose(&known.iter().collect::<Vec<_>>(), &trial).unwrap();
        assert_eq!(choices.iter().map(|it| it.purposes.len()).sum::<usize>(), catches.len());
        choices.iter().map(|choice| choice.candidate).collect()
    }

    #[test]
    fn a_later_find_stands_in_for_the_earlier_ones() {
        assert_eq!(chosen(&[&[0], &[1], &[2, 0, 1]]), [2]);
    }

    #[test]
    fn a_choice_that_later_ones_make_needless_is_dropped() {
        assert_eq!(chosen(&[&[0, 2], &[1, 3], &[2], &[3, 2]]), [1, 0]);
    }

    #[test]
    fn one_input_with_two_bounds_is_preferred_to_two_with_one() {
        let bounds = |names: &[&str]| names.iter().map(|&it| Purpose::Bound(it.into())).collect();
        let known = [bounds(&["n", "k"]), bounds(&["n"]), bounds(&["k"])];
        let choices = choose(&known.each_ref(), &|_, _| Ok(Vec::new())).unwrap();
        assert_eq!(choices, [Choice { candidate: 0, purposes: known[0].clone() }]);
    }
}
