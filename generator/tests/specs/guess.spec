# problemtools example: guess
strategy in {fixed, random, adaptive}, value in 1..1000
