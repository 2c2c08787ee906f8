//! Takes what was measured out of the commands' output. Limits are not measured, so they stay.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use serde_json::Value;

const TIME: &str = r"[\d.]+ m?s\b";
const MEMORY: &str = r"[\d.]+ MiB";
/// The widest line of a JSON report, where it can be broken.
const WIDTH: usize = 150;

fn regex(pattern: &str) -> Regex {
    Regex::new(&format!("(?m){}", pattern.replace("TIME", TIME).replace("MEMORY", MEMORY))).unwrap()
}

static PHRASES: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let phrases = [
        (r"^(  slowest  )TIME on .*, \d+% of", "${1}[time] on [case], [share] of"),
        (r"^(  slowest  )TIME (of TIME), MEMORY", "${1}[time] $2, [memory]"),
        (r"^(  largest  )MEMORY on .*, of", "${1}[memory] on [case], of"),
        (r"^((?:ok  |FAIL) .*) \(TIME\)$", "$1 ([time])"),
        (r"\b(runs?|bytes) in TIME", "$1 in [time]"),
        (r"\(\d+ a second", "([rate] a second"),
        (r"TIME \([\d.]+×\)", "[time] ([share])"),
        // What a kernel cannot confine is not the subject of any snapshot.
        (r"^warning: this system leaves a submission unprotected against:\n(  .*\n)+", ""),
    ];
    phrases.into_iter().map(|(pattern, masked)| (regex(pattern), masked)).collect()
});
static CASE_FIGURES: LazyLock<Regex> = LazyLock::new(|| regex(" +TIME +MEMORY"));
static TABLE_HEADING: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^( *(?:verdict  submission|result  problem) .*?)(?:slowest|fastest)"));
static TABLE_GAP: LazyLock<Regex> = LazyLock::new(|| regex("  +"));

pub(super) fn terminal(text: &str) -> String {
    let mut text = text.to_owned();
    for (pattern, masked) in PHRASES.iter() {
        text = pattern.replace_all(&text, *masked).into_owned();
    }
    // These figures end at fixed columns, so the padding before them is kept.
    let aligned = |found: &Captures<'_>| format!("{:>1$}", "[time]   [memory]", found[0].len());
    let mut measured_from = None;
    let mut masked = String::new();
    for line in text.split_inclusive('\n') {
        if let Some(heading) = TABLE_HEADING.captures(line) {
            measured_from = Some(heading[1].len());
        } else if line == "\n" || line.starts_with("::") {
            measured_from = None;
        }
        masked += &match measured_from.and_then(|column| line.split_at_checked(column)) {
            Some((fixed, measured)) => fixed.to_owned() + &measured_columns(measured),
            None => CASE_FIGURES.replace(line, aligned).into_owned(),
        };
    }
    masked
}

/// A column is as wide as its widest figure, so from the first measured one on, the padding goes too.
fn measured_columns(cells: &str) -> String {
    let cells = format!(" {cells}");
    let masked = CASE_FIGURES.replace(&cells, " [time]  [memory]");
    TABLE_GAP.replace_all(masked.trim_start_matches(' '), "  ").into_owned()
}

pub(super) fn markdown(text: &str) -> String {
    let text = regex(r"\| TIME \| MEMORY \|").replace_all(text, "| [time] | [memory] |");
    regex(r"TIME \\?\([\d.]+×\\?\)").replace_all(&text, "[time] ([share])").into_owned()
}

pub(super) fn junit(xml: &str) -> String {
    regex(r#" (time|timestamp|uuid)="[^"]*""#).replace_all(xml, r#" $1="[$1]""#).into_owned()
}

pub(super) fn uuids(text: &str) -> String {
    regex(r"\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b").replace_all(text, "[uuid]").into_owned()
}

/// The folder for a problem's finds is named after a hash of the problem's whole path.
pub(super) fn folders(text: &str, test_folder: &str) -> String {
    static HASH: LazyLock<Regex> = LazyLock::new(|| regex("-[0-9a-f]{8}/"));
    HASH.replace_all(&text.replace(test_folder, "[folder]"), "-[hash]/").into_owned()
}

pub(super) fn json(text: &str) -> String {
    let mut report = serde_json::from_str(text).unwrap();
    mask_fields(&mut report, "");
    laid_out(&report, "") + "\n"
}

/// A masked field still shows its type.
fn mask_fields(value: &mut Value, parent: &str) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| mask_fields(item, parent)),
        Value::Object(fields) => {
            for (name, field) in fields {
                if !varies(parent, name) {
                    mask_fields(field, name);
                } else if field.is_f64() {
                    *field = "[float]".into();
                } else if field.is_u64() {
                    *field = "[integer]".into();
                } else if field.is_string() {
                    *field = "[string]".into();
                }
            }
        }
        _ => {}
    }
}

fn varies(parent: &str, name: &str) -> bool {
    // Which run lies nearest to the limit is measured too. A job's hash need only match its own shards.
    matches!(parent, "below" | "above")
        || matches!(name, "cpu_ms" | "wall_ms" | "elapsed_ms" | "shrink_ms" | "memory_kib" | "job")
}

/// Like pretty JSON, but what fits in a line stays in one.
fn laid_out(value: &Value, indent: &str) -> String {
    let compact = value.to_string();
    let inner = format!("{indent}  ");
    let (open, members, close): (_, Vec<_>, _) = match value {
        _ if indent.len() + compact.len() <= WIDTH => return compact,
        Value::Array(items) => {
            ('[', items.iter().map(|item| laid_out(item, &inner)).collect(), ']')
        }
        Value::Object(fields) => {
            let member = |(name, field)| format!("\"{name}\": {}", laid_out(field, &inner));
            ('{', fields.iter().map(member).collect(), '}')
        }
        _ => return compact,
    };
    format!("{open}\n{inner}{}\n{indent}{close}", members.join(&format!(",\n{inner}")))
}
