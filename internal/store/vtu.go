package store

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/xml"
	"io"
	"slices"

	"pinnoc/internal/geometry"
)

// Mesh is a triangle mesh with fields on its vertices.
type Mesh struct {
	Vertices  []geometry.Point
	Triangles [][3]int32
	Fields    []Field
}

// Field has one value for each vertex.
type Field struct {
	Name   string
	Values []float64
}

const vtkTriangle = 5

type vtuFile struct {
	XMLName    xml.Name `xml:"VTKFile"`
	Type       string   `xml:"type,attr"`
	Version    string   `xml:"version,attr"`
	ByteOrder  string   `xml:"byte_order,attr"`
	HeaderType string   `xml:"header_type,attr"`
	Piece      vtuPiece `xml:"UnstructuredGrid>Piece"`
}

type vtuPiece struct {
	NumberOfPoints int        `xml:",attr"`
	NumberOfCells  int        `xml:",attr"`
	Points         vtuArray   `xml:"Points>DataArray"`
	Cells          []vtuArray `xml:"Cells>DataArray"`
	PointData      []vtuArray `xml:"PointData>DataArray"`
}

type vtuArray struct {
	Type       string `xml:"type,attr"`
	Name       string `xml:"Name,attr"`
	Components int    `xml:"NumberOfComponents,attr,omitempty"`
	Format     string `xml:"format,attr"`
	Data       []byte `xml:",innerxml"`
}

// WriteVTU writes the mesh as a VTK unstructured grid, with its numbers in binary.
func (m Mesh) WriteVTU(w io.Writer) error {
	coordinates := make([]float64, 0, 3*len(m.Vertices))
	for _, v := range m.Vertices {
		coordinates = append(coordinates, v.X1, v.X2, 0)
	}
	n := len(m.Triangles)
	corners, ends := make([]int32, 0, 3*n), make([]int32, n)
	for i, t := range m.Triangles {
		corners, ends[i] = append(corners, t[:]...), int32(3*(i+1))
	}
	piece := vtuPiece{NumberOfPoints: len(m.Vertices), NumberOfCells: n,
		Points: newArray("Float64", "Points", coordinates),
		Cells: []vtuArray{newArray("Int32", "connectivity", corners), newArray("Int32", "offsets", ends),
			newArray("UInt8", "types", slices.Repeat([]uint8{vtkTriangle}, n))}}
	piece.Points.Components = 3
	for _, f := range m.Fields {
		piece.PointData = append(piece.PointData, newArray("Float64", f.Name, f.Values))
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", " ")
	return encoder.Encode(vtuFile{Type: "UnstructuredGrid", Version: "1.0", ByteOrder: "LittleEndian", HeaderType: "UInt64", Piece: piece})
}

// newArray encodes the values' length in bytes and then the values, as one piece of base64.
func newArray[T float64 | int32 | uint8](vtkType, name string, values []T) vtuArray {
	raw := binary.LittleEndian.AppendUint64(nil, uint64(binary.Size(values)))
	raw, _ = binary.Append(raw, binary.LittleEndian, values) // fails only for types of no fixed size
	return vtuArray{Type: vtkType, Name: name, Format: "binary", Data: base64.StdEncoding.AppendEncode(nil, raw)}
}
