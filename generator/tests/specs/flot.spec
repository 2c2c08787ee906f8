# KARWa 2024: flot
n in 2..1e5, m in 0..1e5
graph on 1..n with m edges, directed: u, v
d in 1..n
starts[d] in 1..n
a in 1..n
ends[a] in 1..n
