# Swedish Olympiad in Informatics, testdata_tools example: codforces
n in 1..1e6, k in 1..n
x[n] in 1..k covering
