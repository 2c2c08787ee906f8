//! Numbers and words that programs and samples mention. A bug often sits at or next to one.

use std::collections::BTreeSet;

use crate::interval::{Int, Interval};
use crate::rng::Rng;

/// Of numbers and of words, from each source and from all inputs together.
const MAX_EACH: usize = 200;
const MAX_WORD_BYTES: usize = 40;
/// Smaller numbers come up all the time anyway.
const LEAST_NUMBER: Int = 3;
/// Such lines hold names of files and options, which no input has.
const SKIPPED_LINES: [&str; 6] = ["#include", "#pragma", "import ", "from ", "//", "# "];

/// It serves the grader, and is not part of the promised interface.
#[derive(Clone, Debug, Default)]
pub struct Constants {
    numbers: Vec<Int>,
    words: Vec<String>,
    /// The words of each literal and of each line of a sample, which may be only one.
    phrases: Vec<Vec<String>>,
    /// The words and the phrases of the sources come first, and there are this many.
    from_sources: [usize; 2],
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Number(Int),
    Quoted(&'a str),
    Symbol(&'a str),
}

impl Constants {
    pub(crate) const NONE: &Self =
        &Self { numbers: Vec::new(), words: Vec::new(), phrases: Vec::new(), from_sources: [0; 2] };

    /// Takes the literals of a program in any language, and the results of arithmetic on them.
    pub fn add_source(&mut self, source: &str) {
        let (mut numbers, mut phrases) = (Vec::new(), Vec::new());
        let is_code =
            |line: &&str| !SKIPPED_LINES.iter().any(|it| line.trim_start().starts_with(it));
        for line in source.lines().filter(is_code) {
            let mut tokens = tokens(line);
            for operators in [&[][..], &["**"], &["*"], &["+", "-"], &["<<"]] {
                fold(&mut tokens, operators);
                for token in &tokens {
                    match *token {
                        Token::Number(number) => numbers.push(number),
                        Token::Quoted(text) if operators.is_empty() => phrases.push(text),
                        _ => {}
                    }
                }
            }
        }
        self.add(numbers, phrases);
        self.from_sources = [self.words.len(), self.phrases.len()];
    }

    /// Takes the tokens of inputs, once all sources are in.
    pub fn add_samples<'a>(&mut self, texts: impl Iterator<Item = &'a str>) {
        let lines: Vec<_> = texts.flat_map(str::lines).take(10 * MAX_EACH).collect();
        let tokens = lines.iter().flat_map(|line| line.split_whitespace());
        self.add(tokens.flat_map(str::parse::<i64>).map(Int::from).collect(), lines);
    }

    fn add(&mut self, numbers: Vec<Int>, lines: Vec<&str>) {
        fn add_new<T: Clone + Ord>(known: &mut Vec<T>, new: impl Iterator<Item = T>) {
            let mut seen = BTreeSet::from_iter(known.iter().cloned());
            known.extend(new.filter(|item| seen.insert(item.clone())).take(MAX_EACH));
        }
        let is_word = |word: &&str| {
            word.len() <= MAX_WORD_BYTES
                && word.is_ascii()
                && !word.contains('\\')
                && word.parse::<i64>().is_err()
        };
        let words_of =
            |line: &str| line.split_whitespace().filter(is_word).map(str::to_owned).collect();
        let phrases: Vec<Vec<_>> = lines.into_iter().map(words_of).collect();
        add_new(
            &mut self.numbers,
            numbers.into_iter().map(Int::abs).filter(|&it| it >= LEAST_NUMBER),
        );
        add_new(&mut self.words, phrases.iter().flatten().cloned());
        add_new(&mut self.phrases, phrases.into_iter().filter(|phrase| !phrase.is_empty()));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.numbers.is_empty() && self.words.is_empty()
    }

    /// A value of `range` at or near one of the numbers. `unit` stands for 1.
    pub(crate) fn number(&self, range: Interval, unit: Int, rng: &mut Rng) -> Option<Int> {
        let draws = std::iter::repeat_with(|| {
            let number = rng.try_choose(&self.numbers)?.checked_mul(unit)?;
            let miss = match rng.below(12) {
                0..4 => 0,
                4..8 => rng.choose(&[-1, 1, -unit, unit]),
                8..11 => rng.int_in(Interval::new(-3, 9)) * unit,
                // Two of these reach the number together.
                _ => rng.int_in(Interval::new(0, 1)) - number / 2,
            };
            Some(if range.low < 0 && rng.one_in(2) { -number - miss } else { number + miss })
        });
        draws.take(8).flatten().find(|&value| range.contains(value))
    }

    /// One of the words that `letters` can spell, often with a slip in it.
    pub(crate) fn word(&self, letters: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
        let spell = |word: &String| spelled(word, letters).filter(|word| word.len() > 1);
        let mut word = any_that_fits(&self.words, self.from_sources[0], spell, rng)?;
        for _ in 0..rng.choose(&[0, 0, 1, 1, 1, 2, 3]) {
            slip(&mut word, letters, rng);
        }
        Some(word)
    }

    /// The words of a phrase that `letters` can spell, now and then with a slip.
    pub(crate) fn phrase(&self, letters: &[u8], rng: &mut Rng) -> Option<Vec<Vec<u8>>> {
        let spell =
            |phrase: &Vec<String>| phrase.iter().map(|word| spelled(word, letters)).collect();
        let mut words: Vec<_> = any_that_fits(&self.phrases, self.from_sources[1], spell, rng)?;
        let (at, other) =
            (rng.below(words.len()), self.word(letters, rng).unwrap_or(vec![letters[0]]));
        match rng.below(12) {
            0 => slip(&mut words[at], letters, rng),
            1 => words.insert(rng.below(words.len() + 1), other),
            2 if words.len() > 1 => drop(words.remove(at)),
            3 => words = vec![words.concat()],
            _ => {}
        }
        Some(words)
    }
}

/// Mostly one of the `preferred` items that come first.
fn any_that_fits<T, U>(
    items: &[T],
    preferred: usize,
    fit: impl Fn(&T) -> Option<U>,
    rng: &mut Rng,
) -> Option<U> {
    let among = |items: &[T], rng: &mut Rng| {
        let mut order: Vec<_> = items.iter().collect();
        rng.shuffle(&mut order);
        order.into_iter().find_map(&fit)
    };
    let first = if rng.one_in(4) { None } else { among(&items[..preferred], rng) };
    first.or_else(|| among(items, rng))
}

/// As it is, or else in lower or upper case.
fn spelled(word: &str, letters: &[u8]) -> Option<Vec<u8>> {
    let cases: [fn(&u8) -> u8; 3] = [|&it| it, u8::to_ascii_lowercase, u8::to_ascii_uppercase];
    let fits = |case: &fn(&u8) -> u8| word.as_bytes().iter().all(|it| letters.contains(&case(it)));
    Some(word.as_bytes().iter().map(cases.into_iter().find(fits)?).collect())
}

/// `word` is not empty, and stays so.
fn slip(word: &mut Vec<u8>, letters: &[u8], rng: &mut Rng) {
    let (at, other) = (rng.below(word.len()), rng.choose(letters));
    match rng.below(10) {
        0 if word.len() > 1 => drop(word.remove(at)),
        1 | 2 => word[at] = other,
        3 | 4 => word.insert(rng.below(word.len() + 1), other),
        5 => word.insert(at, word[at]),
        6 => word.swap(at, at.saturating_sub(1)),
        7 => word.truncate(at + 1),
        8 => drop(word.drain(..at)),
        // A false start, which a matcher that never backs up misses.
        _ => *word = [&word[..=at], word].concat(),
    }
}

fn tokens(line: &str) -> Vec<Token<'_>> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut tokens, mut rest) = (Vec::new(), line.trim_start());
    while let Some(first) = rest.chars().next() {
        let end_of =
            |is_part: &dyn Fn(char) -> bool| rest.find(|c| !is_part(c)).unwrap_or(rest.len());
        let length = match first {
            '0'..='9' => end_of(&|c| is_word(c) || c == '.' || c == '\''),
            '"' | '\'' | '`' => rest[1..].find(first).map_or(1, |inner| inner + 2),
            _ if is_word(first) => end_of(&is_word),
            _ if rest.starts_with("**") || rest.starts_with("<<") => 2,
            _ => first.len_utf8(),
        };
        // A Rust range such as `0..1000` is two numbers.
        let length = match (first, rest[..length].find("..")) {
            ('0'..='9', Some(dots)) => dots,
            _ => length,
        };
        let text = &rest[..length];
        tokens.push(match first {
            '0'..='9' if let Some(number) = number_in(text) => Token::Number(number),
            '"' | '\'' | '`' if length > 1 => Token::Quoted(&text[1..length - 1]),
            _ => Token::Symbol(text),
        });
        rest = rest[length..].trim_start();
    }
    tokens
}

