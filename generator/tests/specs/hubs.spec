# KARWa 2024: hubs
n in 1..1e6
repeat n: a, b in 0..1e9
m in 1..1e6
repeat m: x, y in 0..1e9
