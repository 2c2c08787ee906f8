//! Every public item of the three crates, used as an outside program would use it.
//!
//! Types are written out, and enums and structs that are promised whole are matched whole, so that a
//! change which would break such a program breaks this build.

mod generator;
mod grader;
mod solver;

/// Compiles only if each type has the traits, and can be shared between threads.
macro_rules! implements {
    ($($kind:ty),+: $($bounds:tt)+) => {{
        fn check<T: Send + Sync + std::fmt::Debug + $($bounds)+>() {}
        $(check::<$kind>();)+
    }};
}
use implements;
