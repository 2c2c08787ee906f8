//! One of the judge's own programs: a reference, generator, validator, checker or grader.

use std::ffi::OsString;
use std::sync::{Arc, OnceLock};

use super::Protocol;
use crate::build::{Built, Invocation, Workshop};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::run::{Call, Limits, Outcome};
use crate::text;

/// What the parts of one problem share.
#[derive(Clone)]
pub(crate) struct Bench {
    pub(crate) context: Arc<Context>,
    pub(crate) workshop: Arc<Workshop>,
}

/// It is built when it is first needed.
pub(crate) struct Part {
    pub(crate) invocation: Invocation,
    pub(crate) limits: Limits,
    job: &'static str,
    bench: Bench,
    built: OnceLock<Result<Built>>,
}

impl Part {
    pub(crate) fn new(
        bench: &Bench,
        job: &'static str,
        invocation: Invocation,
        limits: Limits,
    ) -> Self {
        Self { invocation, limits, job, bench: bench.clone(), built: OnceLock::new() }
    }

    pub(crate) fn built(&self) -> Result<&Built> {
        let build =
            || self.bench.workshop.build_own(&self.bench.context, &self.invocation, self.job);
        self.built.get_or_init(build).as_ref().map_err(Error::clone)
    }

    /// The protocol that was `chosen`, or else the one that its source suggests.
    pub(super) fn protocol(&self, chosen: Option<Protocol>) -> Result<Protocol> {
        Ok(chosen.unwrap_or(if self.built()?.traits.uses_testlib {
            Protocol::Testlib
        } else {
            Protocol::Icpc
        }))
    }

    pub(crate) fn call(&self) -> Call {
        Call::new(self.limits)
    }

    /// What it prints. Anything but a clean exit is its failure.
    pub(crate) fn output<A: Into<OsString>>(
        &self,
        arguments: impl IntoIterator<Item = A>,
        stdin: &[u8],
    ) -> Result<Vec<u8>> {
        let run = self.built()?.program.run(&self.call().with(arguments), stdin)?;
        if run.outcome.code() == Some(0) { Ok(run.stdout) } else { Err(self.failure(&run.outcome)) }
    }

    pub(crate) fn failure(&self, outcome: &Outcome) -> Error {
        self.fault(&format!(
            "{}{}",
            outcome.describe(&self.limits),
            text::quoted_below(&outcome.stderr())
        ))
    }

    /// An error that names this part as the culprit.
    pub(crate) fn fault(&self, what_it_did: &str) -> Error {
        Error::Judge(format!(
            "the {} {} {what_it_did}",
            self.job,
            text::line(&self.invocation.name)
        ))
    }
}
