# Swedish Olympiad in Informatics, testdata_tools example: codforces
# Left to an external validator: that every value from 1 to k occurs.
n in 1..1e6, k in 1..n
x[n] in 1..k
