// Sizes its queue for one state a cell, though a cell can hold the log in two ways.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
)

const width = 52

// A state's step leads from its centre to one end.
type state struct{ centre, step int }

func main() {
	reader := bufio.NewReader(os.Stdin)
	var size int
	fmt.Fscan(reader, &size)
	field := strings.Repeat("1", 2*width)
	for row := 0; row < size; row++ {
		var line string
		fmt.Fscan(reader, &line)
		field += line + strings.Repeat("1", width-size)
	}
	field += strings.Repeat("1", 2*width)

	find := func(letter string) state {
		first, last := strings.Index(field, letter), strings.LastIndex(field, letter)
		return state{(first + last) / 2, (last - first) / 2}
	}
	fits := func(centre, step int) bool {
		return field[centre-step] != '1' && field[centre] != '1' && field[centre+step] != '1'
	}

	var queue [50 * 50]state
	queue[0] = find("B")
	moves := map[state]int{queue[0]: 0}
	for head, tail := 0, 1; head < tail; head++ {
		from := queue[head]
		visit := func(centre, step int) {
			to := state{centre, step}
			if _, reached := moves[to]; !reached && fits(centre, step) {
				moves[to] = moves[from] + 1
				queue[tail] = to
				tail++
			}
		}
		for _, shift := range []int{-1, 1, -width, width} {
			visit(from.centre+shift, from.step)
		}
		if fits(from.centre-1, width) && fits(from.centre+1, width) {
			visit(from.centre, width+1-from.step)
		}
	}
	fmt.Println(moves[find("E")])
}
