# Swedish Olympiad in Informatics 2018: rymdpatrullen
n in 2..200, m in 1..10000
graph on 0..n-1 with m edges, simple, connected: x, y, d, l in 1..255
