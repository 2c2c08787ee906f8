# Swedish Olympiad in Informatics 2018: trevligvag
# Left to an external validator: that a path leads from 1 to n.
n in 2..1e5, m in 1..2e5
graph on 1..n with m edges, directed, simple: u, v, w in 1..2e6 where u < v
