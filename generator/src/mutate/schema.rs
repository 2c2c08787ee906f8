//! A schema: one program that holds many mutants, and turns one on when it starts.
//!
//! It reads a number from [`SELECTION_FILE`] in its working folder. That is the mutant's, or -1 for none.
//! With -1 it also writes a line to [`REACH_FILE`] when it first comes to a mutant, and when that first
//! would have made a difference: the number, and 0 or 1. The files in `runtime/` do this.

use std::ops::RangeInclusive;

use super::mutant::{Form, Mutant};
use super::syntax::{Grammar, Source, operands};

/// The file from which a schema learns which mutant to be.
pub const SELECTION_FILE: &str = "countercase-mutant";
/// The file in which a schema says which mutants it came to.
pub const REACH_FILE: &str = "countercase-reached";

/// What a run of the right program says of one mutant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// It never came to the changed code.
    #[default]
    Missed,
    /// It did, but the change would have given the same values.
    Unaffected,
    /// The mutant may behave otherwise.
    Affected,
}

/// Reads a [`REACH_FILE`], for a schema of `count` mutants.
pub fn reach_in(log: &str, count: usize) -> Vec<Reach> {
    let mut all = vec![Reach::Missed; count];
    for (number, differs) in log.lines().filter_map(|line| line.split_once(' ')) {
        if let Some(reach) = number.parse().ok().and_then(|number: usize| all.get_mut(number)) {
            *reach = (*reach).max(if differs == "0" { Reach::Unaffected } else { Reach::Affected });
        }
    }
    all
}

/// The source of a schema. It serves the grader, and is not promised.
pub struct Schema {
    /// The whole source.
    pub text: String,
    places: Vec<Place>,
}

/// Where a mutant is in the schema. Each starts a line, so that a compiler's message names it.
struct Place {
    mutant: usize,
    own: RangeInclusive<usize>,
    /// With the other mutants of the same text, and with that text itself.
    whole: RangeInclusive<usize>,
}

impl Schema {
    /// Holds those of the `mutants` of `source` that are switchable, numbered by their places in the list.
    pub fn new(source: &str, grammar: Grammar, mutants: &[Mutant]) -> Self {
        let mut order: Vec<_> =
            (0..mutants.len()).filter(|&it| mutants[it].is_switchable()).collect();
        // Spans are those of nodes, so they nest. The outer ones come first.
        order.sort_by_key(|&it| {
            let Mutant { span, form, .. } = &mutants[it];
            (span.start, std::cmp::Reverse(span.end), *form != Form::Statement)
        });
        let first = order.first().map_or(source.len(), |&it| mutants[it].span.start);
        let start = start_of_item(source, grammar, first);
        let [before, after] = runtime(grammar).map(|part| {
            (part.replace("COUNT", &mutants.len().max(1).to_string()))
                .replace("SELECTION_FILE", SELECTION_FILE)
                .replace("REACH_FILE", REACH_FILE)
        });
        let mut writer = Writer {
            source,
            grammar,
            mutants,
            order: &order,
            line: 1,
            schema: Self { text: String::new(), places: Vec::new() },
        };
        writer.write(&source[..start]);
        writer.write(&before);
        writer.copy(start, source.len());
        writer.write("\n");
        writer.write(&after);
        writer.schema
    }

    /// The mutants to blame for errors on these lines. If no line is a mutant's, it is the `guesses`
    /// nearest to the first.
    pub fn suspects(&self, lines: &[usize], guesses: usize) -> Vec<usize> {
        let on = |is_on: &dyn Fn(&Place, usize) -> bool| -> Vec<_> {
            let places =
                self.places.iter().filter(|place| lines.iter().any(|&line| is_on(place, line)));
            places.map(|place| place.mutant).collect()
        };
        let mut found = on(&|place, line| place.own.contains(&line));
        if found.is_empty() {
            found = on(&|place, line| place.whole.contains(&line));
        }
        if let ([], Some(&line)) = (&found[..], lines.first()) {
            let mut places: Vec<_> = self.places.iter().collect();
            places.sort_by_key(|place| place.own.start().abs_diff(line));
            found = places.iter().take(guesses).map(|place| place.mutant).collect();
        }
        found
    }
}

/// What goes before the first mutant, and what goes at the end.
fn runtime(grammar: Grammar) -> [&'static str; 2] {
    match grammar {
        Grammar::C | Grammar::Cpp => {
            [include_str!("runtime/switch.h"), include_str!("runtime/switch.c")]
        }
        Grammar::Python => [include_str!("runtime/switch.py"), ""],
        Grammar::Java => ["", include_str!("runtime/switch.java")],
        Grammar::Rust => ["", include_str!("runtime/switch.rs.txt")],
    }
}

