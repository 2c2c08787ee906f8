//! Writes a draft as a spec, with a comment on each line that holds a guess.

use super::draft::{Draft, is_spanning};
use super::layout::{Count, Id, Item, Line, Repeat};
use super::literal;
use super::names::Names;
use super::phrase::Phrase;
use super::rule::{Edges, GraphRule, Rule};
use super::schema::Shape;
use crate::spec::bounds::Side;
use crate::spec::format::Format;

const INDENT: &str = "    ";

pub(super) struct Printed {
    pub text: String,
    pub has_guesses: bool,
}

pub(super) struct Printer<'d> {
    pub draft: &'d Draft<'d>,
    pub names: Names,
    lines: Vec<PrintedLine>,
    depth: usize,
}

struct PrintedLine {
    text: String,
    guesses: Vec<String>,
}

#[derive(Clone, Copy)]
pub(super) enum Comments {
    None,
    /// A line with a guess says just that.
    Brief,
    /// It says what the guess is.
    Detailed,
}

pub(super) fn print(draft: &Draft, comments: Comments) -> Printed {
    let mut printer = Printer { draft, names: Names::of(draft), lines: Vec::new(), depth: 0 };
    printer.items(&draft.schema.layout.items);
    let lengths = printer.lines.iter().map(|line| line.text.chars().count());
    let width = lengths.filter(|&length| length <= 60).max().unwrap_or(0);
    let mut text = String::new();
    for PrintedLine { text: line, guesses } in &printer.lines {
        text += &match (&guesses[..], comments) {
            ([], _) | (_, Comments::None) => format!("{line}\n"),
            (_, Comments::Brief) => format!("{line:width$}  # guess\n"),
            (_, Comments::Detailed) => format!("{line:width$}  # guess: {}\n", guesses.join(", ")),
        };
    }
    Printed { text, has_guesses: printer.lines.iter().any(|line| !line.guesses.is_empty()) }
}

