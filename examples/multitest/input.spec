# Several tests in one file, with a bound on their total length.
t in 1..10000
repeat t {
    n in 1..200000
    a[n] in 1..n
}
where sum(n) <= 200000
