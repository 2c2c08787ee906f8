//! The tables and the words about mutants and added cases that all the reporters share.

use super::style::{GREEN, RED, YELLOW};
use super::table::{Cell, Table};
use crate::model::{AddedCase, Catches, MutantClass, MutantResult, MutatedSource, MutationReport};
use crate::util::text;

pub(super) fn mutants_table(report: &MutationReport) -> Table {
    let mut table = Table::new(&[
        "program",
        "mutants",
        "caught",
        "slip through",
        "may slip through",
        "no difference found",
    ]);
    let has_unproved = report.count(MutantClass::MaySlipThrough) > 0;
    for program in &report.programs {
        let slips = program.count(MutantClass::SlipsThrough);
        table.row([
            program.file.as_str().into(),
            program.mutants.len().into(),
            program.count(MutantClass::Caught).into(),
            Cell::styled(if slips == 0 { GREEN } else { RED }, slips),
            if has_unproved {
                Cell::styled(YELLOW, program.count(MutantClass::MaySlipThrough))
            } else {
                "".into()
            },
            program.count(MutantClass::NoDifference).into(),
        ]);
    }
    table
}

pub(super) fn mutant_counts(report: &MutationReport) -> String {
    let [caught, slips, guessed, same] = [
        MutantClass::Caught,
        MutantClass::SlipsThrough,
        MutantClass::MaySlipThrough,
        MutantClass::NoDifference,
    ]
    .map(|it| report.count(it));
    let guessed = if guessed > 0 { format!(", {guessed} may slip through") } else { String::new() };
    let verb = if slips == 1 { "slips" } else { "slip" };
    format!("{caught} caught, {slips} {verb} through{guessed}, {same} with no difference found")
}

/// What the counts of the mutants rest on, and what they leave out.
pub(super) fn mutation_remarks(report: &MutationReport) -> Vec<String> {
    let mut remarks = Vec::new();
    if report.runs > 0 {
        let spec = if report.inferred_spec.is_some() {
            ", made from the spec that `infer` gives"
        } else {
            ""
        };
        remarks.push(format!(
            "the search tried {}{spec}; seed {}",
            text::count(report.runs as usize, "input"),
            report.seed
        ));
    }
    let sum = |count: fn(&MutatedSource) -> usize| report.programs.iter().map(count).sum::<usize>();
    let unlisted = [
        (sum(|it| it.never_run), "in code that never ran"),
        (sum(|it| it.not_compiling), "that did not compile"),
        (sum(|it| it.left_out), "beyond the limits on their number"),
    ];
    let unlisted: Vec<_> = unlisted
        .iter()
        .filter(|it| it.0 > 0)
        .map(|(count, why)| format!("{count} {why}"))
        .collect();
    if !unlisted.is_empty() {
        remarks.push(format!("mutants not counted: {}", unlisted.join(", ")));
    }
    let hanging = report.mutants().filter(|mutant| mutant.seems_to_hang).count();
    if hanging > 0 {
        remarks.push(format!("{hanging} of the caught seemed to hang on a short case, and got less than the time limit"));
    }
    let unfinished = report.mutants().filter(|mutant| mutant.untried_cases > 0).count();
    if unfinished > 0 {
        remarks.push(format!(
            "the time was up before {} had been tried on every case; --for allows longer",
            text::count(unfinished, "mutant")
        ));
    }
    let is_unproved = |it: &&MutantResult| {
        it.class == MutantClass::MaySlipThrough
            && it.witness.as_ref().is_some_and(|it| !it.rests_on_guesses)
    };
    let unproved = report.mutants().filter(is_unproved).count();
    if unproved > 0 {
        remarks.push(format!("{unproved} of those that may slip through failed a valid input, but the time was up before the proof"));
    }
    remarks.extend(report.notes.iter().cloned());
    remarks
}

pub(super) fn added_table(added: &[AddedCase]) -> Table {
    let mut table = Table::new(&["case", "bytes", "purpose"]);
    for AddedCase { name, bytes, purposes, .. } in added {
        let more = if purposes.len() > 1 {
            format!(", and {} more", purposes.len() - 1)
        } else {
            String::new()
        };
        table.row([
            name.into(),
            bytes.into(),
            (purposes.first().cloned().unwrap_or_default() + &more).into(),
        ]);
    }
    table
}

pub(super) fn catches_line(Catches { cases, caught, wrong }: Catches) -> String {
    let verb = if cases == 1 { "catches" } else { "catch" };
    format!(
        "{} {verb} {caught} of {}",
        text::count(cases, "case"),
        text::count(wrong, "known mistake")
    )
}
