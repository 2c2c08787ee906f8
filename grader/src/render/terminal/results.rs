//! The text for the results of the commands that write no report.

use std::path::Path;

use countercase_generator::Seed;

use super::failure::message_text;
use crate::model::{GenerateSummary, LanguageStatus, MachineSummary, ProblemListing, RunSummary};
use crate::render::style::{BOLD, DIM, GREEN, RED, YELLOW, paint, style_of};
use crate::render::table::{Cell, Table};
use crate::util::text;

pub(super) fn sampled_line(folder: &Path, count: u64, seed: Seed) -> String {
    format!("{}: {} from seed {seed}\n", text::path(folder), text::count(count as usize, "input"))
}

pub(super) fn searched_line(objective: &str, score: Option<u64>) -> String {
    match score {
        Some(score) => format!("{}: {score}\n", text::line(objective)),
        None => {
            "no map was found that shows this mistake; try more --steps or a larger --size\n".into()
        }
    }
}

/// What the program wrote to standard error, and then how it ended.
pub(super) fn run_text(run: &RunSummary) -> String {
    let RunSummary { case, limits, stderr, ends_mid_line } = run;
    let mut shown = String::from(if *ends_mid_line { "\n" } else { "" });
    shown.extend(text::block(stderr).lines().map(|line| format!("{line}\n")));
    if let Some(message) = &case.message {
        shown +=
            &format!("{} {}\n", paint(style_of(case.verdict), case.verdict), message_text(message));
    }
    let (time, limit) = (text::time(case.cpu), text::time(limits.time));
    let memory = text::memory(case.memory_kib);
    shown + &paint(DIM, format!("{time} of {limit}, {memory} of {} MiB", limits.memory_mib)) + "\n"
}

pub(super) fn generated_text(summary: &GenerateSummary) -> String {
    let differences: Vec<_> =
        summary.differences().map(|finding| text::block(&finding.to_string()) + "\n").collect();
    let outcome = match (differences.len(), summary.written, summary.removed) {
        (0, 0, 0) => "up to date".into(),
        (0, written, 0) => format!("{} written", text::count(written, "file")),
        (0, written, removed) => {
            format!("{} written, {removed} removed", text::count(written, "file"))
        }
        (differing, ..) => {
            paint(RED, format!("{} out of line with the plan", text::count(differing, "file")))
        }
    };
    let (folder, cases) = (text::path(&summary.folder), text::count(summary.cases, "case"));
    let left_out = match summary.left_out {
        0 => String::new(),
        count => paint(YELLOW, format!(" and {count} left out")),
    };
    format!("{}{folder}: {cases}{left_out}, {outcome}\n", differences.concat())
}

/// What to try on a new problem.
pub(super) fn first_steps(problem: &Path, wrong_submission: &Path) -> String {
    let (problem, wrong) = (text::shell_path(problem), text::shell_path(wrong_submission));
    format!(
        "Try:\n  countercase verify {problem} --strict\n  countercase stress {problem} {wrong}\n"
    )
}

pub(super) fn listings_text(problems: &[ProblemListing]) -> String {
    problems.iter().map(listing_text).collect::<Vec<_>>().join("\n")
}

fn listing_text(problem: &ProblemListing) -> String {
    let families =
        described("family", problem.families.iter().map(|family| [family.name, family.about]));
    let Some(maps) = problem.maps else { return families };
    let facts = maps.facts();
    let (name, time) = (paint(BOLD, facts.name), text::time(facts.time_limit));
    let overview = format!(
        "{name} ({}): {}; {time}, {} MiB\n{families}",
        facts.alias, facts.title, facts.memory_mib
    );
    if !problem.is_detailed {
        return overview;
    }
    let objectives = described(
        "objective",
        maps.objectives().iter().map(|objective| [objective.name, objective.about]),
    );
    let mistakes = described(
        "mistake",
        maps.mistakes().iter().map(|mistake| [&*mistake.name, &mistake.about]),
    );
    [overview, objectives, mistakes].join("\n")
}

/// An indented table of names, each with its description.
fn described<'a>(kind: &str, rows: impl Iterator<Item = [&'a str; 2]>) -> String {
    let mut table = Table::new(&[kind, ""]);
    for row in rows {
        table.row(row.map(Cell::from));
    }
    table.render().lines().map(|line| format!("  {line}\n")).collect()
}

pub(super) fn machine_text(machine: &MachineSummary) -> String {
    let yes_or_no =
        |is_so: bool| if is_so { Cell::styled(GREEN, "yes") } else { Cell::styled(YELLOW, "no") };
    let mut languages = Table::new(&["language", "found", "extensions", "compiler"]);
    for LanguageStatus { name, extensions, is_installed, compiler } in &machine.languages {
        let extensions: Vec<_> =
            extensions.iter().map(|extension| format!(".{extension}")).collect();
        languages.row([
            name.into(),
            yes_or_no(*is_installed),
            extensions.join(" ").into(),
            compiler.into(),
        ]);
    }
    let mut protections = Table::new(&["on", "protection against", "needs"]);
    for protection in &machine.protections {
        protections.row([
            yes_or_no(protection.available),
            protection.guards.into(),
            protection.needs.into(),
        ]);
    }
    format!(
        "{}\n{}\ncache: {}\n",
        languages.render(),
        protections.render(),
        text::path(&machine.cache)
    )
}
