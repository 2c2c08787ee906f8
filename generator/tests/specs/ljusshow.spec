# Swedish Olympiad in Informatics 2022: ljusshow
r, c in 1..1e6
top[c] of "RGB"
right[r] of "RGB"
bottom[c] of "RGB"
left[r] of "RGB"
