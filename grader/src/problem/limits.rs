//! Which limits apply: the command line's, then the configuration's, then the problem's own.

use std::time::Duration;

use countercase_generator::Builtin;

use super::config::{LimitChoices, Mebibytes, Seconds};
use super::package::{Package, Timing};
use crate::build::Syntax;
use crate::files::{DATA_LIMIT, MIB};
use crate::report::CaseLimits;
use crate::run::Limits;

#[derive(Clone, Copy, Debug)]
pub(crate) struct LimitRules {
    /// `None` where a package derives it from its submissions.
    pub(crate) time: Option<Duration>,
    pub(crate) memory_mib: u64,
    pub(crate) output_mib: u64,
    pub(crate) timing: Timing,
    pub(super) compile: Limits,
    /// For validators, checkers and graders.
    pub(super) checking: Limits,
    /// For generators and references.
    pub(crate) producing: Limits,
    allowances: bool,
    sanitized: bool,
    time_is_explicit: bool,
    memory_is_explicit: bool,
}

pub(crate) const USUAL_TIME: Duration = Duration::from_secs(2);

pub(super) struct LimitSources<'a> {
    pub(super) explicit: LimitChoices,
    pub(super) configured: LimitChoices,
    pub(super) package: Option<&'a Package>,
    pub(super) builtin: Option<&'a dyn Builtin>,
    /// Whether the problem was asked for by a built-in name.
    pub(super) by_name: bool,
    pub(super) sanitized: bool,
}

impl LimitRules {
    pub(super) fn new(sources: &LimitSources<'_>) -> Self {
        let LimitSources { explicit, configured, package, builtin, .. } = *sources;
        let stated = package.map(|package| package.limits.clone()).unwrap_or_default();
        let facts = builtin.map(Builtin::facts);
        let seconds = |choices: [Option<Seconds>; 3]| {
            choices.into_iter().flatten().next().map(|chosen| chosen.0)
        };
        let mib = |choices: [Option<Mebibytes>; 3]| {
            choices.into_iter().flatten().next().map(|chosen| chosen.0)
        };
        let usual = |in_package: u64, elsewhere: u64| {
            if package.is_some() { in_package } else { elsewhere }
        };
        let own_time =
            facts.map(|facts| facts.time_limit).or(package.is_none().then_some(USUAL_TIME));
        let judge_time = |stated, usual| {
            seconds([explicit.judge_time, configured.judge_time, stated])
                .unwrap_or(Duration::from_secs(usual))
        };
        let compile_time =
            seconds([explicit.compile_time, configured.compile_time, stated.compilation_time]);
        let or_usual = |stated: Option<Mebibytes>, usual| stated.map_or(usual, |stated| stated.0);
        Self {
            time: seconds([explicit.time, configured.time, stated.time_limit]).or(own_time),
            memory_mib: mib([explicit.memory, configured.memory, stated.memory])
                .or(facts.map(|facts| facts.memory_mib))
                .unwrap_or(usual(2048, 256)),
            output_mib: mib([explicit.output, configured.output, stated.output])
                .unwrap_or(usual(8, 64)),
            timing: package.map(|package| package.timing).unwrap_or_default(),
            compile: Limits::generous(
                compile_time.unwrap_or(Duration::from_secs(usual(60, 30))),
                or_usual(stated.compilation_memory, 2048),
                4 * MIB,
            ),
            checking: Limits::generous(
                judge_time(stated.validation_time, usual(60, 10)),
                or_usual(stated.validation_memory, 2048),
                or_usual(stated.validation_output, 8) * MIB,
            ),
            producing: Limits::generous(judge_time(None, usual(60, 20)), 4096, DATA_LIMIT / 4),
            allowances: configured.allowances.unwrap_or(sources.by_name),
            sanitized: sources.sanitized,
            time_is_explicit: explicit.time.is_some(),
            memory_is_explicit: explicit.memory.is_some(),
        }
    }

    /// The limits for a submission in `syntax`, given the problem's time limit.
    pub(crate) fn for_submission(&self, time: Duration, syntax: Syntax) -> CaseLimits {
        let (memory, second) = (self.memory_mib, Duration::from_secs(1));
        let (more_time, more_memory) = match syntax {
            Syntax::Java if self.allowances => (time * 2 + second, memory * 2 + 16),
            Syntax::Python if self.allowances => (time * 3 + second * 2, memory * 2 + 32),
            // AddressSanitizer slows a program and holds freed memory back.
            Syntax::C if self.sanitized => (time * 4, memory * 3 + 512),
            _ => (time, memory),
        };
        CaseLimits {
            time: if self.time_is_explicit { time } else { more_time },
            memory_mib: if self.memory_is_explicit { memory } else { more_memory },
            output_mib: self.output_mib,
        }
    }
}
