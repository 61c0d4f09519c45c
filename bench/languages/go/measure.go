// Go's part of compare.py.
package main

import (
	"fmt"
	"net"
	"os"
	"strconv"
	"time"

	"ladder"
)

const step = 9_999_991

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func printMicroseconds(calls int, work func()) {
	work()
	start := time.Now()
	work()
	fmt.Println(time.Since(start).Seconds() * 1e6 / float64(calls))
}

func main() {
	members := must(strconv.Atoi(os.Args[3]))
	ids := make([]string, max(members/5/100, 1)*100)
	for n := range ids {
		ids[n] = fmt.Sprintf("player:%09d", n*2654435761%members)
	}
	store := must(ladder.OpenStore(os.Args[1], nil))
	defer store.Close()
	board := must(store.FindBoard("arena"))
	for row, err := range board.All() {
		must(row, err)
	}

	printMicroseconds(len(ids), func() {
		for _, member := range ids {
			must(board.Rank(member))
		}
	})
	score := int64(1)
	printMicroseconds(len(ids)/100, func() {
		var batch ladder.Batch
		for first := 0; first < len(ids); first += 100 {
			batch.Clear()
			for i, member := range ids[first : first+100] {
				batch.Submit(board, member, ladder.Int(score+int64(i)*step), nil)
			}
			must(store.Write(&batch, nil))
			score = (score + 618033989) % step
		}
	})

	client, reply := must(net.Dial("unix", os.Args[2])), make([]byte, 100)
	for _, adds := range []bool{false, true} {
		printMicroseconds(len(ids)/20, func() {
			score++
			command := map[bool]string{false: "ZREVRANK arena ", true: fmt.Sprintf("ZADD arena %d ", score)}[adds]
			for _, member := range ids[:len(ids)/20] {
				must(client.Write([]byte(command + member + "\r\n")))
				if must(client.Read(reply)); reply[0] != ':' {
					panic(string(reply))
				}
			}
		})
	}
}
