# The hidden number, which only the interactor reads.
x in 1..1000
