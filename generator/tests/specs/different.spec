# problemtools example: different
repeat 1..40: a, b in 0..10^15
