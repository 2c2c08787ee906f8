# Swedish Olympiad in Informatics 2018: tidtabellen
# Left to an external validator: that each clock is a time of day, hh:mm:ss, and that they rise.
n in 1..1e6, m in 1..3000
t[n] in 0..1e9 increasing
repeat m: clock[8] of "0-9" with 2 ":"
