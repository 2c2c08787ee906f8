# A tree with a length on each edge.
n in 2..100000
tree on 1..n: u, v, w in 1..1e9
