package onnx

import (
	"encoding/binary"
	"math"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// A message is a protocol buffer. The numbers of the fields are those of onnx.proto.
type message []byte

func (m message) integer(field protowire.Number, v int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(v))
}

func (m message) nested(field protowire.Number, content message) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), content)
}

func (m message) text(field protowire.Number, texts ...string) message {
	for _, text := range texts {
		m = m.nested(field, message(strings.ToValidUTF8(text, "?")))
	}
	return m
}

// The types of a tensor's elements.
const (
	typeFloat  = 1
	typeInt64  = 7
	typeDouble = 11
)

func modelProto(graph message, metadata []Property) message {
	const irVersion, opsetImport, producerName, docString, graphField, metadataProps = 1, 8, 2, 6, 7, 14
	const version, key, value = 2, 1, 2
	m := message{}.integer(irVersion, formatVersion).text(producerName, "pinnoc").nested(graphField, graph).nested(opsetImport, message{}.integer(version, opset))
	for _, p := range metadata {
		m = m.nested(metadataProps, message{}.text(key, p.Key).text(value, p.Value))
	}
	return m.text(docString, "The solution of an optimal control problem, at any number of points. The metadata state the problem, the inputs' ranges and the verdict.")
}

// A graphProto may get its fields in any order.
type graphProto struct{ message }

func (g *graphProto) node(op string, args []string, result string, attributes ...message) {
	const nodeField, input, output, opType, attributeField = 1, 1, 2, 4, 5
	node := message{}.text(input, args...).text(output, result).text(opType, op)
	for _, a := range attributes {
		node = node.nested(attributeField, a)
	}
	g.message = g.nested(nodeField, node)
}

func attribute(name string, v int) message {
	const nameField, integerField, typeField, typeInteger = 1, 3, 20, 2
	return message{}.text(nameField, name).integer(integerField, v).integer(typeField, typeInteger)
}

// initializer takes the elements' bits.
func (g *graphProto) initializer(name string, elementType int, elements []uint64, shape ...int) {
	const initializerField, dims, dataType, nameField, rawData = 5, 1, 2, 8, 9
	var tensor, raw message
	for _, n := range shape {
		tensor = tensor.integer(dims, n)
	}
	for _, bits := range elements {
		raw = binary.LittleEndian.AppendUint64(raw, bits)
	}
	g.message = g.nested(initializerField, tensor.integer(dataType, elementType).text(nameField, name).nested(rawData, raw))
}

func bitsOf(numbers []float64) []uint64 {
	bits := make([]uint64, len(numbers))
	for i, v := range numbers {
		bits[i] = math.Float64bits(v)
	}
	return bits
}

// The fields of a graph that are written directly.
const graphName, graphInput, graphOutput = 2, 11, 12

// vector declares an input or an output that has a float64 for each point.
func (g *graphProto) vector(field protowire.Number, name string) {
	const nameField, typeField, tensorType, elemType, shapeField, dim, dimParam = 1, 2, 1, 1, 2, 1, 2
	shape := message{}.nested(dim, message{}.text(dimParam, "points"))
	tensor := message{}.integer(elemType, typeDouble).nested(shapeField, shape)
	g.message = g.nested(field, message{}.text(nameField, name).nested(typeField, message{}.nested(tensorType, tensor)))
}
