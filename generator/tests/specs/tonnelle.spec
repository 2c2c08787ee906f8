# KARWa 2024: tonnelle
n in 4..1e4
repeat n: x, y in -500..500
