//! The text about mutants, and that of `harden`.

use super::failure::{failure_text, message_text, section};
use crate::model::{
    AddedCase, GUESSED_INPUT, HardenReport, MutantClass, MutantResult, MutationReport, ProblemName,
    Witness,
};
use crate::render::mutants::{catches_line, mutant_counts, mutation_remarks};
use crate::render::style::{BOLD, DIM, GREEN, RED, YELLOW, paint, style_of};
use crate::util::text;

const SLIPS_SHOWN: usize = 5;
const REDUNDANT_SHOWN: usize = 8;
const INPUT_LINES: usize = 12;
const WIDTH: usize = 140;

/// The disagreements, the mutants that slip through, and with `verbose` those with no difference found.
pub(super) fn findings_text(
    report: &MutationReport,
    problem: &ProblemName,
    verbose: bool,
) -> String {
    let mut shown = String::new();
    for it in &report.disagreements {
        let label = if it.witness.rests_on_guesses {
            paint(YELLOW, "may be wrong")
        } else {
            paint(RED, "wrong")
        };
        shown += &format!(
            "{label} {}: {}\n",
            paint(BOLD, text::line(&it.file)),
            text::line(&it.headline())
        );
        shown += &(witness_text(&it.witness, problem) + "\n");
    }
    let all = || {
        report
            .programs
            .iter()
            .flat_map(|it| it.mutants.iter().map(move |mutant| (&it.file, mutant)))
    };
    let mut slips: Vec<_> =
        all().filter_map(|(file, mutant)| Some((file, mutant, mutant.witness.as_ref()?))).collect();
    // The smallest are the easiest to understand.
    slips.sort_by_key(|(_, mutant, witness)| (mutant.class, witness.bytes));
    let most = if verbose { usize::MAX } else { SLIPS_SHOWN };
    for (file, mutant, witness) in slips.iter().take(most) {
        shown += &(mutant_text(file, mutant) + &witness_text(witness, problem) + "\n");
    }
    if slips.len() > most {
        shown += &format!("and {} more; --verbose shows them\n\n", slips.len() - most);
    }
    for (file, mutant) in all().filter(|(_, it)| verbose && it.class == MutantClass::NoDifference) {
        shown += &(mutant_text(file, mutant) + "\n");
    }
    shown
}

fn mutant_text(file: &str, mutant: &MutantResult) -> String {
    let style = match mutant.class {
        MutantClass::SlipsThrough => RED,
        MutantClass::MaySlipThrough => YELLOW,
        MutantClass::NoDifference | MutantClass::Caught => DIM,
    };
    let place = paint(BOLD, format!("{}:{}", text::line(file), mutant.line));
    // On a long line, the change must still be in sight.
    let same =
        mutant.original.bytes().zip(mutant.changed.bytes()).take_while(|(a, b)| a == b).count();
    let skipped = if same > WIDTH - 20 {
        text::character_start(mutant.changed.as_bytes(), same - 40)
    } else {
        0
    };
    let line = |whole: &str| {
        let rest = text::line(&text::head(&whole.as_bytes()[skipped..], WIDTH));
        [if skipped > 0 { format!("…{rest}") } else { rest }]
    };
    format!("{} {place} ({})\n", paint(style, mutant.class), text::line(&mutant.kind))
        + &section("line", line(&mutant.original))
        + &section("mutant", line(&mutant.changed))
        + &section(
            "untried",
            (mutant.untried_cases > 0).then(|| text::count(mutant.untried_cases, "case")),
        )
}

fn witness_text(witness: &Witness, problem: &ProblemName) -> String {
    let verdict = paint(style_of(witness.verdict), witness.verdict);
    let message = message_text(witness.message.as_deref().unwrap_or_default());
    let is_cut = witness.details.input.lines().count() > INPUT_LINES || witness.bytes > WIDTH * 2;
    section("verdict", [format!("{verdict} {message}")])
        + &failure_text(&witness.details, problem, INPUT_LINES)
        + &section("length", is_cut.then(|| text::count(witness.bytes, "byte")))
        + &section("warning", witness.rests_on_guesses.then(|| paint(YELLOW, GUESSED_INPUT)))
}

pub(super) fn remark_lines(report: &MutationReport) -> impl Iterator<Item = String> {
    mutation_remarks(report)
        .into_iter()
        .flat_map(|remark| text::block(&remark).lines().map(String::from).collect::<Vec<_>>())
}

pub(super) fn mutation_total(report: &MutationReport, verbose: bool) -> String {
    let mut shown: String = remark_lines(report).map(|line| line + "\n").collect();
    if !verbose && report.count(MutantClass::NoDifference) > 0 {
        shown += "--verbose lists those with no difference found\n";
    }
    let total = match report.count(MutantClass::SlipsThrough) {
        0 => paint(GREEN, "no mutant is known to slip through"),
        1 => paint(RED, "1 mutant slips through") + "; `countercase harden` adds a case for it",
        count => {
            paint(RED, format!("{count} mutants slip through"))
                + "; `countercase harden` adds cases for them"
        }
    };
    format!("\n{shown}{total}\n")
}

/// Every purpose of each added case.
pub(super) fn purposes_text(added: &[AddedCase]) -> String {
    let case = |AddedCase { name, bytes, purposes, .. }: &AddedCase| {
        let lines: String = purposes.iter().map(|it| format!("  {}\n", text::line(it))).collect();
        format!("{}, {}\n{lines}", paint(BOLD, text::line(name)), text::count(*bytes, "byte"))
    };
    added.iter().map(case).collect()
}

pub(super) fn harden_total(report: &HardenReport, verbose: bool) -> String {
    let mut shown = section("before", [catches_line(report.before)])
        + &section("after", [catches_line(report.after)]);
    if let Some(mutation) = &report.strength.mutation {
        shown += &section(
            "mutants",
            [mutant_counts(mutation)].into_iter().chain(remark_lines(mutation)),
        );
    }
    let most = if verbose { usize::MAX } else { REDUNDANT_SHOWN };
    let names: Vec<_> = report.redundant.iter().take(most).map(|name| text::line(name)).collect();
    if !names.is_empty() {
        let more = if report.redundant.len() > most { ", …" } else { "" };
        let what = match report.redundant.len() {
            1 => "the other cases catch all that this one does:".into(),
            count => format!("the other cases catch all that these {count} do:"),
        };
        shown += &section("spare", [what, names.join(", ") + more]);
    }
    let cases = text::count(report.added.len(), "case");
    let total = match (report.added.is_empty(), report.dry_run) {
        (true, _) => "no case is added".into(),
        (false, true) => format!("{cases} would be added"),
        (false, false) => {
            format!("{cases} added; `countercase verify` tries every submission on them")
        }
    };
    let cut_short = if report.interrupted { "interrupted; " } else { "" };
    format!("{shown}{cut_short}{total}\n")
}
