//! Both readers of both built-in problems: what reads leniently is strictly valid once normalised.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for problem in countercase_generator::builtins() {
        let exact = problem.normalise(bytes);
        if problem.validate(bytes).is_ok() {
            assert_eq!(exact.as_deref().map(str::as_bytes), Ok(bytes));
        }
        if let Ok(exact) = exact {
            assert_eq!(problem.validate(exact.as_bytes()), Ok(()));
            assert_eq!(problem.solve(bytes), problem.solve(exact.as_bytes()));
        }
    }
});
