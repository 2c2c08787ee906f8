//! One entry of `generators.yaml` that makes a case, or several with `count`.

use regex_lite::Regex;
use sha2::{Digest, Sha512};

use super::programs::ProgramFinder;
use crate::build::with_constants;
use crate::formats::icpc::Package;
use crate::formats::yaml::{Node, rewritten};
use crate::model::{
    ANSWER, CASE_SUFFIXES, CasePart, Finding, INPUT, ListedCase, ListedGenerator, PartLink,
    Solution, is_judged,
};
use crate::util::{Result, text};

/// A mapping with one of these is a case, and any other is a group. Older files say `input`.
const CASE_KEYS: [&str; 16] = [
    "generate",
    "input",
    "copy",
    "count",
    "match",
    "in",
    "ans",
    "out",
    "in.statement",
    "ans.statement",
    "in.download",
    "ans.download",
    "interaction",
    "yaml",
    "hint",
    "desc",
];

/// Those that groups and cases inherit. Older files have the last two, which change no file.
pub(super) const INHERITED_KEYS: [&str; 5] =
    ["solution", "random_salt", "retries", "type", "visualizer"];

pub(super) fn is_case(node: &Node) -> bool {
    !node.is_mapping() || CASE_KEYS.iter().any(|key| node.stated(key).is_some())
}

#[derive(Clone, Default)]
pub(super) struct Inherited {
    solution: Solution,
    salt: String,
    retries: Option<u32>,
}

pub(super) struct CaseReader<'a> {
    pub(super) package: &'a Package,
    pub(super) programs: &'a ProgramFinder<'a>,
    pub(super) source: &'a str,
}

impl CaseReader<'_> {
    pub(super) fn inherit(&self, outer: &Inherited, node: &Node) -> Result<Inherited> {
        let mut inner = outer.clone();
        if node.stated("solution").is_some() {
            let program = node.read("solution", |path| self.programs.solution(path))?;
            inner.solution = program.map_or(Solution::Nobody, |it| Solution::Program(it.into()));
        }
        if let Some(salt) = node.read("random_salt", Node::text)? {
            inner.salt = salt.into();
        }
        if let Some(retries) = node.get("retries") {
            let count = u32::try_from(retries.whole_number()?).ok().filter(|&count| count > 0);
            inner.retries = Some(count.ok_or_else(|| retries.must_be("at least 1"))?);
        }
        Ok(inner)
    }

    /// The case for one `value` of the entry's count.
    pub(super) fn read(
        &self,
        node: &Node,
        name: String,
        value: i64,
        outer: &Inherited,
        notes: &mut Vec<Finding>,
    ) -> Result<ListedCase> {
        let inherited = self.inherit(outer, node)?;
        let mut case = ListedCase::new(name, node.line());
        let source =
            if node.is_mapping() { node.get("generate").or(node.get("input")) } else { Some(node) };
        if let Some(source) = source {
            match source.text()?.strip_suffix(INPUT) {
                Some(stem) if source.key != "generate" => {
                    case.copied = Some(self.programs.beside_plan(stem))
                }
                _ => case.generator = Some(self.generator(source, node, value, &inherited)?),
            }
        }
        if node.is_mapping() {
            notes.extend(node.unknown_keys(&[&CASE_KEYS[..], &INHERITED_KEYS].concat(), &[])?);
            if let Some(stem) = node.read("copy", Node::text)? {
                case.copied = Some(self.programs.beside_plan(stem));
            }
            self.add_parts(&mut case, node)?;
            case.patterns = patterns(node, notes)?;
        }
        let has_input = case.texts.iter().any(|part| part.suffix.starts_with(INPUT));
        if case.generator.is_none() && case.copied.is_none() && !has_input {
            return Err(node.refuse("a case needs `generate`, `copy` or `in`"));
        }

        let is_talking = self.package.is_interactive || self.package.passes > 1;
        let is_answered = is_judged(&case.name) || case.name.starts_with("fuzz/");
        case.solution = if is_answered && (self.package.answer_is_output || is_talking) {
            inherited.solution
        } else {
            Solution::Nobody
        };
        case.shows_dialogue = is_talking && case.name.starts_with("sample/");
        Ok(case)
    }

    fn generator(
        &self,
        command: &Node,
        case: &Node,
        value: i64,
        inherited: &Inherited,
    ) -> Result<ListedGenerator> {
        let mut line = with_constants(command.text()?, &self.package.constants);
        if case.get("count").is_some() {
            line = line.replace("{count}", &value.to_string());
        }
        let words = text::command_words(&line);
        let mut words = words.ok_or_else(|| command.refuse("a quote is not closed"))?;
        let Some(name) = words.next() else {
            return Err(command.refuse("a case needs `generate`, `copy` or `in`"));
        };
        let arguments = words.map(|word| with_plain_seed(&word).replace("{name}", "testcase"));
        Ok(ListedGenerator {
            program: self.programs.generator(&name, command)?,
            arguments: arguments.collect(),
            seed: seed(&inherited.salt, value, &line),
            attempts: inherited.retries.unwrap_or(1),
            written_file: None,
        })
    }

    /// The files that stand in the entry, as texts or as links.
    fn add_parts(&self, case: &mut ListedCase, node: &Node) -> Result<()> {
        for suffix in CASE_SUFFIXES {
            let Some(part) = node.get(&suffix[1..]) else { continue };
            if suffix == ".yaml" && part.is_mapping() {
                case.texts.push(CasePart { suffix, text: rewritten(part, self.source) });
            } else if let Some(link) = part.get("link") {
                let kind = if suffix.starts_with(INPUT) { INPUT } else { ANSWER };
                let targets =
                    CASE_SUFFIXES.into_iter().filter(|it| it.starts_with(kind) && *it != suffix);
                let targets = targets.filter(|it| *it != ".interaction").map(|it| (&it[1..], it));
                case.links
                    .push(PartLink { suffix, target: link.choice(&targets.collect::<Vec<_>>())? });
            } else {
                let mut text = part.text()?.to_owned();
                if !text.is_empty() && !text.ends_with('\n') {
                    text.push('\n');
                }
                case.texts.push(CasePart { suffix, text });
            }
        }
        Ok(())
    }
}

