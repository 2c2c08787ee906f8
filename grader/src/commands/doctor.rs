//! `doctor`: which compilers and protections this machine has.

use crate::build::{Context, Language, Tool, Tools};
use crate::formats::read_languages;
use crate::model::{Event, LanguageStatus, MachineSummary};
use crate::run::{Stderr, protections};
use crate::util::{Exit, Result, pool, text};

pub(crate) fn doctor(context: &Context) -> Result<Exit> {
    let languages = read_languages(None, None)?;
    let mut sorted: Vec<_> = languages.all().iter().collect();
    sorted.sort_by_key(|language| &language.name);
    let summary = MachineSummary {
        languages: pool::map(sorted.into_iter(), |language| {
            language_status(&context.tools, language)
        })?,
        protections: protections(),
        cache: context.cache.root()?.into(),
    };
    context.events.emit(&Event::MachineChecked(&summary))?;
    Ok(Exit::Passed)
}

fn language_status(tools: &Tools, language: &Language) -> Result<LanguageStatus> {
    let found: Result<Vec<_>> = language.tools().into_iter().map(|tool| tools.find(tool)).collect();
    let compiler = match found.as_deref() {
        Ok([tool, ..]) => format!("{} ({})", version_of(tools, tool)?, text::path(&tool.path)),
        Ok([]) => String::new(),
        Err(error) if language.install.is_empty() => error.to_string(),
        Err(_) => format!("install {}", language.install),
    };
    Ok(LanguageStatus {
        name: language.name.clone(),
        extensions: language.extensions.clone(),
        is_installed: found.is_ok(),
        compiler,
    })
}

fn version_of(tools: &Tools, tool: &Tool) -> Result<String> {
    for argument in ["--version", "version"] {
        if let Some(reply) = tools.ask(tool, &[argument], Stderr::IntoStdout)? {
            return Ok(reply.lines().next().unwrap_or_default().into());
        }
    }
    Ok(String::new())
}
