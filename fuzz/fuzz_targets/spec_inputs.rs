//! The strict and lenient readers of inputs, under each of the tests' specs.
#![no_main]

use std::sync::LazyLock;

use countercase_generator::{Inputs, Seed, Spec};

static SPECS: LazyLock<Vec<Spec>> = LazyLock::new(|| {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../generator/tests/specs");
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| Spec::parse(&std::fs::read(path).unwrap()).unwrap()).collect()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for spec in SPECS.iter() {
        let exact = spec.normalise(bytes);
        assert!(exact.is_ok() || spec.validate(bytes).is_err());
        if let Ok(exact) = exact {
            assert_eq!(spec.validate(exact.as_bytes()), Ok(()));
            assert!(spec.neighbour(&exact, Seed(1)).is_none_or(|new| spec.validate(new.as_bytes()).is_ok()));
        }
    }
});
