# Swedish Olympiad in Informatics, testdata_tools example: arithmetic
a, b, c in 1..1e9
