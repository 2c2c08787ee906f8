// Breadth-first search over the log's centre and orientation.
use std::collections::{HashSet, VecDeque};
use std::io;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Log {
    row: i32,
    column: i32,
    vertical: bool,
}

fn find(field: &[&str], letter: char) -> Log {
    let cells: Vec<(i32, i32)> = (0..)
        .zip(field)
        .flat_map(|(row, line)| {
            line.match_indices(letter)
                .map(move |(at, _)| (row, at as i32))
        })
        .collect();
    let (row, column) = cells[1];
    Log {
        row,
        column,
        vertical: cells[0].1 == column,
    }
}

fn fewest_moves(field: &[&str]) -> Option<u32> {
    let is_free = |row: i32, column: i32| {
        let cell = field
            .get(row as usize)
            .and_then(|line| line.as_bytes().get(column as usize));
        cell.is_some_and(|&cell| cell != b'1')
    };
    let fits = |log: Log| {
        let (down, right) = if log.vertical { (1, 0) } else { (0, 1) };
        (-1..=1).all(|k| is_free(log.row + k * down, log.column + k * right))
    };
    let can_turn = |log: Log| (0..9).all(|k| is_free(log.row + k / 3 - 1, log.column + k % 3 - 1));

    let (start, goal) = (find(field, 'B'), find(field, 'E'));
    let mut reached = HashSet::from([start]);
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((log, moves)) = queue.pop_front() {
        if log == goal {
            return Some(moves);
        }
        let shifted = [(-1, 0), (1, 0), (0, -1), (0, 1)].map(|(down, right)| Log {
            row: log.row + down,
            column: log.column + right,
            ..log
        });
        let turned = Log {
            vertical: !log.vertical,
            ..log
        };
        for next in can_turn(log).then_some(turned).into_iter().chain(shifted) {
            if fits(next) && reached.insert(next) {
                queue.push_back((next, moves + 1));
            }
        }
    }
    None
}

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let field: Vec<&str> = input.split_whitespace().skip(1).collect();
    println!("{}", fewest_moves(&field).unwrap_or(0));
    Ok(())
}
