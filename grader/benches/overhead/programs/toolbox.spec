n in 1..200000, q in 1..200000
a[n] in -1e9..1e9
repeat q: kind in 1..9, l in 1..n, r in l..n, x in -1e9..1e9
