package main

import (
	"fmt"

	avo "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// part returns the lowest 16, 32 or 64 bytes of a vector register.
func part(v vector, bytes int) reg.Register {
	return reg.Vector.Lookup(reg.Index(v), map[int]reg.Spec{16: reg.S128, 32: reg.S256, 64: reg.S512}[bytes])
}

func (x *x86) whole(v vector) reg.Register { return part(v, x.vectorBytes) }

// emit calls whichever of two instructions has the routine's precision.
func (x *x86) emit(forSingle, forDouble func(...avo.Op), operands ...avo.Op) {
	choose(x.routine.precision, forSingle, forDouble)(operands...)
}

func (x *x86) load(dst vector, at address)  { x.VMOVUPS(x.memory(at), x.whole(dst)) }
func (x *x86) store(src vector, at address) { x.VMOVUPS(x.whole(src), x.memory(at)) }

func (x *x86) broadcast(dst vector, at address) {
	x.emit(x.VBROADCASTSS, x.VBROADCASTSD, x.memory(at), x.whole(dst))
}

func (x *x86) constant(dst vector, value float64) {
	bits := x.routine.pattern(value)
	if _, ok := x.constants[bits]; !ok {
		x.constants[bits] = x.ConstData(fmt.Sprintf("bits%016x", bits), avo.U64(bits))
	}
	x.VBROADCASTSD(x.constants[bits], x.whole(dst))
}

func (x *x86) apply(op operation, dst, a, b vector) {
	pair := [...][2]func(...avo.Op){
		add: {x.VADDPS, x.VADDPD}, sub: {x.VSUBPS, x.VSUBPD}, mul: {x.VMULPS, x.VMULPD}, div: {x.VDIVPS, x.VDIVPD},
		minimum: {x.VMINPS, x.VMINPD}, maximum: {x.VMAXPS, x.VMAXPD}, and: {x.VANDPS, x.VANDPD}, xor: {x.VXORPS, x.VXORPD},
		mulAdd: {x.VFMADD231PS, x.VFMADD231PD}, mulSub: {x.VFNMADD231PS, x.VFNMADD231PD},
	}[op]
	x.emit(pair[0], pair[1], x.whole(b), x.whole(a), x.whole(dst))
}

func (x *x86) shiftToExponent(dst, src vector) {
	x.emit(x.VPSLLD, x.VPSLLQ, avo.U8(x.routine.mantissa), x.whole(src), x.whole(dst))
}

// addPairs sets each 16 bytes of a to the sums of the neighbouring lanes in those
// of a, then of b. It is VHADDPS, which is slower and which AVX-512 lacks.
func (x *x86) addPairs(a, b, spare vector, bytes int) {
	va, vb, odd := part(a, bytes), part(b, bytes), part(spare, bytes)
	if x.routine.precision == single {
		x.VSHUFPS(avo.U8(0b11_01_11_01), vb, va, odd)
		x.VSHUFPS(avo.U8(0b10_00_10_00), vb, va, va)
	} else {
		x.VUNPCKHPD(vb, va, odd)
		x.VUNPCKLPD(vb, va, va)
	}
	x.emit(x.VADDPS, x.VADDPD, odd, va, va)
}

// addHalves folds a vector onto its lowest 16 bytes.
func (x *x86) addHalves(v, spare vector) {
	if x.vectorBytes == 64 {
		x.VEXTRACTF64X4(avo.U8(1), part(v, 64), part(spare, 32))
		x.emit(x.VADDPS, x.VADDPD, part(spare, 32), part(v, 32), part(v, 32))
		x.VEXTRACTF32X4(avo.U8(1), part(v, 32), part(spare, 16))
	} else {
		x.VEXTRACTF128(avo.U8(1), part(v, 32), part(spare, 16))
	}
	x.emit(x.VADDPS, x.VADDPD, part(spare, 16), part(v, 16), part(v, 16))
}

// sumLanes leaves the sum of a vector's lanes in its first.
func (x *x86) sumLanes(v, spare vector) {
	x.addHalves(v, spare)
	for lanes := 16 / x.routine.bytes; lanes > 1; lanes /= 2 {
		x.addPairs(v, v, spare, 16)
	}
}

func (x *x86) addSums(at address, sums []vector, spare vector) {
	// As many sums as fill 16 bytes share their shuffles and their store.
	for group := 16 / x.routine.bytes; len(sums) >= group; sums = sums[group:] {
		for step := 1; step < group; step *= 2 {
			for i := 0; i < group; i += 2 * step {
				x.addPairs(sums[i], sums[i+step], spare, x.vectorBytes)
			}
		}
		x.addHalves(sums[0], spare)
		x.emit(x.VADDPS, x.VADDPD, x.memory(at), part(sums[0], 16), part(sums[0], 16))
		x.VMOVUPS(part(sums[0], 16), x.memory(at))
		at.offset += 16
	}
	for _, v := range sums {
		x.sumLanes(v, spare)
		x.emit(x.VADDSS, x.VADDSD, x.memory(at), part(v, 16), part(v, 16))
		x.emit(x.VMOVSS, x.VMOVSD, part(v, 16), x.memory(at))
		at.offset += x.routine.bytes
	}
}

func (x *x86) returnSum(v, spare vector) {
	x.sumLanes(v, spare)
	x.emit(x.VMOVSS, x.VMOVSD, part(v, 16), x.slot(x.ReturnIndex(0)))
}
