n in 1..1000
a[n] in 1..100
