//! What a traced build says about one of its runs: where it went, and what it compared.

use countercase_generator::Operands;

use super::outcome::Outcome;

const MARK: &[u8] = b"\n#trace ";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Trace {
    /// How many blocks of code ran. Unlike time, it is the same in every run.
    pub(crate) work: u64,
    pub(crate) edges: Vec<EdgeCount>,
    pub(crate) comparisons: Vec<Comparison>,
}

/// A step from one block to another, named by a hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct EdgeCount {
    pub(crate) edge: u16,
    /// It stops at 255.
    pub(crate) count: u8,
}

/// A place in the code that compares integers, named by a hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Comparison {
    pub(crate) site: u16,
    /// One bit for each outcome that it had, such as equal or off by one.
    pub(crate) outcomes: u8,
    /// The closest that differed; equal if none did.
    pub(crate) operands: Operands,
}

impl Trace {
    /// `None` if the run wrote none, as after a crash or `_exit`.
    pub(crate) fn of(outcome: &Outcome) -> Option<Self> {
        Self::in_stderr(&outcome.stderr_tail)
    }

    fn in_stderr(stderr: &[u8]) -> Option<Self> {
        let rest = &stderr[memchr::memmem::rfind(stderr, MARK)? + MARK.len()..];
        let line = str::from_utf8(&rest[..memchr::memchr(b'\n', rest)?]).ok()?;
        let numbers = line.split(' ').map(|word| u64::from_str_radix(word, 16).ok());
        let numbers: Vec<_> = numbers.collect::<Option<_>>()?;
        let (&work, numbers) = numbers.split_first()?;
        let end = numbers.iter().position(|&number| number == 0)?;
        let edges =
            numbers[..end].iter().map(|&it| EdgeCount { edge: (it >> 8) as u16, count: it as u8 });
        let comparisons =
            numbers[end + 1..].as_chunks().0.iter().map(|&[head, left, right]| Comparison {
                site: (head >> 8) as u16,
                outcomes: head as u8,
                operands: Operands([left as i64, right as i64]),
            });
        Some(Self { work, edges: edges.collect(), comparisons: comparisons.collect() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_whole_trace_is_read_among_what_the_program_printed() {
        let trace =
            Trace::in_stderr(b"\n#trace 1 0\ndebug\n#trace 2a 1003 0 205 ffffffffffffffff 7\nbye")
                .unwrap();
        assert_eq!((trace.work, &trace.edges[..]), (42, &[EdgeCount { edge: 16, count: 3 }][..]));
        assert_eq!(
            trace.comparisons,
            [Comparison { site: 2, outcomes: 5, operands: Operands([-1, 7]) }]
        );
        for spoilt in [&b""[..], b"\n#trace 1 0", b"\n#trace x 0\n", b"\n#trace 1 2\n"] {
            assert_eq!(Trace::in_stderr(spoilt), None);
        }
    }
}
