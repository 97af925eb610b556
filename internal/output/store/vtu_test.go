package store

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/xml"
	"slices"
	"testing"

	"pinnoc/internal/problem/geometry"
)

func checkArray[T float64 | int32 | uint8](t *testing.T, a vtuArray, name string, want ...T) {
	t.Helper()
	raw, err := base64.StdEncoding.DecodeString(string(a.Data))
	if err != nil {
		t.Fatal(err)
	}
	got := make([]T, len(want))
	n, err := binary.Decode(raw[8:], binary.LittleEndian, got)
	if err != nil || a.Name != name || uint64(n) != binary.LittleEndian.Uint64(raw) || !slices.Equal(got, want) {
		t.Errorf("%s: got %v, %v; want %s, %v", a.Name, got, err, name, want)
	}
}

func TestVTUHoldsTheMeshAndItsFields(t *testing.T) {
	mesh := Mesh{[]geometry.Point{{}, {X1: 2}, {X2: 3}, {X1: 2, X2: 3}}, [][]int32{1: {0, 1, 2}, 2: {1, 3, 2, 0, 0, 0}}, []int32{3, 1},
		[]Field{{`<"a">`, []float64{0.1, -1, 1e-300, 4}}}, false, []Field{{"fact", []float64{7}}}}
	var text bytes.Buffer
	if err := mesh.WriteVTU(&text); err != nil {
		t.Fatal(err)
	}
	var file vtuFile
	if err := xml.Unmarshal(text.Bytes(), &file); err != nil {
		t.Fatal(err)
	}
	checkArray(t, file.Piece.Points, "Points", 0., 0, 0, 2, 0, 0, 0, 3, 0, 2, 3, 0)
	checkArray[int32](t, file.Piece.Cells[0], "connectivity", 0, 1, 2, 1, 3, 2, 0, 0, 0, 3, 1)
	checkArray[int32](t, file.Piece.Cells[1], "offsets", 3, 9, 11)
	checkArray[uint8](t, file.Piece.Cells[2], "types", 5, 69, 3)
	checkArray(t, file.Piece.PointData.Arrays[0], file.Piece.PointData.Scalars, 0.1, -1, 1e-300, 4)
	checkArray(t, file.Facts[0], "fact", 7.)
	if got := file.Piece.PointData.Scalars; got != `<"a">` {
		t.Errorf("the active field is %q", got)
	}
}
