// Keeps the open phases of a cell as four bits, and searches one second at a time.
use std::io;

const WIDTH: usize = 202;
const STEPS: [isize; 5] = [1, WIDTH as isize, -1, -(WIDTH as isize), 0];

fn earliest_escape(house: &[u8], entrance: usize, exit: usize) -> Option<usize> {
    let mut open: Vec<u8> = house
        .iter()
        .map(|&cell| if cell == b'.' { 0b1111 } else { 0 })
        .collect();
    for ghost in (0..house.len()).filter(|&at| house[at].is_ascii_digit()) {
        for phase in 0..4 {
            let step = STEPS[(usize::from(house[ghost] - b'0') + phase) % 4];
            let mut at = ghost.wrapping_add_signed(step);
            while house[at] == b'.' {
                open[at] &= !(1 << phase);
                at = at.wrapping_add_signed(step);
            }
        }
    }

    let (mut level, mut time) = (vec![entrance], 0);
    while !level.is_empty() {
        if level.contains(&exit) {
            return Some(time);
        }
        time += 1;
        let phase = 1 << (time % 4);
        let mut next = Vec::new();
        for to in level
            .iter()
            .flat_map(|at| STEPS.map(|step| at.wrapping_add_signed(step)))
        {
            if open[to] & phase != 0 {
                open[to] ^= phase;
                next.push(to);
            }
        }
        level = next;
    }
    None
}

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let mut words = input.split_whitespace();
    let header: Vec<usize> = words.by_ref().take(6).flat_map(str::parse).collect();
    let mut house = vec![b'#'; WIDTH * WIDTH];
    for (row, line) in (1..).zip(words) {
        house[row * WIDTH + 1..][..line.len()].copy_from_slice(line.as_bytes());
    }
    match earliest_escape(
        &house,
        header[2] * WIDTH + header[3],
        header[4] * WIDTH + header[5],
    ) {
        Some(time) => println!("{time}"),
        None => println!("GG"),
    }
    Ok(())
}
