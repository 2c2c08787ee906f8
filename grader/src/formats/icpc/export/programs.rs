//! Writes the validators and checkers: as they are where they keep the format's conventions, and else
//! with a script around them.

use std::path::Path;

use super::job::Export;
use super::settings::{SPEC_VALIDATOR, added_arguments};
use super::wrapper::Wrapper;
use crate::formats::icpc::version::Version;
use crate::formats::layout::legal_name;
use crate::formats::writer::Archive;
use crate::model::{InputValidator, Invocation, Protocol};
use crate::util::{Error, Result, files, refuse, text};

pub(super) fn add_programs(archive: &mut Archive, export: &Export<'_>) -> Result<()> {
    let (problem, mut added) = (export.problem, Vec::new());
    for case in &export.source.suite()?.cases {
        added.extend(added_arguments(export, case).into_iter().step_by(2));
        added.sort();
        added.dedup();
    }
    for validator in &problem.programs.validators {
        add_input_validator(archive, export, validator, &added)?;
    }
    if let Some(spec) = problem.spec() {
        archive.add(format!("input_validators/{SPEC_VALIDATOR}.cpp"), spec.validator_source());
        archive.account_for(problem.spec_path());
    }
    add_output_validators(archive, export)
}

/// `added` are the options that the groups pass to all the validators, though they are meant for some.
fn add_input_validator(
    archive: &mut Archive,
    export: &Export<'_>,
    validator: &InputValidator,
    added: &[String],
) -> Result<()> {
    let program = &validator.program;
    let protocol = export.source.detected_protocol("validator", program);
    let is_testlib = matches!(protocol, Ok(Protocol::Testlib));
    let is_regular =
        validator.requires_42 && !is_testlib && program.arguments.is_empty() && added.is_empty();
    // Checktestdata and Viva have conventions of their own, which every judge knows.
    let has_own_language = |path: &Path| matches!(&*files::extension_of(path), "ctd" | "viva");
    if let Some(path) = program.path().filter(|path| is_regular || has_own_language(path)) {
        let beside = files::entries(files::folder_of(path))?;
        let headers = beside.iter().filter(|other| files::is_support_file(other) && path.is_file());
        return headers.map(|it| &**it).chain([path]).try_for_each(|path| {
            archive.add_tree(&format!("input_validators/{}", files::name_of(path)), path)
        });
    }
    let can_wrap = protocol.is_ok() && export.source.portable(program, "")?.run.is_some();
    let Some(path) = program.path().filter(|_| can_wrap) else {
        let name = text::line(&program.name);
        export.source.warn(&format!(
            "the validator {name} is left out, since it is no source that builds here"
        ));
        return Ok(());
    };
    let mut folder =
        format!("input_validators/{}", legal_name(&files::name_of(&path.with_extension(""))));
    while archive.has_folder(&folder) {
        folder.push('_');
    }
    let mut wrapper = Wrapper::new(export, folder);
    wrapper.add_program(archive, "validator", program)?;
    let not_for_it: Vec<_> = added
        .iter()
        .map(String::as_str)
        .filter(|option| !is_testlib || *option != "--group")
        .collect();
    wrapper.set("not_for_it", &not_for_it.join(" "));
    wrapper.set_flag("accepts_with_zero", !validator.requires_42 || is_testlib);
    wrapper.finish(archive, include_str!("scripts/input_validator.sh"));
    Ok(())
}

fn add_output_validators(archive: &mut Archive, export: &Export<'_>) -> Result<()> {
    let (programs, all) = (&export.problem.programs, export.output_validators());
    let is_testlib = export.protocol == Protocol::Testlib;
    let needs_script =
        is_testlib || export.completes_scores() || all.iter().any(|it| !it.arguments.is_empty());
    let takes_several =
        export.version == Version::Legacy && programs.interactor.is_none() && !needs_script;
    let is_testlib_pair = is_testlib && programs.checkers.len() == 1;
    if all.len() > 1 && !takes_several && !is_testlib_pair {
        refuse!("this format takes one output validator, and the problem has {}", all.len());
    }
    let folder_for = |program: &Invocation| {
        let folder = export.version.output_validator_folder();
        let name = legal_name(&files::name_of(
            &program.path().unwrap_or("checker".as_ref()).with_extension(""),
        ));
        if export.version == Version::Legacy { format!("{folder}/{name}") } else { folder.into() }
    };
    let Some(&first) = all.first().filter(|_| needs_script) else {
        return all
            .iter()
            .try_for_each(|program| add_as_it_is(archive, export, &folder_for(program), program));
    };

    let mut wrapper = Wrapper::new(export, folder_for(first));
    wrapper.set("protocol", if is_testlib { "testlib" } else { "icpc" });
    if is_testlib {
        let scoring = export.problem.scoring;
        wrapper.set(
            "scores",
            match (scoring.is_scored, scoring.has_percentages) {
                (false, _) => "none",
                (true, false) => "points",
                (true, true) => "percent",
            },
        );
        wrapper.set_flag("has_checker", !programs.checkers.is_empty());
        wrapper.set_flag("has_interactor", programs.interactor.is_some());
    }
    for program in &programs.checkers {
        wrapper.add_program(archive, "checker", program)?;
    }
    if let Some(program) = &programs.interactor {
        wrapper.add_program(archive, if is_testlib { "interactor" } else { "checker" }, program)?;
    }
    let body = concat!(
        include_str!("scripts/testlib_verdict.sh"),
        include_str!("scripts/output_validator.sh")
    );
    wrapper.finish(archive, body);
    Ok(())
}

fn add_as_it_is(
    archive: &mut Archive,
    export: &Export<'_>,
    folder: &str,
    program: &Invocation,
) -> Result<()> {
    let Some(path) = program.path() else {
        return Err(
            Error::usage("a package's checker must be a file or a folder").about(&program.name)
        );
    };
    // This refuses a program that needs files from elsewhere.
    let needed = export.source.portable(program, "")?.files;
    if path.is_dir() {
        return archive.add_tree(folder, path);
    }
    for (name, file) in &needed {
        // Of several Python files, the format starts this one.
        let is_main = needed.len() > 1 && file == path && files::extension_of(path) == "py";
        archive
            .add_tree(&format!("{folder}/{}", if is_main { "__main__.py" } else { name }), file)?;
    }
    Ok(())
}