impl Printer<'_> {
    fn emit(&mut self, head: &str, phrase: Phrase) {
        let text = format!("{}{head}{}", INDENT.repeat(self.depth), phrase.text());
        let mut guesses = phrase.guesses;
        guesses.dedup();
        self.lines.push(PrintedLine { text, guesses });
    }

    fn items(&mut self, items: &[Item]) {
        for item in items {
            match item {
                Item::Line(line) => self.emit("", self.line(line, Phrase::default())),
                Item::Repeat(repeat) => self.repeat(repeat),
                Item::Queries(queries) => {
                    for kind in &queries.kinds {
                        let mut phrase = Phrase::default();
                        phrase.add_constant(literal::constant(&kind.tag));
                        self.emit("", self.line(&kind.line, phrase));
                    }
                }
            }
        }
    }

    fn line(&self, line: &Line, mut phrase: Phrase) -> Phrase {
        line.singles.iter().for_each(|&field| self.field(field, "", &mut phrase));
        if let Some(list) = &line.list {
            let count = self.count(list.id, &mut phrase);
            if let Some(cells) = self.draft.schema.array_cells(list.id) {
                self.field(cells, &format!("[{count}]"), &mut phrase);
                self.totals(list.id, &mut phrase);
            } else {
                let mut group = Phrase::default();
                list.fields.iter().for_each(|&field| self.field(field, "", &mut group));
                phrase.add_constant(format!("({})[{count}]", group.text()));
                phrase.guesses.extend(group.guesses);
            }
            if let Count::Until(marker) = &list.count {
                phrase.add_constant(literal::constant(&marker[0]));
            }
        }
        if phrase.is_empty() {
            phrase.add_constant(format!("blank{}[0] in 0..0", self.lines.len() + 1));
        }
        phrase
    }

    /// How many rounds a block has, or how many letters a string.
    pub(super) fn count(&self, id: Id, phrase: &mut Phrase) -> String {
        match self.draft.schema.count(id) {
            Some(Count::Fixed(count)) => count.to_string(),
            Some(&Count::Field { field, factor: 1, offset }) => {
                literal::shifted(&self.names[field], offset)
            }
            Some(&Count::Field { field, factor, .. }) => format!("{factor}*{}", &self.names[field]),
            Some(&Count::Product(first, second)) => {
                format!("{}*{}", &self.names[first], &self.names[second])
            }
            Some(&Count::Sum(first, second)) => {
                format!("{}+{}", &self.names[first], &self.names[second])
            }
            Some(Count::Free | Count::Until(_)) | None => self.range(id, phrase),
        }
    }

    fn repeat(&mut self, repeat: &Repeat) {
        let (draft, mut phrase) = (self.draft, Phrase::default());
        let count = self.count(repeat.id, &mut phrase);
        let table = draft.schema.table_cells(repeat.id).filter(|&cells| self.is_plain_table(cells));
        match (repeat.only_line(), table, draft.graph(repeat.id)) {
            (Some(line), Some(cells), _) => {
                let columns = line
                    .list
                    .as_ref()
                    .map(|list| format!("[{}]", self.count(list.id, &mut phrase)));
                self.field(
                    cells,
                    &format!("[{count}]{}", columns.unwrap_or_default()),
                    &mut phrase,
                );
                self.emit("", phrase);
            }
            (Some(line), None, Some((edges, rules))) => {
                let head = self.graph(edges, &rules, &count, &mut phrase);
                self.emit(&head, self.line(line, phrase));
            }
            (Some(line), None, None) => {
                let uses_row = draft.claims.iter().any(|claim| match claim.rule {
                    Rule::Parent(id) | Rule::NotOwnRow { list: id, .. } => {
                        draft.schema[id].block == repeat.id
                    }
                    _ => false,
                });
                let counter =
                    if uses_row || draft.schema.is_count(repeat.id) { " as row" } else { "" };
                self.emit(&format!("repeat {count}{counter}: "), self.line(line, phrase));
            }
            (None, ..) => {
                let opening =
                    if matches!(repeat.body[..], [Item::Queries(_)]) { ": one of {" } else { " {" };
                self.emit(&format!("repeat {count}{opening}"), phrase);
                self.depth += 1;
                self.items(&repeat.body);
                self.depth -= 1;
                self.emit("}", Phrase::default());
            }
        }
        if let Count::Until(marker) = &repeat.count {
            let mut line = Phrase::default();
            marker.iter().for_each(|token| line.add_constant(literal::constant(token)));
            self.emit("", line);
        }
    }

    /// A table with a rule on each row, or with words for rows, is written as a repeat.
    pub(super) fn is_plain_table(&self, cells: Id) -> bool {
        let is_on_rows = |rule: &Rule| matches!(rule, Rule::Distinct(key) | Rule::Sorted(key, _) if key[0] == cells);
        self.draft.schema.table_of(cells).is_some()
            && !self.draft.is_word(cells)
            && !self.draft.claims.iter().any(|claim| is_on_rows(&claim.rule))
    }

    /// The text before the ends of an edge.
    fn graph(&self, edges: Edges, rules: &[GraphRule], count: &str, phrase: &mut Phrase) -> String {
        let draft = self.draft;
        let first =
            edges.ends.iter().map(|&end| draft.limit(end, Side::Lower).value).fold(1, i128::min);
        let last = literal::shifted(&self.names[edges.vertices], first - 1);
        let mut states = |rule, word: &str| {
            let claim = draft.claim(&Rule::Graph(edges, rule));
            phrase.guesses.extend(claim.filter(|it| it.basis.is_guess()).map(|_| word.to_owned()));
            claim.is_some()
        };
        if is_spanning(draft.schema, edges) && states(GraphRule::Connected, "tree") {
            return format!("tree on {first}..{last}: ");
        }
        let has = |rule| rules.contains(&rule);
        let is_forest = states(GraphRule::Forest, "acyclic");
        let is_directed = !is_forest
            && (has(GraphRule::Dag)
                || has(GraphRule::ReachesLast)
                || (has(GraphRule::SimpleDirected) && !has(GraphRule::Simple)));
        let traits = [
            (is_directed, ", directed"),
            (
                !is_forest
                    && states(
                        if is_directed { GraphRule::SimpleDirected } else { GraphRule::Simple },
                        "simple",
                    ),
                ", simple",
            ),
            (states(GraphRule::Connected, "connected"), ", connected"),
            (is_forest || states(GraphRule::Dag, "acyclic"), ", acyclic"),
        ];
        if is_directed && states(GraphRule::ReachesLast, "reaches") {
            phrase.conditions.push(format!("reaches({first}, {last})"));
        }
        let traits: String =
            traits.iter().filter(|(holds, _)| *holds).map(|(_, word)| *word).collect();
        format!("graph on {first}..{last} with {count} edges{traits}: ")
    }

    /// The limits on the totals whose last factor is `id`.
    pub(super) fn totals(&self, id: Id, phrase: &mut Phrase) {
        let (draft, schema) = (self.draft, self.draft.schema);
        for own in draft.totals.iter().filter(|own| own.total.factors.last() == Some(&id)) {
            let term = |&factor: &Id| match schema[factor].shape {
                Shape::Number(_) => self.names[factor].to_owned(),
                _ => format!("len({})", &self.names[schema.array_cells(factor).unwrap_or(factor)]),
            };
            let product = own.total.factors.iter().map(term).collect::<Vec<_>>().join("*");
            let subject = if own.total.is_sum { format!("sum({product})") } else { product };
            let limit = literal::number(own.limit.value, &Format::Integer);
            phrase.conditions.push(format!("{subject} <= {limit}"));
            phrase.guess(own.limit.basis, subject);
        }
    }
}
