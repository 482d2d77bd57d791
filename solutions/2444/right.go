package main

import (
	"fmt"
	"strings"
)

func main() {
	var n int
	fmt.Scan(&n)
	for line := 1; line < 2*n; line++ {
		i := line
		if i > n {
			i = 2*n - line
		}
		fmt.Println(strings.Repeat(" ", n-i) + strings.Repeat("*", 2*i-1))
	}
}
