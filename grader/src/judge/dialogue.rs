//! What is said when the jury's solution runs on an interactive or multi-pass case.

use super::jury_program::JuryProgram;
use super::problem::Judge;
use super::result::{TestInput, TestResult};
use super::submission::SubmissionRunner;
use crate::model::{DialogueLine, Speaker, with_gaps};
use crate::run::Concurrency;
use crate::util::Result;

pub(crate) struct Conversation {
    /// As in a `.interaction` file. `None` if it is too long to have been kept whole.
    pub(crate) transcript: Option<Vec<u8>>,
    /// What a testlib interactor wrote for the checker.
    pub(crate) interactor_output: Vec<u8>,
}

/// Anything but AC is the solution's failure.
pub(crate) fn converse(
    judge: &Judge,
    solution: &JuryProgram,
    test: &TestInput<'_>,
) -> Result<Conversation> {
    let runner = SubmissionRunner::new(judge, solution.built()?, solution.limits.cpu);
    let mut passes = Vec::new();
    let mut record = |input: &[u8], pass: &TestResult| {
        passes.push(match &pass.dialogue {
            Some(lines) => transcript_of(lines),
            None => Some([marked(b'<', input), marked(b'>', &pass.stdout)].concat()),
        });
    };
    let result = runner.run_recorded_passes(test, Concurrency::Shared, &mut record)?;
    if !result.passed() {
        let error = solution.fault(&format!("gets {}", result.verdict));
        return Err(error.with_output(&result.message.unwrap_or_default()));
    }
    let transcript =
        passes.into_iter().collect::<Option<Vec<_>>>().map(|passes| passes.join(&b"---\n"[..]));
    Ok(Conversation { transcript, interactor_output: result.interactor_output })
}

fn transcript_of(lines: &[DialogueLine]) -> Option<Vec<u8>> {
    let written = |(gap, line): (usize, &DialogueLine)| {
        let mark = if line.from == Speaker::Interactor { b'<' } else { b'>' };
        (gap == 0 && !line.text.ends_with('…')).then(|| marked(mark, line.text.as_bytes()))
    };
    Some(with_gaps(lines).map(written).collect::<Option<Vec<_>>>()?.concat())
}

fn marked(mark: u8, text: &[u8]) -> Vec<u8> {
    let lines = text.strip_suffix(b"\n").unwrap_or(text).split(|&byte| byte == b'\n');
    lines.flat_map(|line| [&[mark], line, b"\n"].concat()).collect()
}
