# Swedish Olympiad in Informatics 2022: hockeymatchen
saves1, goals1, shots1 in -1..1e9
saves2, goals2, shots2 in -1..1e9
where shots1 == -1 or (goals1 <= shots1 and saves2 <= shots1 and (goals1 == -1 or saves2 == -1 or goals1 + saves2 == shots1))
where shots2 == -1 or (goals2 <= shots2 and saves1 <= shots2 and (goals2 == -1 or saves1 == -1 or goals2 + saves1 == shots2))
