//! Small random changes to an input, most of which make it invalid.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Spellings that a careless reader accepts, and the edges of 64 and 128 bits.
const ODD_TOKENS: [&str; 14] = [
    "0",
    "-0",
    "00",
    "-",
    "-1",
    "1.",
    ".5",
    "-0.0",
    "1e1",
    "9223372036854775808",
    "-9223372036854775809",
    "18446744073709551616",
    "18446744073709551617",
    "340282366920938463463374607431768211457",
];

const ODD_BYTES: &[u8] = b"   \n\n\r\t\0\x1a\x7f\xff+-.00";

pub(super) struct Spoiler(ChaCha8Rng);

impl Spoiler {
    pub(super) fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub(super) fn spoil(&mut self, input: &str) -> Vec<u8> {
        let mut lines: Vec<Vec<String>> =
            input.lines().map(|line| line.split(' ').map(str::to_owned).collect()).collect();
        if lines.is_empty() {
            return self.spoil_bytes(input);
        }
        let [line, other_line] = [(); 2].map(|()| self.below(lines.len()));
        let [token, other_token] = [line, other_line].map(|line| self.below(lines[line].len()));
        match self.below(10) {
            0..3 => return self.spoil_bytes(input),
            3 => self.rearrange(&mut lines),
            4 => self.rearrange(&mut lines[line]),
            5 => lines[line][token] = lines[other_line][other_token].clone(),
            6 => lines[line][token] = ODD_TOKENS[self.below(ODD_TOKENS.len())].to_owned(),
            _ => lines[line][token] = self.nudged(&lines[line][token]),
        }
        lines.iter().flat_map(|tokens| (tokens.join(" ") + "\n").into_bytes()).collect()
    }

    fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count as u32) as usize
    }

    fn spoil_bytes(&mut self, input: &str) -> Vec<u8> {
        let mut bytes = input.as_bytes().to_vec();
        let odd = *ODD_BYTES.choose(&mut self.0).unwrap();
        match self.below(6) {
            0 => bytes.push(odd),
            1 => drop(bytes.pop()),
            2 | 3 if !bytes.is_empty() => self.rearrange(&mut bytes),
            _ => bytes.insert(self.below(bytes.len() + 1), odd),
        }
        bytes
    }

    /// Drops, doubles, swaps or overwrites one of `items`.
    fn rearrange<T: Clone>(&mut self, items: &mut Vec<T>) {
        let [first, second] = [(); 2].map(|()| self.below(items.len()));
        match self.below(4) {
            0 => drop(items.remove(first)),
            1 => items.insert(first, items[first].clone()),
            2 => items.swap(first, second),
            _ => items[first] = items[second].clone(),
        }
    }

    /// An integer changed by one, or any other token with one character changed.
    fn nudged(&mut self, token: &str) -> String {
        let step: i8 = if self.0.random() { 1 } else { -1 };
        if let Ok(number) = token.parse::<i128>() {
            return number.saturating_add(step.into()).to_string();
        }
        let mut bytes = token.as_bytes().to_vec();
        if !bytes.is_empty() {
            let [place, other] = [(); 2].map(|()| self.below(bytes.len()));
            bytes[place] =
                if self.0.random() { bytes[other] } else { bytes[place].wrapping_add_signed(step) };
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
