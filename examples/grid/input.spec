# A map with walls, one start and one target.
rows in 1..500, columns in 1..500
map[rows][columns] of ".#" with 1 "S" and 1 "T"
