# An array, and ranges of it whose minimum is wanted.
n, q in 1..2e5
a[n] in 1..1e9
repeat q: l in 1..n, r in l..n
