package kernel

func vectorSets() []*instructionSet { return nil }
