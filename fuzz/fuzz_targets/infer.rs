//! Inference: a spec that it gives accepts every input. A zero byte separates the inputs.
#![no_main]

use countercase_generator::{Example, Inputs, Purpose, Seed, Spec, infer};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let inputs = bytes.split(|&byte| byte == 0).take(4);
    let examples: Vec<_> = inputs.map(|bytes| Example { name: "", bytes }).collect();
    // It answers at random, and stops the probing once inputs grow.
    let fickle = |input: &str| (input.len() < 60).then(|| Seed(1).named(input).0 % 4 > 0);
    let has_validator = bytes.len() % 16 == 0;
    if let Ok(inferred) = infer(&examples, if has_validator { Some(&fickle) } else { None }, Purpose::Generating) {
        let spec = Spec::parse(inferred.text.as_bytes()).unwrap();
        assert!(examples.iter().all(|example| spec.normalise(example.bytes).is_ok()));
    }
});
