# Swedish Olympiad in Informatics 2022: legobyggartavlingen
# Left to an external validator: that each tower is low enough for some mast to clear it.
a, b, m in 1..2000
repeat a+b: x in 1..1e6, f in 1..100, h in 1..10000 where distinct(x)
repeat m: x in 1..1e6, h in 1..10000 where distinct(x)
