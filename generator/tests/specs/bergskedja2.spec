# Swedish Olympiad in Informatics 2022: bergskedja2
# Left to an external validator: that some distinct heights give these counts of lower neighbours.
n, m in 1..8
g[n][m] of "0-4"
