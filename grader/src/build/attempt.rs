//! Runs a compiler so that the machine's trouble is never taken for a fault of the source.

use std::path::Path;
use std::time::Duration;

use rustix::process::{Resource, getrlimit};

use crate::model::RunLimits;
use crate::run::{ExitStatus, InheritedLimit, LimitExceeded, MEMORY_REFUSED, Outcome, Run};
use crate::util::{Error, Result, files, text};

/// A compiler that got less of its time than this was waiting for something other than a core.
const LEAST_SHARE: f64 = 0.005;
const PATIENCE: u32 = 20;

/// What tools say when the system refuses them something, and what the judge says of it.
const SHORTAGES: [(&str, Shortage); 9] = [
    ("no space left on device", Shortage::Disk),
    ("disk quota exceeded", Shortage::Disk),
    ("file size limit exceeded", Shortage::FileSize),
    ("file too large", Shortage::FileSize),
    ("too many open files", Shortage::Descriptors),
    // The dynamic loader has no words for it.
    (": error 24", Shortage::Descriptors),
    ("resource temporarily unavailable", Shortage::Processes),
    ("killed signal terminated program", Shortage::Memory),
    ("input/output error", Shortage::Device),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shortage {
    Disk,
    FileSize,
    Descriptors,
    Processes,
    Memory,
    Device,
}

impl Shortage {
    /// Whether the judge can see it too.
    fn is_evident(self, folders: &[&Path]) -> bool {
        let is_below =
            |resource, ample| getrlimit(resource).maximum.is_some_and(|hard| hard < ample);
        match self {
            Self::Disk => folders.iter().any(|folder| has_less_room(folder, 256 * files::MIB)),
            Self::FileSize => is_below(Resource::Fsize, 1024 * files::MIB),
            Self::Descriptors => is_below(Resource::Nofile, 1024),
            _ => false,
        }
    }

    fn error(self) -> Error {
        Error::judge(format!(
            "cannot compile: {}",
            match self {
                Self::Disk =>
                    "the disk is full (no space left on device); free some, or set TMPDIR",
                Self::FileSize =>
                    "the limit on the size of files is too low; raise it with `ulimit -f`",
                Self::Descriptors => "too many open files; raise the limit with `ulimit -n`",
                Self::Processes => "the system refuses to start another process",
                Self::Memory => "the system killed the compiler, most likely for want of memory",
                Self::Device => "a disk failed to read or write",
            }
        ))
    }
}

/// Calls `run` again with more patience if a busy machine made it pass its limit on wall time.
pub(super) fn despite_load<T>(
    limits: RunLimits,
    mut run: impl FnMut(RunLimits) -> Result<(Run, T)>,
) -> Result<(Run, T)> {
    let is_overdue = |outcome: &Outcome| outcome.exceeded == Some(LimitExceeded::Wall);
    let (first, kept) = run(limits)?;
    if !is_overdue(&first.outcome) || first.outcome.cpu < first.outcome.wall.mul_f64(LEAST_SHARE) {
        return Ok((first, kept));
    }
    drop(kept);
    let (second, kept) = run(RunLimits { wall: limits.wall * PATIENCE, ..limits })?;
    // One that hangs gets no further, however long it is given.
    let got_further = second.outcome.cpu > first.outcome.cpu * 2 + Duration::from_millis(50);
    if is_overdue(&second.outcome) && got_further {
        return Err(Error::judge(format!(
            "cannot compile: the machine is so busy that the compiler got {} of CPU time in {}",
            text::time(second.outcome.cpu),
            text::time(second.outcome.wall)
        )));
    }
    Ok((second, kept))
}

/// The judge's error, if a compiler that writes to `folders` failed for want of something.
pub(super) fn shortage_in(run: &Run, folders: &[&Path], sources: &str) -> Option<Error> {
    let output = String::from_utf8_lossy(&run.stdout);
    let with_output = |error: Error| error.with_output(&text::head(output.trim().as_bytes(), 500));
    if let Some(limit) = inherited_limit_behind(&run.outcome, &output) {
        return Some(with_output(Error::judge(format!("cannot compile: {limit}"))));
    }
    let (lowered, sources) = (output.to_lowercase(), sources.to_lowercase());
    // A source can put any words into a message about one of its lines.
    let is_about_a_line = |line: &str| line.split(':').any(|part| part.parse::<u32>().is_ok());
    let reported = SHORTAGES.iter().find(|(words, shortage)| {
        let mut lines = lowered.lines().filter(|line| line.contains(words)).peekable();
        lines.peek().is_some() && shortage.is_evident(folders)
            || !sources.contains(words) && lines.any(|line| !is_about_a_line(line))
    });
    let shortage = match (reported, run.outcome.exceeded, run.outcome.status) {
        (Some((_, shortage)), ..) => *shortage,
        (_, None, ExitStatus::Signalled(libc::SIGKILL)) => Shortage::Memory,
        (_, _, ExitStatus::Signalled(libc::SIGXFSZ)) if Shortage::FileSize.is_evident(folders) => {
            Shortage::FileSize
        }
        // Some tools fail without saying why.
        _ if folders.iter().any(|folder| has_less_room(folder, 16 * 1024)) => Shortage::Disk,
        _ => return None,
    };
    Some(with_output(shortage.error()))
}

/// The hard limit on CPU time or address space that the compiler, or one of its stages, ran into.
fn inherited_limit_behind(outcome: &Outcome, output: &str) -> Option<InheritedLimit> {
    let has_crashed = matches!(outcome.status, ExitStatus::Signalled(_))
        || ["signal terminated program", "internal compiler error"]
            .iter()
            .any(|it| output.contains(it));
    let was_refused = MEMORY_REFUSED.iter().any(|words| output.contains(words));
    let most_cpu = getrlimit(Resource::Cpu).maximum;
    match outcome.shortage {
        _ if outcome.exceeded.is_some() => None,
        Some(limit @ InheritedLimit::AddressSpace { .. }) if has_crashed || was_refused => {
            Some(limit)
        }
        _ => most_cpu
            .filter(|&most| has_crashed && outcome.cpu.as_secs_f64() > most as f64 * 0.9)
            .map(InheritedLimit::CpuSeconds),
    }
}

fn has_less_room(folder: &Path, bytes: u64) -> bool {
    rustix::fs::statvfs(folder).is_ok_and(|disk| {
        disk.f_bavail.saturating_mul(disk.f_frsize) < bytes
            || disk.f_files > 0 && disk.f_favail < 16
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::{CommandSpec, FakeRun, FakeRunner, RunOptions, Runner};

    fn fake_run(behaviour: FakeRun, limits: RunLimits) -> Run {
        let runner = FakeRunner::default();
        runner.define("cc", move |_| behaviour.clone());
        let program =
            runner.load(CommandSpec { argv: vec!["cc".into()], ..CommandSpec::default() });
        program.run(&RunOptions::new(limits), b"").unwrap()
    }

    /// How a compile ends under a limit of 10 s, when each try takes these seconds of CPU and of waiting.
    fn ending(tries: &[(f64, u64)]) -> Result<Option<LimitExceeded>> {
        let mut tries = tries.iter();
        let run = despite_load(RunLimits::generous(Duration::from_secs(10), 1, 1), |limits| {
            let &(cpu, idle) = tries.next().expect("it is not tried again");
            let (cpu, idle) = (Duration::from_secs_f64(cpu), Duration::from_secs(idle));
            Ok((fake_run(FakeRun { cpu, idle, ..FakeRun::default() }, limits), ()))
        });
        run.map(|(run, ())| run.outcome.exceeded)
    }

    #[test]
    fn only_cpu_time_or_a_hang_is_the_sources_fault() {
        assert_eq!(ending(&[(2.0, 100), (6.0, 100)]).unwrap(), None);
        assert_eq!(ending(&[(2.0, 100), (11.0, 100)]).unwrap(), Some(LimitExceeded::Cpu));
        assert_eq!(ending(&[(0.01, 9999)]).unwrap(), Some(LimitExceeded::Wall));
        assert_eq!(ending(&[(2.0, 9999), (2.0, 9999)]).unwrap(), Some(LimitExceeded::Wall));
        assert!(ending(&[(0.2, 9999), (4.0, 9999)]).unwrap_err().is_judges());
    }

    #[test]
    fn a_shortage_is_believed_unless_the_source_could_have_said_it() {
        let is_judges = |output: &str, source: &str| {
            let limits = RunLimits::generous(Duration::from_secs(1), 1, 1);
            let run = fake_run(FakeRun { code: 1, ..FakeRun::printing(output) }, limits);
            shortage_in(&run, &[], source).is_some_and(|error| error.is_judges())
        };
        assert!(is_judges("ld: final link failed: No space left on device", ""));
        assert!(is_judges("as: error while loading shared libraries: libz.so.1: Error 24", ""));
        assert!(!is_judges("a.c:1:2: error: #error No space left on device", ""));
        assert!(!is_judges("error: No space left on device", "\"no space left on device\""));
        assert!(!is_judges("ld: undefined reference to `main'", ""));
    }
}
