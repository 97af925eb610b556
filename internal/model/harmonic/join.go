package harmonic

import "slices"

// Join returns all the functions of some sets for one domain as one set, in order. The poles that they share are then evaluated once.
func Join(sets []*Functions) *Functions {
	all, poles := &Functions{Centre: sets[0].Centre, Scale: sets[0].Scale}, map[Pole]int{}
	for _, f := range sets {
		all.Monomials, all.Error = max(all.Monomials, f.Monomials), max(all.Error, f.Error)
		all.Holes, all.Branches = append(all.Holes, f.Holes...), append(all.Branches, f.Branches...)
		for _, p := range f.Poles {
			if _, known := poles[p]; !known {
				poles[p], all.Poles = len(all.Poles), append(all.Poles, p)
			}
		}
	}
	hole := all.Monomials + len(all.Poles)
	branch := hole + len(all.Holes)
	for _, f := range sets {
		places := consecutive(0, f.Monomials) // of its terms, among all
		for _, p := range f.Poles {
			places = append(places, all.Monomials+poles[p])
		}
		powers := f.terms()/2 - len(places) - len(f.Holes)
		places = slices.Concat(places, consecutive(hole, len(f.Holes)), consecutive(branch, powers))
		hole, branch = hole+len(f.Holes), branch+powers
		for _, own := range f.Coefficients {
			row := make([]float64, all.terms())
			for j, place := range places {
				row[2*place], row[2*place+1] = row[2*place]+own[2*j], row[2*place+1]+own[2*j+1]
			}
			all.Coefficients = append(all.Coefficients, row)
		}
	}
	return all
}

func consecutive(first, n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = first + i
	}
	return numbers
}