/// Of the top-level item that holds `offset`. Includes and `__future__` imports must stay first.
fn start_of_item(text: &str, grammar: Grammar, offset: usize) -> usize {
    let Some(source) = Source::parse(text, grammar) else { return 0 };
    let items = operands(source.tree.root_node());
    let start =
        items.iter().map(|item| item.start_byte()).rfind(|&start| start <= offset).unwrap_or(0);
    match grammar {
        Grammar::Python => text[..start].rfind('\n').map_or(0, |end| end + 1),
        _ => start,
    }
}

struct Writer<'a> {
    source: &'a str,
    grammar: Grammar,
    mutants: &'a [Mutant],
    /// Those that are not yet written.
    order: &'a [usize],
    line: usize,
    schema: Schema,
}

impl Writer<'_> {
    fn write(&mut self, text: &str) {
        self.line += text.matches('\n').count();
        self.schema.text += text;
    }

    /// Writes a part of the source, with a switch for each mutant in it.
    fn copy(&mut self, mut from: usize, to: usize) {
        while let Some(next) =
            self.order.first().map(|&it| &self.mutants[it]).filter(|it| it.span.end <= to)
        {
            let is_alike = |&it: &usize| {
                let other = &self.mutants[it];
                other.span == next.span
                    && (other.form == Form::Statement) == (next.form == Form::Statement)
            };
            let (alike, rest) =
                self.order.split_at(self.order.iter().take_while(|it| is_alike(it)).count());
            self.order = rest;
            self.write(&self.source[from..next.span.start]);
            self.switch(alike, next);
            from = next.span.end;
        }
        self.write(&self.source[from..to]);
    }

    /// For the mutants that replace the same text as `first`.
    fn switch(&mut self, numbers: &[usize], first: &Mutant) {
        let (is_statement, span) = (first.form == Form::Statement, &first.span);
        let indent = self.source[..span.start].rsplit('\n').next().unwrap_or_default();
        let (open, otherwise, close) = match (self.grammar, is_statement) {
            (Grammar::Python, true) => ("if 0: pass", format!("\n{indent}else: "), ""),
            (_, true) => ("{", "\n{".into(), "}}"),
            (Grammar::Rust, false) => ("(", "\n{(".into(), ")})"),
            (_, false) => ("(", "\n(".into(), "))"),
        };
        let (top, mut own_lines) = (self.line, Vec::new());
        self.write(open);
        for &number in numbers {
            let (test, start) = (self.test(number), self.line + 1);
            let Mutant { replacement: new, form, .. } = &self.mutants[number];
            self.write(&match (self.grammar, form) {
                (Grammar::Python, Form::Statement) => format!("\n{indent}elif ({test}): {new}"),
                (Grammar::Python, _) => format!("\n({new}) if {test} else"),
                (_, Form::Statement) => format!("\nif ({test}) {{ {new} }} else"),
                (Grammar::Rust, _) => format!("\nif {test} {{({new})}} else"),
                (Grammar::C | Grammar::Cpp, Form::Condition) => format!("\n{test} ? !!({new}) :"),
                _ => format!("\n{test} ? ({new}) :"),
            });
            own_lines.push(start..=self.line);
        }
        // Both branches must have one type, and the condition may be a pointer or a stream.
        let is_condition = self.grammar.is_c()
            && numbers.iter().any(|&it| self.mutants[it].form == Form::Condition);
        self.write(if is_condition { "\n!!(" } else { &otherwise });
        self.copy(span.start, span.end);
        self.write(close);
        let places = numbers.iter().zip(own_lines).map(|(&mutant, own)| Place {
            mutant,
            own,
            whole: top..=self.line,
        });
        self.schema.places.extend(places);
    }

    /// Whether the mutant is on. Once that is known not to be so, it takes one look at an array.
    fn test(&self, number: usize) -> String {
        let always =
            if matches!(self.grammar, Grammar::Java | Grammar::Rust) { "true" } else { "1" };
        let differs = self.mutants[number].differs.as_deref().unwrap_or(always);
        match self.grammar {
            Grammar::C | Grammar::Cpp => {
                format!("!countercase_done[{number}] && countercase_ask({number}, ({differs}))")
            }
            Grammar::Python => {
                format!("countercase_open[{number}] and countercase_ask({number}, ({differs}))")
            }
            Grammar::Java => {
                format!("!Countercase.done[{number}] && Countercase.ask({number}, {differs})")
            }
            Grammar::Rust => format!(
                "crate::countercase::is_open({number}) && crate::countercase::ask({number}, {differs})"
            ),
        }
    }
}
