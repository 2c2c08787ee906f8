//! The spec parser: what it accepts generates only inputs that it validates.
#![no_main]

use countercase_generator::{Inputs, Seed, Spec};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(spec) = Spec::parse(bytes) else { return };
    if let Ok(input) = spec.stress_input(Seed(1), 3, 5) {
        assert_eq!(spec.validate(input.text.as_bytes()), Ok(()));
    }
});
