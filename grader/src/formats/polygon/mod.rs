//! A package of Codeforces' Polygon, standard or full, which `problem.xml` describes.

mod examples;
mod groups;
mod programs;
mod reader;
mod solutions;
mod statement;
#[cfg(test)]
mod tests;
mod testset;
mod xml;

pub(super) use self::reader::{PROBLEM_FILE, read};
