//! Any text, in any of the languages, gives mutants that differ from it, and a schema.

#![no_main]

use countercase_generator::{Grammar, Schema, mutants_of};

libfuzzer_sys::fuzz_target!(|source: &str| {
    for grammar in [Grammar::C, Grammar::Cpp, Grammar::Java, Grammar::Python, Grammar::Rust] {
        let mutants = mutants_of(source, grammar);
        for mutant in &mutants {
            assert_ne!(mutant.applied_to(source), source);
            mutant.lines_in(source);
        }
        Schema::new(source, grammar, &mutants);
    }
});
