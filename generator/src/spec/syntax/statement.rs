//! Statements and blocks.

use super::ast::{Edges, File, Line, Rounds, Statement, StatementKind, Subtask};
use super::field::{RULES, line, line_tail};
use super::formula::{arithmetic, condition, extent, range};
use super::lexer::{
    ParseResult, Source, expected, keyword, keyword_from, label, line_end, literal_integer, name,
    offset, require, rest_of_line, symbol,
};
use crate::spec::error::{OffsetError, quoted};
use crate::spec::graph::GraphProperties;
use crate::suggest::did_you_mean;

const VERSION: &str = "1";
const MAX_DEPTH: usize = 8;
const MAX_SUBTASKS: usize = 32;

const TREE_HINT: &str = "a tree looks like `tree on 1..n: u, v`";
const GRAPH_HINT: &str = "a graph looks like `graph on 1..n with m edges, simple, connected: u, v`";

type PropertyField = fn(&mut GraphProperties) -> &mut bool;
const PROPERTIES: [(&str, PropertyField); 4] = [
    ("directed", |properties| &mut properties.directed),
    ("simple", |properties| &mut properties.simple),
    ("connected", |properties| &mut properties.connected),
    ("acyclic", |properties| &mut properties.acyclic),
];

pub(in crate::spec) fn parse(source: &str) -> ParseResult<File<'_>> {
    let input = &mut Source::new(source);
    skip_empty_lines(input);
    if opens(input, "version") {
        version(input)?;
    }
    let statements = statements(input, 0)?;
    let subtasks = subtasks(input)?;
    if !input.is_empty() {
        return Err(OffsetError::new(offset(input), "this `}` closes no block").hint("remove it"));
    }
    if statements.is_empty() {
        return Err(OffsetError::new(0, "the spec describes no input")
            .hint("write one statement for each input line, such as `n in 1..100`"));
    }
    Ok(File { statements, subtasks })
}

fn subtasks<'a>(input: &mut Source<'a>) -> ParseResult<Vec<Subtask<'a>>> {
    const HINT: &str = "a subtask looks like `subtask small: n <= 100 and a[i] <= 10`";
    let mut subtasks: Vec<Subtask> = Vec::new();
    while opens(input, "subtask") {
        let name = label(input).ok_or_else(|| expected(input, "a name").hint(HINT))?;
        if subtasks.iter().any(|subtask| subtask.name.text == name.text) {
            let cause = format!("there is already a subtask {}", quoted(name.text));
            return Err(OffsetError::new(name.at, cause).hint("join their conditions with `and`"));
        }
        if subtasks.len() == MAX_SUBTASKS {
            return Err(OffsetError::new(name.at, "there are too many subtasks")
                .hint(format!("a spec has at most {MAX_SUBTASKS}")));
        }
        require(input, ":", HINT)?;
        subtasks.push(Subtask { name, condition: condition(input)? });
        end_of_statement(input)?;
        skip_empty_lines(input);
    }
    if !subtasks.is_empty() && !input.is_empty() {
        return Err(misplaced_subtask(subtasks[0].name.at));
    }
    Ok(subtasks)
}

fn misplaced_subtask(at: usize) -> OffsetError {
    OffsetError::new(at, "subtasks must come last, outside any block")
        .hint("move it to the end; it can name the values inside blocks from there")
}

fn version(input: &mut Source) -> ParseResult<()> {
    let (at, hint) = (offset(input), format!("the only version is {VERSION}"));
    match literal_integer(input) {
        Some(VERSION) => end_of_statement(input),
        Some(other) => {
            let cause = format!("spec version {} is unknown", quoted(other));
            Err(OffsetError::new(at, cause).hint(hint))
        }
        None => Err(expected(input, "a version number").hint(hint)),
    }
}

fn skip_empty_lines(input: &mut Source) {
    while !input.is_empty() && line_end(input) {}
}

/// Takes the keyword that opens a statement, unless it is being declared as a name.
fn opens(input: &mut Source, word: &str) -> bool {
    let mut ahead = *input;
    let opens =
        keyword(&mut ahead, word) && !keyword(&mut ahead, "in") && !ahead.starts_with(['[', ',']);
    opens && keyword(input, word)
}

/// Reads up to a `}`, the subtasks or the end of the file.
fn statements<'a>(input: &mut Source<'a>, depth: usize) -> ParseResult<Vec<Statement<'a>>> {
    let mut statements = Vec::new();
    loop {
        skip_empty_lines(input);
        if input.is_empty() || input.starts_with('}') {
            return Ok(statements);
        }
        if depth == 0 && opens(&mut input.clone(), "subtask") {
            return Ok(statements);
        }
        statements.push(statement(input, depth)?);
        // `} where sum(n) <= 100` goes on as a statement of its own.
        if !keyword(&mut input.clone(), "where") && !input.starts_with('}') {
            end_of_statement(input)?;
        }
    }
}

