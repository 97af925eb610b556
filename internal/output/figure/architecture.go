package figure

import (
	"image"
	"io"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// node is a box of the diagram, by its centre and half-width.
type node struct {
	x, y, reach float64
	label       string
	ink         int
}

const nodeHeight = 24 // half of it

// Architecture draws the reduced system's model, as in the paper's figure 2.2.
func Architecture(w io.Writer) error {
	const title = "The reduced system: boundary conditions and the gradient equation hold by construction"
	p := newPage(1400, 560)
	p.title(title)

	layers := [][]node{{{60, 220, nodeHeight, "x₁", blackInk}, {60, 340, nodeHeight, "x₂", blackInk}}}
	for i, units := range []int{5, 5, 3} {
		var layer []node
		for k := range units {
			layer = append(layer, node{170 + 100*float64(i), 280 + 66*(float64(k)-float64(units-1)/2), nodeHeight, "tanh", 0})
		}
		layers = append(layers, layer)
	}
	outputY, outputP := node{480, 180, nodeHeight, "Y", 0}, node{480, 380, nodeHeight, "P", 0}
	layers = append(layers, []node{outputY, outputP})
	for i, layer := range layers[1:] {
		for _, to := range layer {
			for _, from := range layers[i] {
				p.canvas.StrokeLines(draw.LineStyle{Color: tint(black, 0.35), Width: 1},
					[]vg.Point{p.point(from.x+from.reach, from.y), p.point(to.x-to.reach, to.y)})
			}
		}
	}

	distance := node{630, 280, 62, "D(x₁, x₂)", 2}
	state, adjoint := node{630, 180, 62, "y = D · Y", 2}, node{630, 380, 62, "p = D · P", 2}
	control := node{860, 280, 62, "u = γ⁻¹ p", 2}
	laplaceY, laplaceP := node{860, 130, 62, "Δy", 4}, node{860, 430, 62, "Δp", 4}
	stateEquation, adjointEquation := node{1100, 180, 95, "−Δy − u", 1}, node{1100, 380, 95, "−Δp + y − target", 1}
	loss := node{1305, 280, 75, "λ₁ L₁ + λ₂ L₂", 1}
	for _, edge := range [][2]node{
		{outputY, state}, {outputP, adjoint}, {state, laplaceY}, {adjoint, laplaceP}, {adjoint, control},
		{laplaceY, stateEquation}, {control, stateEquation}, {laplaceP, adjointEquation},
		{stateEquation, loss}, {adjointEquation, loss},
	} {
		p.arrow(p.point(edge[0].x+edge[0].reach, edge[0].y), p.point(edge[1].x-edge[1].reach, edge[1].y+(edge[0].y-edge[1].y)/8))
	}
	p.arrow(p.point(630, 280-nodeHeight), p.point(630, 180+nodeHeight))
	p.arrow(p.point(630, 280+nodeHeight), p.point(630, 380-nodeHeight))
	p.arrow(p.point(692, 180), p.point(940, 225), p.point(1050, 380-nodeHeight))

	for _, layer := range append(layers, []node{distance, state, adjoint, control, laplaceY, laplaceP, stateEquation, adjointEquation, loss}) {
		for _, n := range layer {
			p.node(n)
		}
	}
	for _, caption := range []node{
		{x: 270, label: "network, with parameters θ"}, {x: 630, label: "D = 0 on the boundary"},
		{x: 860, label: "derivatives; control"}, {x: 1100, label: "residuals"}, {x: 1305, label: "weighted loss"},
	} {
		p.write(caption.label, labelSize, caption.x, 510, 0.5, false)
	}
	return p.encode(w, chartPalette())
}

func (p page) node(n node) {
	c := p.area(image.Rect(int(n.x-n.reach), int(n.y-nodeHeight), int(n.x+n.reach), int(n.y+nodeHeight)))
	c.SetColor(tint(inks[n.ink], 0.14))
	c.Fill(c.Path())
	c.SetLineStyle(draw.LineStyle{Color: inks[n.ink], Width: 2})
	c.Stroke(c.Path())
	p.write(n.label, labelSize+1, n.x, n.y+0.35*labelSize, 0.5, false)
}

// arrow runs through the points, with its head at the last.
func (p page) arrow(points ...vg.Point) {
	tip := points[len(points)-1]
	back := points[len(points)-2].Sub(tip)
	back = back.Scale(12 / vg.Length(math.Hypot(float64(back.X), float64(back.Y))))
	side := vg.Point{X: -back.Y, Y: back.X}.Scale(0.4)
	p.canvas.StrokeLines(draw.LineStyle{Color: black, Width: 1.6}, points)
	p.canvas.FillPolygon(black, []vg.Point{tip, tip.Add(back).Add(side), tip.Add(back).Sub(side)})
}
