# Swedish Olympiad in Informatics 2022: affischutskick
envelope, poster, sheet in 50..200
