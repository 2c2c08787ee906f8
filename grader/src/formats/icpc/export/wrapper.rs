//! A folder with `build` and `run` scripts, which gives other programs the format's conventions.

use super::job::Export;
use crate::build::PortableProgram;
use crate::formats::writer::Archive;
use crate::model::Invocation;
use crate::util::{Error, Result, text};

const START: &str =
    "#!/bin/sh\n# Written by `countercase export`.\nhere=$(cd \"$(dirname \"$0\")\" && pwd)\n";

pub(super) struct Wrapper<'a> {
    export: &'a Export<'a>,
    folder: String,
    build: String,
    run: String,
}

impl<'a> Wrapper<'a> {
    pub(super) fn new(export: &'a Export<'a>, folder: String) -> Self {
        Self { export, folder, build: format!("{START}set -e\ncd \"$here\"\n"), run: START.into() }
    }

    /// `run` gets a function called `role` that starts the program.
    pub(super) fn add_program(
        &mut self,
        archive: &mut Archive,
        role: &str,
        program: &Invocation,
    ) -> Result<()> {
        let PortableProgram { files, build, run } = self.export.source.portable(program, role)?;
        let run = run.ok_or_else(|| {
            Error::usage(
                "a package needs it as a source file or a folder, with its arguments after it",
            )
            .about(&program.name)
        })?;
        for (name, path) in files {
            let name = format!("{}/{name}", self.folder);
            if archive.files.get(&name).is_some_and(|other| {
                other.source.as_ref().and_then(|it| it.canonicalize().ok())
                    != path.canonicalize().ok()
            }) {
                return Err(Error::bad_file(
                    &path,
                    "the checker and the interactor each have a file of this name; rename one",
                ));
            }
            archive.add_tree(&name, &path)?;
        }
        self.build.extend(build.map(|line| line + "\n"));
        let arguments: String = program
            .arguments
            .iter()
            .map(|word| format!(" {}", text::shell_word(word.as_bytes())))
            .collect();
        self.run += &format!("{role}() {{ {run}{arguments} \"$@\"; }}\n");
        Ok(())
    }

    pub(super) fn set(&mut self, variable: &str, value: &str) {
        self.run += &format!("{variable}={}\n", text::shell_word(value.as_bytes()));
    }

    pub(super) fn set_flag(&mut self, variable: &str, is_set: bool) {
        self.set(variable, if is_set { "yes" } else { "no" });
    }

    /// `body` is the rest of `run`.
    pub(super) fn finish(self, archive: &mut Archive, body: &str) {
        archive.add_script(format!("{}/build", self.folder), self.build + "chmod +x run\n");
        archive.add_script(format!("{}/run", self.folder), self.run + body);
    }
}
