# Swedish Olympiad in Informatics 2018: trevligvag
n in 2..1e5, m in 1..2e5
graph on 1..n with m edges, directed, simple: u, v, w in 1..2e6 where u < v and reaches(1, n)
