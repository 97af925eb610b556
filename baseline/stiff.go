package baseline

import "slices"

// stiffNodes are the free ones that multigrid must not coarsen: on seams, in the slender triangles of thin layers,
// and beside walls that are controlled or tracked. There the smoother does little, or coarse functions are too smooth.
func (sys *system) stiffNodes() (nodes []int32) {
	const slender = 16 // the square of a triangle's diameter, over its area
	for t, sides := range sys.flux {
		if slices.ContainsFunc(sides, func(w side) bool { c := sys.condition(w.stretch); return c.Controlled() || c.Tracked() }) {
			nodes = append(nodes, sys.Nodes(t)...)
		}
	}
	if len(sys.Seams) > 0 || sys.options.Cells == 0 { // other meshes have no layers
		materials := make([]int8, sys.Total) // of a triangle at each node, plus 1
		for t := range sys.Mesh.Triangles {
			shape := sys.Mesh.Shape(t)
			material, thin := int8(sys.MaterialAt(shape.Centre())+1), shape.Diameter()*shape.Diameter() > slender*shape.Area()
			for _, node := range sys.Nodes(t) {
				if thin || materials[node] != 0 && materials[node] != material {
					nodes = append(nodes, node)
				}
				materials[node] = material
			}
		}
	}
	slices.Sort(nodes)
	nodes = slices.DeleteFunc(slices.Compact(nodes), func(node int32) bool { return int(node) >= sys.Free })
	if len(nodes) > maxFactorised {
		return nil
	}
	return nodes
}
