//! The extra time and memory that some languages and builds get.

use std::time::Duration;

use crate::build::Syntax;
use crate::model::{CaseLimits, ProblemLimits};

/// The limits for a submission in `syntax`, given the problem's time limit.
pub(super) fn submission_limits(
    limits: &ProblemLimits,
    time: Duration,
    syntax: Syntax,
    is_sanitized: bool,
) -> CaseLimits {
    let plain = limits.with_time(time);
    let (memory, second) = (plain.memory_mib, Duration::from_secs(1));
    let (more_time, more_memory) = match syntax {
        Syntax::Java | Syntax::Kotlin | Syntax::CSharp if limits.has_allowances => {
            (time * 2 + second, memory * 2 + 16)
        }
        Syntax::Python if limits.has_allowances => (time * 3 + second * 2, memory * 2 + 32),
        // AddressSanitizer slows a program and holds freed memory back.
        Syntax::C if is_sanitized => (time * 4, memory * 3 + 512),
        _ => return plain,
    };
    CaseLimits {
        time: limits.explicit.time.unwrap_or(more_time),
        memory_mib: limits.explicit.memory_mib.unwrap_or(more_memory),
        ..plain
    }
}
