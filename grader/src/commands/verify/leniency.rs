//! Warns of a checker that accepts what is no answer, and of validators that accept what is no input.

use super::hashed::HashedData;
use crate::judge::{Judge, TestInput, check_output};
use crate::model::{Case, Check, Finding, Points, WarningKind};
use crate::util::{Result, files, pool, text};

/// The smallest cases are tried, this many of them.
const CASES_TRIED: usize = 8;
const JUNK: &str = "~%j@nk?! -7 ^*\n";
/// Beyond any integer type.
const HUGE: &str = "9999999999999999999999999999999999999999";
/// A case with a number of this many digits may be one of a problem on big numbers.
const BIG_DIGITS: usize = 19;

fn smallest<'a>(cases: &[&'a Case]) -> Vec<&'a Case> {
    let mut cases = cases.to_vec();
    cases.sort_by_cached_key(|case| case.input.size());
    cases.truncate(CASES_TRIED);
    cases
}

/// A program that fails on junk has not accepted it.
fn unless_failed(accepts: Result<bool>) -> Result<bool> {
    match accepts {
        Err(error) if !error.is_fatal() => Ok(false),
        accepts => accepts,
    }
}

pub(super) fn lax_checker(data: &HashedData<'_>, cases: &[&Case]) -> Result<Vec<Finding>> {
    let judge = data.judge;
    let (Some(checker), false) = (judge.checkers.first(), judge.problem.is_interactive()) else {
        return Ok(Vec::new());
    };
    // The check of the answers says so if it cannot be built.
    let Ok(key) = judge.cache_key() else { return Ok(Vec::new()) };
    judge.context().cached(data.key("lax checker").and(key.finish()), || {
        let file = checker.program.invocation.path().unwrap_or(judge.problem.base());
        let mut findings = Vec::new();
        for (output, words) in [("", "an empty output"), (JUNK, "junk as the output")] {
            let accepting = pool::map(smallest(cases).into_iter(), |case| {
                Ok(unless_failed(accepts(judge, case, output))?.then_some(case))
            })?;
            findings.extend(accepting.into_iter().flatten().next().map(|case| {
                let message = format!("the checker accepts {words} for {}", text::line(&case.name));
                Finding::warning(Check::Answers, file, message).named(WarningKind::LaxChecker)
            }));
        }
        Ok(findings)
    })
}

fn accepts(judge: &Judge, case: &Case, output: &str) -> Result<bool> {
    let data = judge.case_data(case)?;
    let test = TestInput::of_case(case, &data);
    // Where the answer is empty, so is a right output.
    if output.is_empty() && test.answer.bytes().trim_ascii().is_empty() {
        return Ok(false);
    }
    let check = check_output(judge, &test, output.as_bytes())?;
    Ok(check.accepted
        && !matches!(check.points, Some(Points::Score(0.0) | Points::Multiplier(0.0))))
}

/// Beside a spec, a validator need only check what that cannot say.
pub(super) fn lax_validators(data: &HashedData<'_>, cases: &[&Case]) -> Result<Vec<Finding>> {
    let judge = data.judge;
    let (Ok(validators), None) = (judge.validators.usable(), &judge.problem.inputs) else {
        return Ok(Vec::new());
    };
    // One that cannot run here may be the one that checks the format.
    let (Some(first), true) = (validators.first(), validators.len() == judge.validators.all.len())
    else {
        return Ok(Vec::new());
    };
    judge.context().cached(data.validating_key("lax validators"), || {
        let mut tried = smallest(cases);
        tried.extend(cases.iter().max_by_key(|case| case.input.size()));
        let inputs = pool::map(tried.iter(), |case| {
            Ok(judge.reader.with_plain_line_ends(case.input.raw(files::DATA_LIMIT)?))
        })?;
        let mut accepted = Vec::new();
        for spoil in &SPOILS {
            let accepts = |(case, input): (&&Case, &[u8])| match (spoil.apply)(input) {
                Some(spoilt) => {
                    let rejection = judge.validators.rejection_among(
                        case.files.as_deref(),
                        &spoilt,
                        &case.settings,
                    );
                    unless_failed(rejection.map(|why| why.is_none()))
                }
                None => Ok(false),
            };
            // What one case can take may be legal, but hardly what they all can.
            let mut all = tried.iter().zip(inputs.iter().map(|it| &it[..])).map(accepts);
            if all.find(|accepts| !matches!(accepts, Ok(true))).transpose()?.is_none() {
                accepted.push(spoil);
            }
        }
        let file = first.program.invocation.path().unwrap_or(judge.problem.base());
        let words: Vec<_> = accepted.iter().map(|spoil| spoil.words).collect();
        let warning = Finding::warning(
            Check::Inputs,
            file,
            format!("no validator rejects {}", words.join(", or ")),
        );
        let advisory = accepted.iter().all(|spoil| spoil.is_mild);
        Ok(if accepted.is_empty() {
            Vec::new()
        } else {
            vec![Finding { advisory, ..warning.named(WarningKind::LaxValidator) }]
        })
    })
}

/// A way to make an input invalid.
struct Spoil {
    /// `None` if the input does not lend itself to that.
    apply: fn(&[u8]) -> Option<Vec<u8>>,
    words: &'static str,
    /// The result may be legal, or no solution would notice.
    is_mild: bool,
}

const SPOILS: [Spoil; 4] = [
    Spoil {
        apply: |input| (!input.trim_ascii().is_empty()).then(Vec::new),
        words: "an empty input",
        is_mild: false,
    },
    Spoil {
        apply: |input| Some([input, b"\x01", JUNK.as_bytes()].concat()),
        words: "an input with a line of junk after it",
        is_mild: true,
    },
    Spoil {
        apply: with_huge_last_number,
        words: "an input whose last number has 40 digits",
        is_mild: true,
    },
    Spoil {
        apply: with_half_cut_off,
        words: "an input that ends before its first line's count is met",
        is_mild: false,
    },
];

fn with_huge_last_number(input: &[u8]) -> Option<Vec<u8>> {
    let body = input.trim_ascii_end();
    let start = body.iter().rposition(u8::is_ascii_whitespace).map_or(0, |space| space + 1);
    let digits = body[start..].strip_prefix(b"-").unwrap_or(&body[start..]);
    let is_small = (1..BIG_DIGITS).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit);
    is_small.then(|| [&input[..start], HUGE.as_bytes(), &input[body.len()..]].concat())
}

/// Only for an input whose first line has the number of the other lines.
fn with_half_cut_off(input: &[u8]) -> Option<Vec<u8>> {
    let lines: Vec<_> = input.split_inclusive(|&byte| byte == b'\n').collect();
    let count = (lines.len().checked_sub(1)?).to_string();
    let is_counted = lines[0].split(u8::is_ascii_whitespace).any(|token| token == count.as_bytes());
    (is_counted && lines.len() > 1).then(|| lines[..lines.len().div_ceil(2)].concat())
}
