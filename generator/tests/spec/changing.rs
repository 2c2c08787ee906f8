//! Making one valid input from another.

use countercase_generator::{Change, Constants, Inputs, Operands, Seed, change_text};

use crate::{ARRAY, TREE, all_sources, rows, sample, spec};

fn change<'a>(parent: &'a str, constants: &'a Constants, seed: u64) -> Change<'a> {
    Change {
        parent,
        donor: parent,
        grows: false,
        comparisons: &[],
        constants,
        size_cap: u64::MAX,
        max_value: None,
        seed: Seed(seed),
    }
}

#[test]
fn a_line_of_changes_stays_valid_and_within_its_size() {
    let mut constants = Constants::default();
    constants.add_source("7 100 \"abc\"");
    let comparisons = [Operands([1, 5]), Operands([97, i64::MIN]), Operands([i64::MAX, 2])];
    for source in all_sources() {
        let spec = spec(&source);
        let size = spec.largest_size().min(6);
        let (mut parent, donor) =
            (sample(&spec, "random", size, 0), sample(&spec, "varied", size, 1));
        let mut changed = 0;
        for seed in 0..60 {
            let plain = change(&parent, &constants, seed);
            let asked = Change {
                donor: &donor,
                grows: seed % 8 == 7,
                comparisons: &comparisons,
                size_cap: 60,
                ..plain
            };
            let Some(new) = spec.changed(&asked) else {
                // An input whose lists are all empty has nothing to copy.
                parent.clone_from(&donor);
                continue;
            };
            assert_eq!(spec.validate(new.text.as_bytes()), Ok(()), "{source}\n{}", new.text);
            assert!(new.size <= 60 && new.text != parent, "{source}\n{}", new.text);
            (parent, changed) = (new.text, changed + 1);
        }
        assert!(changed >= 30, "{changed} of\n{source}");
    }
}

#[test]
fn growth_keeps_a_rule_that_the_spec_does_not_know() {
    let (loose, strict) = (
        spec("q in 1..9999\nrepeat q: one of {\n\"+\", x in 1..1e9\n\"-\", x in 1..1e9\n}"),
        spec(
            "q in 1..9999\nrepeat q: one of {\n\"+\", x in 1..1e9 where absent(s, x) and insert(s, x)\n\
             \"-\", x in 1..1e9 where remove(s, x)\n}",
        ),
    );
    let constants = Constants::default();
    let grown = (0..60).flat_map(|seed| {
        loose.changed(&Change { grows: true, ..change("3\n+ 4\n+ 9\n- 4\n", &constants, seed) })
    });
    assert!(
        grown.filter(|it| it.size == 9999).any(|it| strict.validate(it.text.as_bytes()).is_ok())
    );
}

#[test]
fn a_tree_grows_and_a_cap_on_values_holds() {
    let (spec, constants) = (spec(TREE), Constants::default());
    let sizes = (0..40).flat_map(|seed| {
        let plain = change("3\n1 2 5\n2 3 900\n", &constants, seed);
        let new = spec.changed(&Change {
            grows: seed % 2 == 0,
            size_cap: 500,
            max_value: Some(20),
            ..plain
        })?;
        assert!(rows(&new.text)[1..].iter().all(|edge| edge[2] <= 20), "{}", new.text);
        Some(new.size)
    });
    assert_eq!(sizes.max(), Some(500));
}

#[test]
fn an_operand_of_a_comparison_takes_the_place_of_the_other() {
    let (spec, constants, comparisons) =
        (spec(ARRAY), Constants::default(), [Operands([55, 123_456_789])]);
    let changes = (0..300).map(|seed| Change {
        comparisons: &comparisons,
        ..change("2 1\n55 7\n", &constants, seed)
    });
    let wanted = "2 1\n123456789 7\n";
    assert!(changes.clone().any(|it| spec.changed(&it).is_some_and(|new| new.text == wanted)));
    assert!(changes.clone().any(|it| change_text(&it).is_some_and(|new| new == wanted)));
}

#[test]
fn plain_text_grows_with_its_count_and_odd_text_does_no_harm() {
    let (spec, constants) = (spec(ARRAY), Constants::default());
    let grown = (0..30).flat_map(|seed| {
        change_text(&Change {
            grows: true,
            size_cap: 900,
            ..change("3 2\n5 6 7\n", &constants, seed)
        })
    });
    let lengths =
        grown.filter(|text| spec.validate(text.as_bytes()).is_ok()).map(|text| rows(&text)[0][0]);
    assert!(lengths.max().is_some_and(|length| (100..=900).contains(&length)));
    for (seed, parent) in (0..700).zip(
        ["", "\n\n", "é 2\n日本", "2\n1 2\n", "-0 18446744073709551615", "1", "3\n1 2\n2 3"]
            .iter()
            .cycle(),
    ) {
        let new = change_text(&Change {
            grows: seed % 5 == 0,
            size_cap: 50,
            ..change(parent, &constants, seed)
        });
        assert_ne!(new.as_deref(), Some(*parent));
    }
}

#[test]
fn a_repair_never_takes_a_value_past_the_cap() {
    let (spec, constants) = (spec(ARRAY), Constants::default());
    for seed in 0..400 {
        let plain = change("4 1\n46 48 49 50\n", &constants, seed);
        let new = spec.changed(&Change {
            grows: seed % 4 == 0,
            size_cap: 12,
            max_value: Some(50),
            ..plain
        });
        assert!(new.is_none_or(|new| rows(&new.text)[1].iter().all(|value| value.abs() <= 50)));
    }
}
