# Swedish Olympiad in Informatics 2018: teleportgang
n in 2..1e5, m in 0..2e5
s, t in 1..n where s != t
graph on 1..n with m edges, simple: u, v
