// Traces the sight lines once, then searches breadth first over cell and phase.
package main

import (
	"bufio"
	"fmt"
	"os"
)

type point struct{ row, column int }

type walker struct {
	at   point
	time int
}

var steps = [5]point{{0, 1}, {1, 0}, {0, -1}, {-1, 0}, {0, 0}}

func (p point) plus(step point) point { return point{p.row + step.row, p.column + step.column} }

func main() {
	reader := bufio.NewReader(os.Stdin)
	var size, entrance, exit point
	fmt.Fscan(reader, &size.row, &size.column, &entrance.row, &entrance.column, &exit.row, &exit.column)
	var house [202][202]byte
	for row := 1; row <= size.row; row++ {
		var line string
		fmt.Fscan(reader, &line)
		copy(house[row][1:], line)
	}

	var closed [202][202][4]bool
	for row := range house {
		for column, cell := range house[row] {
			for phase := 0; cell >= '0' && phase < 4; phase++ {
				step := steps[(int(cell-'0')+phase)%4]
				for at := step.plus(point{row, column}); house[at.row][at.column] == '.'; at = at.plus(step) {
					closed[at.row][at.column][phase] = true
				}
			}
		}
	}

	for queue := []walker{{entrance, 0}}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		if from.at == exit {
			fmt.Println(from.time)
			return
		}
		for _, step := range steps {
			to := from.at.plus(step)
			isClosed := &closed[to.row][to.column][(from.time+1)%4]
			if house[to.row][to.column] == '.' && !*isClosed {
				*isClosed = true
				queue = append(queue, walker{to, from.time + 1})
			}
		}
	}
	fmt.Println("GG")
}
