package store

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/xml"
	"io"
	"math"
	"slices"

	"pinnoc/internal/problem/geometry"
)

// Mesh is triangles and segments with fields on their nodes. The first field is the one that a viewer shows.
type Mesh struct {
	Nodes []geometry.Point
	// ByOrder lists the nodes of the Lagrange triangles of each order, as VTK numbers them.
	ByOrder [][]int32
	// Segments lists the two nodes of each.
	Segments []int32
	Fields   []Field
	Single   bool // whether those are written as float32
	// Facts are numbers that belong to the whole mesh.
	Facts []Field
}

// Field is a named list of numbers.
type Field struct {
	Name   string
	Values []float64
}

const vtkLine, vtkTriangle, vtkLagrangeTriangle = 3, 5, 69

type vtuFile struct {
	XMLName    xml.Name   `xml:"VTKFile"`
	Type       string     `xml:"type,attr"`
	Version    string     `xml:"version,attr"`
	ByteOrder  string     `xml:"byte_order,attr"`
	HeaderType string     `xml:"header_type,attr"`
	Facts      []vtuArray `xml:"UnstructuredGrid>FieldData>DataArray"`
	Piece      vtuPiece   `xml:"UnstructuredGrid>Piece"`
}

type vtuPiece struct {
	NumberOfPoints int        `xml:",attr"`
	NumberOfCells  int        `xml:",attr"`
	Points         vtuArray   `xml:"Points>DataArray"`
	Cells          []vtuArray `xml:"Cells>DataArray"`
	PointData      vtuPointData
}

type vtuPointData struct {
	Scalars string     `xml:",attr"`
	Arrays  []vtuArray `xml:"DataArray"`
}

type vtuArray struct {
	Type       string `xml:"type,attr"`
	Name       string `xml:"Name,attr"`
	Components int    `xml:"NumberOfComponents,attr,omitempty"`
	Tuples     int    `xml:"NumberOfTuples,attr,omitempty"`
	Format     string `xml:"format,attr"`
	Data       []byte `xml:",innerxml"`
}

// WriteVTU writes the mesh as a VTK unstructured grid, with its numbers in binary.
func (m Mesh) WriteVTU(w io.Writer) error {
	coordinates := make([]float64, 0, 3*len(m.Nodes))
	for _, v := range m.Nodes {
		coordinates = append(coordinates, v.X1, v.X2, 0)
	}
	var ends []int32
	var types []uint8
	start := 0
	for order, nodes := range m.ByOrder {
		kind, size := uint8(vtkLagrangeTriangle), (order+1)*(order+2)/2
		if order == 1 {
			kind = vtkTriangle
		}
		for range len(nodes) / size {
			start += size
			ends, types = append(ends, int32(start)), append(types, kind)
		}
	}
	for range len(m.Segments) / 2 {
		start += 2
		ends, types = append(ends, int32(start)), append(types, vtkLine)
	}
	piece := vtuPiece{NumberOfPoints: len(m.Nodes), NumberOfCells: len(ends),
		Points: newArray("Float64", "Points", coordinates),
		Cells: []vtuArray{newArray("Int32", "connectivity", append(slices.Concat(m.ByOrder...), m.Segments...)), newArray("Int32", "offsets", ends),
			newArray("UInt8", "types", types)},
		PointData: vtuPointData{Scalars: m.Fields[0].Name}}
	piece.Points.Components = 3
	for _, f := range m.Fields {
		piece.PointData.Arrays = append(piece.PointData.Arrays, f.array(m.Single))
	}
	var facts []vtuArray
	for _, f := range m.Facts {
		array := f.array(false)
		array.Tuples = len(f.Values)
		facts = append(facts, array)
	}
	return encodeXML(w, vtuFile{Type: "UnstructuredGrid", Version: "1.0", ByteOrder: "LittleEndian", HeaderType: "UInt64", Facts: facts, Piece: piece})
}

func (f Field) array(single bool) vtuArray {
	if !single {
		return newArray("Float64", f.Name, f.Values)
	}
	values := make([]float32, len(f.Values))
	for i, v := range f.Values {
		if values[i] = float32(v); math.IsInf(float64(values[i]), 0) {
			return f.array(false)
		}
	}
	return newArray("Float32", f.Name, values)
}

// newArray encodes the values' length in bytes and then the values, as one piece of base64.
func newArray[T float64 | float32 | int32 | uint8](vtkType, name string, values []T) vtuArray {
	raw := binary.LittleEndian.AppendUint64(nil, uint64(binary.Size(values)))
	raw, _ = binary.Append(raw, binary.LittleEndian, values) // fails only for types of no fixed size
	return vtuArray{Type: vtkType, Name: name, Format: "binary", Data: base64.StdEncoding.AppendEncode(nil, raw)}
}
