# Swedish Olympiad in Informatics 2022: monopol
n in 1..1e5, m in 0..2e5
graph on 1..n with m edges, simple: a, b
