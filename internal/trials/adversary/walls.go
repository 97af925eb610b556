package adversary

import (
	"fmt"
	"strings"

	"pinnoc/internal/measure/exact"
)

// onWall is a condition that holds with equality on a wall of the square, and nowhere else in it.
func (d dice) onWall(w exact.Wall) string {
	form, level := d.frame.line(int(w/2), float64(w%2))
	outside := [...]string{"<=", ">="}[w%2]
	inside := [...]string{">", "<"}[w%2]
	return strings.NewReplacer("F", form, "L", literal(level)).Replace(oneOf(d,
		"(F"+outside+"L)", "(F-L"+outside+"0)", "(1-(F"+inside+"L))", "(F==L)", "("+[...]string{"X", "Y"}[w/2]+outside+fmt.Sprint(int(w%2))+")",
	))
}

func (d dice) withPatches(boundary string, patches ...exact.Patch) Problem {
	settings, data := withFeature("source", feature{term: constant(0)}, 0)
	settings["domain"], settings["boundary"] = d.frame.square(), boundary
	return single(settings, func() exact.Solution { return exact.Square(d.gamma, data, patches...) })
}

// straightWalls gives up to three sides values of their own.
func (d dice) straightWalls() Problem {
	var patches []exact.Patch
	boundary, pattern := "0", oneOf(d, "%s ? %g : (%s)", "%s*%g+%s")
	for _, side := range d.Perm(4)[:1+d.IntN(3)] {
		p := exact.Patch{Wall: exact.Wall(side), To: 1, Value: d.between(0.5, 4)}
		patches, boundary = append(patches, p), fmt.Sprintf(pattern, d.onWall(p.Wall), p.Value, boundary)
	}
	return d.withPatches(boundary, patches...)
}

// patch is a strip in g, where it meets the bottom, or both the bottom and the top.
func (d dice) patch() Problem {
	c, w := d.between(0.15, 0.85), d.halfWidth
	bottom := exact.Patch{Wall: exact.Bottom, From: c - w, To: c + w, Value: rounded(d.mass()/(2*w), 2)}
	strip := d.write(box, band{abscissa, c, w}).scaled(bottom.Value).text
	if d.chance(0.5) {
		return d.withPatches(strip+"*"+oneOf(d, "(Y<0.5)", d.onWall(exact.Bottom)), bottom)
	}
	top := bottom
	top.Wall = exact.Top
	return d.withPatches(strip, bottom, top)
}

// roundWalls gives each wall of an annulus its value.
func (d dice) roundWalls() Problem {
	hole, inner, outer := d.between(0.15, 0.6), d.between(2, 4), d.between(-1, 0.5)
	q, r := d.squaredRadius(0, 0, 1).text, d.radius(0, 0).text
	boundary := strings.NewReplacer("Q", q, "R", r, "H", decimal(hole), "I", literal(inner), "O", literal(outer)).Replace(oneOf(d,
		"Q<=H^2 ? I : O", "R<=H ? I : O", "Q>=1 ? O : I", "R<1 ? I : O", "I*(R==H)+O*(Q==1)", "I*(Q<=H*H)+O*(R>=1)",
	))
	settings := map[string]string{"domain": d.frame.disc(1) + "-" + d.frame.disc(hole), "target": "1", "boundary": boundary}
	return single(settings, func() exact.Solution { return exact.Annulus(d.gamma, hole, 1, inner, outer) })
}
