//! The `count` of a case, which repeats it once for each of some numbers.

use std::collections::HashSet;

use crate::formats::yaml::Node;
use crate::util::Result;

const MAX_COUNT: i64 = 100;

pub(super) struct Count {
    pub(super) values: Vec<i64>,
    /// Of the number that ends each name. Without a `count` there is one case, and no such number.
    width: Option<usize>,
}

impl Count {
    pub(super) fn of(case: &Node) -> Result<Self> {
        let Some(node) = case.get("count") else {
            return Ok(Self { values: vec![1], width: None });
        };
        let wrong = || {
            node.must_be(&format!(
                "a number from 1 to {MAX_COUNT}, or that many different numbers as a list or as in `-4..=5`"
            ))
        };
        let up_to = |first: i64, last: i64| (first..=last).take(MAX_COUNT as usize + 1).collect();
        let number = |written: &str| written.parse::<i64>().map_err(|_| wrong());
        let values: Vec<_> = match node.items() {
            Some(items) => items.iter().map(Node::whole_number).collect::<Result<_>>()?,
            None => match node.text()?.split_once("..=") {
                Some((first, last)) => up_to(number(first)?, number(last)?),
                None => up_to(1, number(node.text()?)?),
            },
        };
        let distinct: HashSet<_> = values.iter().collect();
        if !(1..=MAX_COUNT as usize).contains(&values.len()) || distinct.len() < values.len() {
            return Err(wrong());
        }
        let has_next = |value: &&i64| value.checked_add(1).is_some_and(|it| distinct.contains(&it));
        let has_gaps = values.iter().filter(has_next).count() + 1 < values.len();
        let widest = values.iter().map(|value| value.to_string().len()).max();
        // Only numbers without gaps have one width.
        Ok(Self { width: if has_gaps { Some(0) } else { widest }, values })
    }

    /// What follows the name of the case for `value`.
    pub(super) fn name_ending(&self, value: i64) -> String {
        self.width.map(|width| format!("-{value:0width$}")).unwrap_or_default()
    }
}
