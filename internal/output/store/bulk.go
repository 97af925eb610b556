package store

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
)

// longArray is the least length of an array's text that is set aside. No string in a saved file is as long.
const longArray = 1 << 17

// marker opens the string that stands for a long array.
const marker = `"\u0000`

// bulk holds the long arrays of numbers in a text that json.Marshal made. They are in canonical form
// already, so the checksum and the indentation need not parse them, which takes six times as long:
// seconds for a large network, which Ctrl-C does not leave.
type bulk [][]byte

// setAside returns the text with a marker and a number in place of each long array.
func setAside(text []byte) (rest []byte, arrays bulk) {
	if bytes.Contains(text, []byte(marker)) { // as a name from a data file may
		return text, nil
	}
	for piece := range bytes.SplitAfterSeq(text, []byte("]")) {
		start := bytes.LastIndexAny(piece, `["{}`)
		if start < 0 || piece[start] != '[' || len(piece)-start < longArray {
			rest = append(rest, piece...)
			continue
		}
		rest = fmt.Appendf(append(rest, piece[:start]...), `%s%d"`, marker, len(arrays))
		arrays = append(arrays, piece[start:])
	}
	return rest, arrays
}

// write writes the text with the arrays put back.
func (b bulk) write(w io.Writer, text []byte) error {
	for range b {
		before, after, _ := bytes.Cut(text, []byte(marker))
		number, after, _ := bytes.Cut(after, []byte(`"`))
		i, err := strconv.Atoi(string(number))
		if err != nil {
			return err
		}
		for _, part := range [][]byte{before, b[i]} {
			if _, err := w.Write(part); err != nil {
				return err
			}
		}
		text = after
	}
	_, err := w.Write(text)
	return err
}
