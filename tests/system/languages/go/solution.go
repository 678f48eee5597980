package main

import (
	"bytes"
	"fmt"
)

var blocks [][]byte
var garbage []byte

func fill(size int) []byte {
	return bytes.Repeat([]byte{1}, size)
}

func descend(depth int) int {
	if depth == 0 {
		return 0
	}
	return descend(depth-1) + 1
}

func main() {
	var task string
	fmt.Scan(&task)
	switch task {
	case "c":
		panic("on purpose")
	case "g":
		for i := 0; i < 1000; i++ {
			blocks = append(blocks, fill(1000000))
		}
	case "b":
		blocks = append(blocks, fill(200000000))
		for i := 0; i < 400; i++ {
			garbage = fill(1000000)
		}
	case "r":
		descend(1000000)
	case "t":
		done := make(chan int)
		go func() { done <- descend(1000) }()
		<-done
	}
	fmt.Println(answer())
}
