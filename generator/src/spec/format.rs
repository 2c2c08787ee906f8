//! How values are spelled. Inside, every value is an integer: a decimal is scaled by a power of
//! ten, and a word or a letter is its place in a list.

use super::error::{excerpt, quoted};
use crate::interval::{Int, Interval};

#[derive(Clone, Debug)]
pub(super) enum Format {
    Integer,
    /// An integer with this many digits, leading zeros included.
    Padded(u32),
    Decimal(DecimalPlaces),
    Word(Vec<String>),
    Letter(Alphabet),
}

/// How many digits may follow a decimal point.
#[derive(Clone, Copy, Debug)]
pub(super) struct DecimalPlaces {
    pub fewest: u32,
    pub most: u32,
}

/// Whether an input must be in exact form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Strictness {
    Strict,
    Lenient,
}

/// Printable ASCII characters, simplest first.
#[derive(Clone, Debug)]
pub(super) struct Alphabet {
    letters: Vec<u8>,
    places: Box<[Option<u8>; 256]>,
}

impl Alphabet {
    /// A letter that comes twice keeps its first place.
    pub(super) fn new(letters: impl IntoIterator<Item = u8>) -> Self {
        let mut alphabet = Self { letters: Vec::new(), places: Box::new([None; 256]) };
        for letter in letters {
            if alphabet.value_of(letter).is_none() {
                alphabet.places[usize::from(letter)] = Some(alphabet.letters.len() as u8);
                alphabet.letters.push(letter);
            }
        }
        alphabet
    }

    pub(super) fn letters(&self) -> &[u8] {
        &self.letters
    }

    pub(super) fn value_of(&self, letter: u8) -> Option<Int> {
        self.places[usize::from(letter)].map(Int::from)
    }

    pub(super) fn letter(&self, value: Int) -> char {
        char::from(self.letters[value as usize])
    }
}

impl Format {
    /// The power of ten by which its values are scaled.
    pub(super) fn scale(&self) -> u32 {
        match self {
            Self::Decimal(places) => places.most,
            _ => 0,
        }
    }

    /// The value that stands for 1.
    pub(super) fn unit(&self) -> Int {
        Int::pow(10, self.scale())
    }

    pub(super) fn is_number(&self) -> bool {
        matches!(self, Self::Integer | Self::Padded(_) | Self::Decimal(_))
    }

    #[inline]
    pub(super) fn write(&self, value: Int, text: &mut String) {
        match self {
            Self::Integer => {
                if value < 0 {
                    text.push('-');
                }
                text.push_str(itoa::Buffer::new().format(value.unsigned_abs() as u64));
            }
            Self::Padded(digits) => text.push_str(&format!("{value:0>0$}", *digits as usize)),
            Self::Decimal(places) => write_decimal(value, *places, text),
            Self::Word(words) => text.push_str(&words[value as usize]),
            Self::Letter(alphabet) => text.push(alphabet.letter(value)),
        }
    }

    /// A value for a message. A number may be of any size.
    pub(super) fn show(&self, value: Int) -> String {
        let mut text = String::new();
        match self {
            Self::Integer | Self::Padded(_) => text = value.to_string(),
            _ => self.write(value, &mut text),
        }
        excerpt(text)
    }

    /// No token for a value in `range` is longer.
    pub(super) fn widest(&self, range: Interval) -> usize {
        match self {
            Self::Word(words) => words.iter().map(String::len).max().unwrap_or(0),
            Self::Letter(_) => 1,
            Self::Padded(digits) => *digits as usize,
            _ => range.magnitude().to_string().len() + self.scale() as usize + 2,
        }
    }

    /// The value of a whole token. A number too large for any range comes back saturated.
    #[inline]
    pub(super) fn read(&self, token: &[u8], strictness: Strictness) -> Option<Int> {
        match self {
            Self::Integer => read_integer(token, strictness),
            Self::Padded(digits) if token.len() == *digits as usize => read_digits(token),
            Self::Padded(_) => None,
            Self::Decimal(places) => read_decimal(token, *places, strictness),
            Self::Word(words) => {
                let place = words.iter().position(|word| word.as_bytes() == token);
                place.map(|place| place as Int)
            }
            Self::Letter(alphabet) => alphabet.value_of(*token.first()?),
        }
    }