/// The number in `{seed:7}` only changes the command, and so the seed.
fn with_plain_seed(word: &str) -> String {
    let plain = |(before, rest): (&str, &str)| {
        let (number, after) = rest.split_once('}')?;
        let is_number = !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| format!("{before}{{seed}}{after}"))
    };
    word.split_once("{seed:").and_then(plain).unwrap_or_else(|| word.into())
}

/// The lowest 31 bits of a hash of the salt, the count and the command as it is written.
fn seed(salt: &str, value: i64, command: &str) -> u32 {
    let count = if value == 1 { String::new() } else { format!(":{}", i128::from(value) - 1) };
    let hash = Sha512::digest(format!("{salt}{count}{}", command.trim()));
    u32::from_be_bytes([hash[60], hash[61], hash[62], hash[63]]) & (u32::MAX >> 1)
}

fn patterns(case: &Node, notes: &mut Vec<Finding>) -> Result<Vec<CasePart>> {
    let Some(all) = case.get("match") else { return Ok(Vec::new()) };
    let by_file =
        if all.is_mapping() { [all.get("in"), all.get("ans")] } else { [Some(all), None] };
    let mut found = Vec::new();
    for (suffix, node) in [INPUT, ANSWER].into_iter().zip(by_file) {
        for item in node.iter().flat_map(|node| node.items().unwrap_or(std::slice::from_ref(node)))
        {
            // Python's `\Z` is the very end.
            let text = format!("(?ms){}", item.text()?.replace("\\Z", "\\z"));
            match Regex::new(&text) {
                Ok(_) => found.push(CasePart { suffix, text }),
                Err(why) => {
                    notes.push(item.unsupported(format!(
                        "this pattern is not checked: {}",
                        text::line(&why.to_string())
                    )));
                }
            }
        }
    }
    Ok(found)
}
