//! The list of built-in problems.

use crate::builtin::Builtin;
use crate::haunted::Haunted;
use crate::log::Log;
use crate::maps::adapter::BuiltinAdapter;

/// Every problem that ships with countercase.
pub fn builtins() -> &'static [&'static dyn Builtin] {
    static LOG: BuiltinAdapter<Log> = BuiltinAdapter::new();
    static HAUNTED: BuiltinAdapter<Haunted> = BuiltinAdapter::new();
    static ALL: [&dyn Builtin; 2] = [&LOG, &HAUNTED];
    &ALL
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::builtin::SearchRequest;
    use crate::maps::clauses::ClauseSet;
    use crate::maps::family::{MapFamily, Method};
    use crate::maps::plan::{BatchSource, HasSuite, suite};
    use crate::maps::search::{HasObjectives, search};
    use crate::seed::Seed;

    fn assert_every_clause_decides_a_case<P: HasSuite>() {
        let suite = suite::<P>(Seed::default()).unwrap();
        let small = suite.iter().filter(|case| case.text.len() < 1000);
        let grids: Vec<_> =
            small.map(|case| P::grid(&P::parse_strict(case.text.as_bytes()).unwrap())).collect();
        for batch in P::PLAN.iter().filter(|batch| batch.clauses > 0) {
            let Method::Directed(topic) = MapFamily::named::<P>(batch.name).unwrap().method else {
                panic!("{} is not directed", batch.name);
            };
            let decided = grids.iter().fold(0, |all, grid| all | topic(grid, ClauseSet::MAX));
            assert_eq!(decided.count_ones(), batch.clauses, "{}", batch.name);
        }
    }

    #[test]
    fn every_clause_decides_a_case() {
        assert_every_clause_decides_a_case::<Log>();
        assert_every_clause_decides_a_case::<Haunted>();
    }

    fn assert_stored_maps_are_found_again<P: HasSuite + HasObjectives>() {
        for batch in P::PLAN {
            if let BatchSource::Stored(stored) = &batch.source {
                let request = SearchRequest {
                    objective: stored.objective.to_owned(),
                    seed: stored.seed,
                    steps: Some(stored.steps),
                    size: Some(*batch.sides.end() as u64),
                    start: None,
                };
                assert_eq!(search::<P>(&request).unwrap().text, stored.text, "{}", batch.name);
            }
        }
    }

    #[test]
    #[ignore = "repeats minutes of annealing"]
    fn stored_maps_are_what_their_commands_give() {
        assert_stored_maps_are_found_again::<Log>();
        assert_stored_maps_are_found_again::<Haunted>();
    }
}
