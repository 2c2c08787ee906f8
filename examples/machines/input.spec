# Machine i makes a product every k[i] seconds, and t products are wanted.
n in 1..2e5, t in 1..1e9
k[n] in 1..1e9
