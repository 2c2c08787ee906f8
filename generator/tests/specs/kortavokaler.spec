# Swedish Olympiad in Informatics 2022: kortavokaler
s[1..50] of "a-z"
