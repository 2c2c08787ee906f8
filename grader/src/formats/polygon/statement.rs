//! The LaTeX statements, without the commands of Polygon's `olymp.sty`.

use std::path::PathBuf;

use regex_lite::Regex;

use super::xml::Element;
use crate::model::{Finding, Statement};
use crate::util::{Result, files, text};

const LANGUAGES: [(&str, &str); 24] = [
    ("english", "en"),
    ("russian", "ru"),
    ("chinese", "zh"),
    ("ukrainian", "uk"),
    ("spanish", "es"),
    ("portuguese", "pt"),
    ("french", "fr"),
    ("german", "de"),
    ("italian", "it"),
    ("polish", "pl"),
    ("romanian", "ro"),
    ("turkish", "tr"),
    ("arabic", "ar"),
    ("persian", "fa"),
    ("japanese", "ja"),
    ("korean", "ko"),
    ("vietnamese", "vi"),
    ("hungarian", "hu"),
    ("czech", "cs"),
    ("kazakh", "kk"),
    ("uzbek", "uz"),
    ("azerbaijani", "az"),
    ("indonesian", "id"),
    ("hebrew", "he"),
];

const SECTIONS: [(&str, &str); 7] = [
    ("\\InputFile", "\\section*{Input}"),
    ("\\OutputFile", "\\section*{Output}"),
    ("\\Interaction", "\\section*{Interaction}"),
    ("\\Scoring", "\\section*{Scoring}"),
    ("\\Notes", "\\section*{Notes}"),
    ("\\Note", "\\section*{Note}"),
    ("\\end{problem}", ""),
];

const SPELLINGS: [(&str, &str); 3] =
    [("\\t{", "\\texttt{"), ("{shortitems}", "{itemize}"), ("{shortnums}", "{enumerate}")];

pub(super) fn read_statements(
    root: Element<'_>,
    notes: &mut Vec<Finding>,
) -> Result<Vec<Statement>> {
    let mut statements = Vec::new();
    for element in root.all("statements/statement") {
        if element.attribute("type") != Some("application/x-tex") {
            continue;
        }
        let (source, language) = (element.file()?, element.required_attribute("language")?);
        // Judging needs no statement, and `export` names the files that it leaves out.
        let Ok(latex) = files::read_text(&source, files::MIB) else { continue };
        let Some((_, code)) = LANGUAGES.iter().find(|(name, _)| *name == language) else {
            let message = format!(
                "the language `{}` is unknown, so its statement is not exported",
                text::line(language)
            );
            notes.push(element.unsupported(message));
            continue;
        };
        let name = root
            .all("names/name")
            .into_iter()
            .find(|name| name.attribute("language") == Some(language));
        let title = name.and_then(|name| name.attribute("value")).or(root.attribute("short-name"));
        let is_picture =
            |path: &PathBuf| matches!(&*files::extension_of(path), "png" | "jpg" | "jpeg" | "pdf");
        let pictures =
            files::entries(files::folder_of(&source))?.into_iter().filter(is_picture).collect();
        statements.push(Statement {
            language: (*code).into(),
            title: title.unwrap_or_default().into(),
            latex: sections(&latex),
            source,
            pictures,
        });
    }
    Ok(statements)
}

/// Polygon writes each of its commands on a line of its own.
fn sections(latex: &str) -> String {
    let mut kept = String::new();
    let mut is_in_examples = false;
    for line in latex.lines() {
        let command = line.trim();
        is_in_examples |= command == "\\begin{example}";
        if !is_in_examples
            && !matches!(command, "\\Example" | "\\Examples")
            && !command.starts_with("\\begin{problem}")
        {
            kept +=
                SECTIONS.iter().find(|(own, _)| *own == command).map_or(line, |(_, plain)| plain);
            kept.push('\n');
        }
        is_in_examples &= command != "\\end{example}";
    }
    let plain = SPELLINGS.iter().fold(kept, |text, (own, plain)| text.replace(own, plain));
    // Polygon asks for these sizes of a picture, and other LaTeX drivers refuse them.
    let sizes =
        Regex::new(r"([\[,])\s*(natwidth|natheight|bb)\s*=[^,\]]*").expect("the pattern is valid");
    sizes.replace_all(plain.trim(), "$1").into_owned() + "\n"
}
