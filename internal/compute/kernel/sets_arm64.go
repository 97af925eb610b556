package kernel

// Every arm64 CPU that Go runs on has NEON.
func vectorSets() []*instructionSet {
	return []*instructionSet{{"neon", neonSingle.set(), neonDouble.set()}}
}
