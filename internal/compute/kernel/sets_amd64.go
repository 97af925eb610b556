package kernel

import "golang.org/x/sys/cpu"

func vectorSets() (sets []*instructionSet) {
	x := &cpu.X86
	if !x.HasAVX || !x.HasAVX2 || !x.HasFMA {
		return nil
	}
	if x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512VL {
		sets = append(sets, &instructionSet{"avx512", avx512Single.set(), avx512Double.set()})
	}
	return append(sets, &instructionSet{"avx2", avx2Single.set(), avx2Double.set()})
}
