# One statement for each line of the input.
n in 1..1000
a[n] in -1e9..1e9
