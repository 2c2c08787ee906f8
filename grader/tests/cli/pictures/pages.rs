//! The text of the HTML reports.

use serde_json::{Value, json};

use super::{assert_has, page_of, reports, with_maps};

/// Changes each leaf of a report, given the name of its field.
pub(super) fn edit(value: &mut Value, field: &str, change: &impl Fn(&str, &mut Value)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| edit(item, field, change)),
        Value::Object(fields) => {
            fields.iter_mut().for_each(|(name, item)| edit(item, name, change))
        }
        leaf => change(field, leaf),
    }
}

#[test]
fn each_kind_of_report_has_its_page() {
    let dir = with_maps();
    let [grade, stress, strength, verify] = reports(&dir).map(|report| page_of(&dir, &report));
    assert_has(
        &grade,
        &["+ 777", "oops", "2 s, 128 MiB", "data-moves=\"RTDRRDDLL\"", "default-src 'none'"],
    );
    assert_has(&stress, &["+ 777", "data-moves=\"WWDRRU\"", "Seed"]);
    assert_has(&strength, &["caught by 1 case", "survives", "\"caught\":\"1\""]);
    assert_has(
        &verify,
        &["1 of 1 problem", "Slowest that must pass", "accepted/wrong.sh", "survives"],
    );
    for page in [grade, stress, strength, verify] {
        assert!(!page.contains("://") && !page.contains(" src="));
    }
}

#[test]
fn extreme_numbers_and_empty_texts_still_give_a_page() {
    let dir = with_maps();
    for (mut report, number) in reports(&dir)
        .into_iter()
        .flat_map(|report| [(report.clone(), 0_u64), (report, 4_000_000_000)])
    {
        edit(&mut report, "", &|field, leaf| match leaf {
            Value::Number(_) if field != "schema" => *leaf = json!(number),
            Value::String(_) if ["name", "input", "problem", "message"].contains(&field) => {
                *leaf = json!("")
            }
            _ => {}
        });
        let page = page_of(&dir, &report);
        assert!(!page.contains("NaN") && !page.contains("inf%"));
    }
}

#[test]
fn a_page_stays_small_however_much_fails() {
    let dir = with_maps();
    dir.script("wrong.sh", "echo 777");
    let mut report = dir.report("grade haunted wrong.sh --cases houses", 1);
    let cases = &mut report["submissions"][0]["cases"];
    // Escaping makes each of these five times as long.
    cases[0]["failure"]["actual"] = json!("<".repeat(3000));
    let comb = ("#.".repeat(100) + "\n").repeat(200);
    let numbered = |number: usize| {
        let mut case = cases[0].clone();
        case["name"] = json!(format!("case-{number}"));
        let (exit_row, exit_column) = (number % 199 + 2, number / 199 * 2 + 2);
        case["failure"]["input"] = json!(format!("200 200\n1 2 {exit_row} {exit_column}\n{comb}"));
        case
    };
    *cases = (0..600).map(numbered).collect();
    let page = page_of(&dir, &report);
    assert!(page.len() < 12 << 20, "{} bytes", page.len());
    assert_has(&page, &["\"case-599\"", "no room for this map", "failures are left out"]);
}
