# KARWa 2024: 24hvelo
n in 0..64, k in 0..3e5
repeat n: name[1..1e4] of "a-zA-Z0-9_", p in 0..3e5 where distinct(name)
where sum(p) <= 3e5
