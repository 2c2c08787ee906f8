# input.spec: one statement per input line
n in 1..200000, k in 1..n
a[n] in -1e9..1e9
