package main

// An encoding is an instruction on three registers. Go's assembler has no names
// for most of NEON's floating point.
type encoding struct {
	mnemonic       string
	single, double uint32
}

var (
	neonOperations = [...]encoding{
		add:     {"FADD", 0x4e20d400, 0x4e60d400},
		sub:     {"FSUB", 0x4ea0d400, 0x4ee0d400},
		mul:     {"FMUL", 0x6e20dc00, 0x6e60dc00},
		div:     {"FDIV", 0x6e20fc00, 0x6e60fc00},
		minimum: {"FMIN", 0x4ea0f400, 0x4ee0f400},
		maximum: {"FMAX", 0x4e20f400, 0x4e60f400},
		and:     {"AND", 0x4e201c00, 0x4e201c00},
		xor:     {"EOR", 0x6e201c00, 0x6e201c00},
		mulAdd:  {"FMLA", 0x4e20cc00, 0x4e60cc00},
		mulSub:  {"FMLS", 0x4ea0cc00, 0x4ee0cc00},
	}
	neonAddPairs = encoding{"FADDP", 0x6e20d400, 0x6e60d400}
)

func (n *neon) encode(e encoding, dst, a, b vector) {
	word := choose(n.routine.precision, e.single, e.double) | uint32(b<<16|a<<5|dst)
	n.line("WORD $%#08x // %s V%d, V%d, V%d", word, e.mnemonic, b, a, dst)
}

func (n *neon) arrangement() string { return choose(n.routine.precision, "S4", "D2") }
func (n *neon) moveScalar() string  { return choose(n.routine.precision, "FMOVS", "FMOVD") }

func (n *neon) load(dst vector, at address)  { n.line("FMOVQ %s, F%d", n.memory(at), dst) }
func (n *neon) store(src vector, at address) { n.line("FMOVQ F%d, %s", src, n.memory(at)) }

func (n *neon) broadcast(dst vector, at address) {
	if at.offset != 0 {
		panic("VLD1R takes no offset")
	}
	n.line("VLD1R (%s), [V%d.%s]", n.base(at), dst, n.arrangement())
}

func (n *neon) constant(dst vector, value float64) {
	n.line("VMOVQ $%#016x, $%#016[1]x, V%d", n.routine.pattern(value), dst)
}

func (n *neon) apply(op operation, dst, a, b vector) { n.encode(neonOperations[op], dst, a, b) }

func (n *neon) shiftToExponent(dst, src vector) {
	n.line("VSHL $%d, V%d.%s, V%d.%[3]s", n.routine.mantissa, src, n.arrangement(), dst)
}

// sumLanes leaves the sum of a vector's lanes in its first.
func (n *neon) sumLanes(v vector) {
	for lanes := 16 / n.routine.bytes; lanes > 1; lanes /= 2 {
		n.encode(neonAddPairs, v, v, v)
	}
}

func (n *neon) addSums(at address, sums []vector, spare vector) {
	for _, v := range sums {
		n.sumLanes(v)
		n.line("%s %s, F%d", n.moveScalar(), n.memory(at), spare)
		n.apply(add, v, v, spare)
		n.line("%s F%d, %s", n.moveScalar(), v, n.memory(at))
		at.offset += n.routine.bytes
	}
}

func (n *neon) returnSum(v, _ vector) {
	n.sumLanes(v)
	n.line("%s F%d, ret+%d(FP)", n.moveScalar(), v, 8*len(n.parameters()))
}
