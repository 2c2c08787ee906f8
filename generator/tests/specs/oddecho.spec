# problemtools example: oddecho
n in 1..10
repeat n: word[1..100] of "a-z"
