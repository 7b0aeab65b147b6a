// A Letterpile bot to start from: it takes the letter that does the most for the words that it can still make.
//
//	letterpile bot --check --sandbox greedy.go
package main

import (
	"bufio"
	"fmt"
	"math"
	"math/bits"
	"os"
	"strconv"
	"strings"
)

type word struct {
	needs uint64 // Bit i stands for the i-th letter of the pile.
	score float64
}

var pile []string
var words []word

func lettersIn(text string) (set uint64) {
	for place, letter := range pile {
		if strings.Contains(text, letter) {
			set |= 1 << place
		}
	}
	return set
}

// What a hand may come to: each word's score, halved for every letter that it still lacks.
func promise(hand, left uint64) (total float64) {
	for _, word := range words {
		if lacks := word.needs &^ hand; lacks&^left == 0 {
			total += math.Ldexp(word.score, -bits.OnesCount64(lacks))
		}
	}
	return total
}

func main() {
	lines := bufio.NewScanner(os.Stdin)
	next := func() []string {
		lines.Scan()
		return strings.Fields(lines.Text())
	}

	// The deal: "N Q", the pile, then Q lines of "WORD score".
	wordCount, _ := strconv.Atoi(next()[1])
	pile = next()
	for len(words) < wordCount {
		fields := next()
		score, _ := strconv.ParseFloat(fields[1], 64)
		words = append(words, word{lettersIn(fields[0]), score})
	}

	// One line for each turn, until the match ends: the pile, my hand, theirs, and the milliseconds left.
	for fields := next(); len(fields) > 0; fields = next() {
		left, mine, theirs := lettersIn(fields[0]), lettersIn(fields[1]), lettersIn(fields[2])
		margin := func(letter string) float64 {
			taken := lettersIn(letter)
			return promise(mine|taken, left^taken) - promise(theirs, left^taken)
		}
		offered := strings.Split(fields[0], "")
		best := offered[0]
		if len(offered) > 1 && margin(offered[1]) > margin(best) {
			best = offered[1]
		}
		// To debug, write to standard error: fmt.Fprintln(os.Stderr, "the pile is", fields[0])
		fmt.Println(best)
	}
}
