//! Where one part of a token ends and the next begins, as in `12:30:00`.

use super::env::Env;
use super::expr::Expr;

#[derive(Debug)]
pub(super) enum PartEnd {
    /// After this many bytes.
    Length(Expr),
    /// After a minus sign, if there is one, and as many of these bytes as follow.
    Number(&'static [u8]),
    /// After as many of these bytes as follow.
    Letters(Vec<u8>),
    /// After the longest of these words that fits.
    Words(Vec<String>),
}

impl PartEnd {
    /// How much of `token` the part takes. If none of it fits, all of it, for the error to show.
    pub(super) fn length(&self, token: &[u8], env: &Env) -> usize {
        let run = |start: usize, bytes: &[u8]| {
            start + token[start..].iter().take_while(|byte| bytes.contains(byte)).count()
        };
        let length = match self {
            Self::Length(length) => length.eval(env).map_or(0, |length| length as usize),
            Self::Number(digits) => run(token.starts_with(b"-").into(), digits),
            Self::Letters(letters) => run(0, letters),
            Self::Words(words) => {
                let fitting = words.iter().filter(|word| token.starts_with(word.as_bytes()));
                fitting.map(String::len).max().unwrap_or(0)
            }
        };
        if length == 0 { token.len() } else { length.min(token.len()) }
    }

    /// Whether the part could swallow `byte` if the next part began with it.
    pub(super) fn may_swallow(&self, byte: u8) -> bool {
        match self {
            Self::Length(_) => false,
            Self::Number(digits) => digits.contains(&byte),
            Self::Letters(letters) => letters.contains(&byte),
            Self::Words(words) => words.iter().any(|short| {
                let mut rests = words.iter().filter_map(|long| long.strip_prefix(short));
                rests.any(|rest| rest.as_bytes().first() == Some(&byte))
            }),
        }
    }
}