fn end_of_statement(input: &mut Source) -> ParseResult<()> {
    if line_end(input) {
        return Ok(());
    }
    let rest = rest_of_line(input);
    let known = RULES.iter().map(|(word, _)| *word);
    let known = known.chain(["where", "decimals", "digits", "with"]);
    let hint = match name(&mut input.clone())
        .map(|word| (word.text, did_you_mean(word.text, known)))
    {
        Some(("permutation", _)) => "write `p[n] permutation`, with no range".to_owned(),
        Some(("prime" | "present" | "reaches", _)) if rest.contains('(') => {
            "there is no `not`; write the opposite comparison, or use `absent`".to_owned()
        }
        Some(("prime", _)) => "write `where prime(p)`, or `where prime(a[i])`".to_owned(),
        Some((typed, Some(meant))) if typed != meant => format!("did you mean `{meant}`?"),
        _ if rest.starts_with(['&', '|', ',']) => "join conditions with `and` or `or`".to_owned(),
        _ if rest.starts_with(['<', '>', '≤']) => "write `1 <= n <= 9` as `n in 1..9`".to_owned(),
        _ => "put commas between the values of a line, and `where` before a condition".to_owned(),
    };
    Err(expected(input, "the end of the line").hint(hint))
}

fn statement<'a>(input: &mut Source<'a>, depth: usize) -> ParseResult<Statement<'a>> {
    let at = offset(input);
    if depth > MAX_DEPTH {
        return Err(OffsetError::new(at, "blocks nest too deep")
            .hint(format!("blocks nest at most {MAX_DEPTH} deep")));
    }
    let kind = if opens(input, "repeat") {
        repeat(input, depth)?
    } else if opens(input, "one") {
        let hint = "write `one of {`, then one line for each kind, then `}`";
        require(input, "of", hint)?;
        StatementKind::OneOf(block(input, depth, hint)?)
    } else if opens(input, "tree") {
        StatementKind::Edges(Box::new(edges(input, Some(GraphProperties::TREE))?))
    } else if opens(input, "graph") {
        StatementKind::Edges(Box::new(edges(input, None)?))
    } else if opens(input, "where") {
        StatementKind::Where(condition(input)?)
    } else if opens(input, "subtask") {
        return Err(misplaced_subtask(at));
    } else if opens(input, "version") {
        return Err(OffsetError::new(at, "the version must come first").hint("move it to the top"));
    } else {
        StatementKind::Line(line_or_misspelt_keyword(input)?)
    };
    Ok(Statement { at, kind })
}

fn repeat<'a>(input: &mut Source<'a>, depth: usize) -> ParseResult<StatementKind<'a>> {
    let hint = "write `repeat n: x in 1..9` on one line, or `repeat n {` before several";
    let count = extent(input)?;
    let mut counter = None;
    if keyword(input, "as") {
        let hint = "write `repeat n as row:` to number the rounds from 1";
        counter = Some(name(input).ok_or_else(|| expected(input, "a name").hint(hint))?);
    }
    if keyword(&mut input.clone(), "until") {
        return Err(expected(input, "`:` or `{`")
            .hint("give a range of repeats, and then the marker as a line of its own: `0, 0`"));
    }
    let body = if symbol(input, ":") {
        if line_end(&mut input.clone()) || opens(&mut input.clone(), "where") {
            return Err(expected(input, "the line to repeat").hint(hint));
        }
        vec![statement(input, depth + 1)?]
    } else {
        block(input, depth, hint)?
    };
    Ok(StatementKind::Repeat(Box::new(Rounds { count, counter }), body))
}

/// Reads a line. If that fails and its first word is close to a keyword, the hint suggests it.
fn line_or_misspelt_keyword<'a>(input: &mut Source<'a>) -> ParseResult<Line<'a>> {
    let first_word = name(&mut input.clone()).map_or("", |word| word.text);
    let meant =
        did_you_mean(first_word, ["repeat", "tree", "graph", "where", "version", "subtask"]);
    line(input).map_err(|error| match meant {
        Some(meant) if meant != first_word => error.hint(format!("did you mean `{meant}`?")),
        _ => error,
    })
}

fn block<'a>(input: &mut Source<'a>, depth: usize, hint: &str) -> ParseResult<Vec<Statement<'a>>> {
    let at = offset(input);
    require(input, "{", hint)?;
    let body = statements(input, depth + 1)?;
    if !symbol(input, "}") {
        return Err(OffsetError::new(at, "this block is never closed").hint("add a line with `}`"));
    }
    if body.iter().all(|inner| matches!(inner.kind, StatementKind::Where(_))) {
        return Err(OffsetError::new(at, "this block describes no line").hint(hint));
    }
    Ok(body)
}

/// A tree's properties are fixed; a graph lists its own.
fn edges<'a>(input: &mut Source<'a>, fixed: Option<GraphProperties>) -> ParseResult<Edges<'a>> {
    let hint = if fixed.is_some() { TREE_HINT } else { GRAPH_HINT };
    require(input, "on", hint)?;
    let vertices = range(input)?;
    let (mut count, mut properties) = (None, fixed.unwrap_or_default());
    if fixed.is_none() {
        require(input, "with", hint)?;
        count = Some(arithmetic(input)?);
        require(input, "edges", hint)?;
        while symbol(input, ",") {
            let field = keyword_from(input, &PROPERTIES).ok_or_else(|| {
                expected(input, "`directed`, `simple`, `connected` or `acyclic`").hint(hint)
            })?;
            *field(&mut properties) = true;
        }
    }
    let mut end_after = |separator| {
        require(input, separator, hint)?;
        name(input).ok_or_else(|| expected(input, "a name for the end of an edge").hint(hint))
    };
    let ends = [end_after(":")?, end_after(",")?];
    if keyword(&mut input.clone(), "in") {
        return Err(OffsetError::new(offset(input), "the ends of an edge take no range").hint(hint));
    }
    Ok(Edges { vertices, count, properties, ends, rest: line_tail(input)? })
}