/// The whole part of a literal such as `2e5`, `0x3f` or `1'000LL`.
fn number_in(literal: &str) -> Option<Int> {
    let plain = literal.replace(['_', '\''], "").to_ascii_lowercase();
    let without_suffix = |digits: &'_ str, suffixes: &[char]| {
        digits.split(suffixes).next().unwrap_or_default().to_owned()
    };
    if let Some(hex) = plain.strip_prefix("0x") {
        return u64::from_str_radix(&without_suffix(hex, &['u', 'l', 'i']), 16).ok().map(Int::from);
    }
    let digits = without_suffix(&plain, &['u', 'l', 'i', 'f', 'n']);
    let scientific = || digits.parse::<f64>().ok().filter(|&it| it < 2e19).map(|it| it as Int);
    digits.parse::<u64>().ok().map(Int::from).or_else(scientific)
}

/// Works out each of `operators` that stands between two numbers.
fn fold(tokens: &mut Vec<Token>, operators: &[&str]) {
    let mut folded = Vec::with_capacity(tokens.len());
    for token in tokens.drain(..) {
        folded.push(token);
        if let [.., Token::Number(left), Token::Symbol(operator), Token::Number(right)] = folded[..]
            && operators.contains(&operator)
        {
            let power = |base: Int| base.checked_pow(right.try_into().ok()?);
            let result = match operator {
                "**" => power(left),
                "<<" => power(2).and_then(|power| left.checked_mul(power)),
                "*" => left.checked_mul(right),
                "+" => Some(left + right),
                _ => Some(left - right),
            };
            if let Some(result) = result.filter(|&it| Interval::SIXTY_FOUR_BITS.contains(it)) {
                folded.splice(folded.len() - 3.., [Token::Number(result)]);
            }
        }
    }
    *tokens = folded;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seed::Seed;

    fn of(source: &str) -> Constants {
        let mut constants = Constants::default();
        constants.add_source(source);
        constants
    }

    #[test]
    fn literals_and_their_arithmetic_are_found_in_any_language() {
        let found =
            of("#include \"a99.h\"\nint a[2e5+5], x86 = 1<<20; ll b = 1'000LL, c = 0x3f;\n\
             M = 2*10**9\nfor i in 0..77usize { é(\"no way\", 'x', \"%d\\n\") }");
        let numbers = [200_000, 5, 20, 1000, 63, 200_005, 1 << 20, 10, 9, 1_000_000_000];
        assert_eq!(found.numbers, [&numbers[..], &[2_000_000_000, 77]].concat());
        assert_eq!(found.words, ["no", "way", "x"]);
        assert_eq!(found.phrases, [vec!["no", "way"], vec!["x"]]);
    }

    #[test]
    fn what_is_drawn_fits_and_is_often_a_near_miss() {
        let (constants, mut rng) = (of("500 9000 \"Hello\" \"a-b\""), Rng::for_specs(Seed(1)));
        let range = Interval::new(400, 600);
        let numbers: BTreeSet<_> =
            (0..200).flat_map(|_| constants.number(range, 1, &mut rng)).collect();
        assert!(numbers.is_superset(&[499, 500, 501].into()) && numbers.last() < Some(&510));
        let words: BTreeSet<_> = (0..400).flat_map(|_| constants.word(b"ehlo", &mut rng)).collect();
        assert!(["hello", "helo", "hehello"].iter().all(|it| words.contains(it.as_bytes())));
        assert!(words.iter().flatten().all(|letter| b"ehlo".contains(letter)));
    }
}
