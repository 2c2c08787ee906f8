# Swedish Olympiad in Informatics 2018: rulltrappa
# Left to an external validator: that the two queues' times differ by at least a second.
M in 30..200, S in 1..M, G in S..M
A, B in 0.1..1 decimals 0..18
L, R in 0..100