    /// Completes "x must be ".
    pub(super) fn describe(&self) -> String {
        match self {
            Self::Integer => "an integer with no plus sign or leading zero".to_owned(),
            Self::Padded(digits) => format!("a number of exactly {digits} digits"),
            Self::Decimal(DecimalPlaces { fewest, most }) if fewest == most => {
                format!("a plain number with exactly {most} decimals")
            }
            Self::Decimal(DecimalPlaces { fewest, most }) => {
                format!("a plain number with {fewest} to {most} decimals")
            }
            Self::Word(words) => format!("one of {}", quoted(words.join(", "))),
            Self::Letter(alphabet) => format!("one of {}", quoted(alphabet.letters())),
        }
    }
}

fn write_decimal(value: Int, DecimalPlaces { fewest, most }: DecimalPlaces, text: &mut String) {
    let (unit, magnitude) = (u128::pow(10, most), value.unsigned_abs());
    if value < 0 {
        text.push('-');
    }
    let mut buffer = itoa::Buffer::new();
    text.push_str(buffer.format(magnitude / unit));
    // Adding the unit keeps the fraction's leading zeros.
    let fraction = &buffer.format(magnitude % unit + unit)[1..];
    let shown = fraction.trim_end_matches('0').len().max(fewest as usize);
    if shown > 0 {
        text.push('.');
        text.push_str(&fraction[..shown]);
    }
}

/// A number's token, split after its sign.
struct Signed<'a> {
    negative: bool,
    digits: &'a [u8],
}

#[inline]
fn split_sign(token: &[u8], strictness: Strictness) -> Signed<'_> {
    match token {
        [b'-', digits @ ..] => Signed { negative: true, digits },
        [b'+', digits @ ..] if strictness == Strictness::Lenient => {
            Signed { negative: false, digits }
        }
        digits => Signed { negative: false, digits },
    }
}

#[inline]
fn read_digits(digits: &[u8]) -> Option<Int> {
    const FIT_U64: usize = 19;
    const SATURATED: Int = 1 << 100;
    let (head, tail) = digits.split_at(digits.len().min(FIT_U64));
    let digit = |byte: &u8| byte.is_ascii_digit().then(|| byte - b'0');
    let head = (head.iter()).try_fold(0, |sum, byte| Some(sum * 10 + u64::from(digit(byte)?)))?;
    tail.iter().try_fold(Int::from(head), |sum, byte| {
        Some((sum * 10 + Int::from(digit(byte)?)).min(SATURATED))
    })
}

#[inline]
fn read_integer(token: &[u8], strictness: Strictness) -> Option<Int> {
    let Signed { negative, digits } = split_sign(token, strictness);
    if *digits.first()? == b'0' && token.len() > 1 && strictness == Strictness::Strict {
        return None;
    }
    let magnitude = read_digits(digits)?;
    Some(if negative { -magnitude } else { magnitude })
}

fn read_decimal(token: &[u8], places: DecimalPlaces, strictness: Strictness) -> Option<Int> {
    let Signed { negative, digits } = split_sign(token, strictness);
    let mut parts = digits.splitn(2, |&byte| byte == b'.');
    let (whole, mut fraction) = (parts.next()?, parts.next().unwrap_or_default());
    let exact = matches!(whole, [_] | [b'1'..=b'9', ..])
        && !digits.ends_with(b".")
        && (places.fewest as usize..=places.most as usize).contains(&fraction.len());
    if whole.len() + fraction.len() == 0 {
        return None;
    }
    while let [kept @ .., b'0'] = fraction {
        fraction = kept;
    }
    let missing = (places.most as usize).checked_sub(fraction.len())?;
    let magnitude = (read_digits(whole)?.saturating_mul(Int::pow(10, places.most)))
        .saturating_add(read_digits(fraction)? * Int::pow(10, missing as u32));
    let acceptable = strictness == Strictness::Lenient || (exact && !(negative && magnitude == 0));
    acceptable.then_some(if negative { -magnitude } else { magnitude })
}
