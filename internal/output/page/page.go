// Package page writes explore.html: a model, and the script that evaluates and draws it in a browser, in one file.
// It knows maps, sliders and zones, and nothing of problems. What users typed reaches the page only through
// html/template or the DOM's textContent, and so stays text.
package page

import (
	"embed"
	"html/template"
	"image/color"
	"io"
	"regexp"

	"pinnoc/internal/compute/listing"
	"pinnoc/internal/output/figure"
	"pinnoc/internal/problem/geometry"
)

//go:embed page.html page.css *.js
var files embed.FS

// scripts are joined in this order, and share one scope.
var scripts = []string{"listing.js", "scale.js", "domain.js", "survey.js", "map.js", "slider.js", "explore.js"}

// A Page has words, which show without the script too, and a scene.
type Page struct {
	Aim, Verdict string
	Converged    bool
	Statement    string
	Data         []Datum
	Heats        bool // a zone's ∫u is a power
	Scene        Scene
}

// A Datum is a symbol of the statement, and what it stands for.
type Datum struct{ Name, Symbol, Text string }

// A Scene is what the script reads.
type Scene struct {
	// Listing's first two inputs are the coordinates, and the others are the Inputs.
	Listing *listing.Listing
	// Fields names some of its steps: "state", "control", "adjoint", and those that maps and zones refer to.
	Fields map[string]int
	Inputs []Input

	Box     geometry.Box
	Loops   [][]geometry.Arc
	Mark    geometry.Point // whose values are shown at first
	Maps    []Map
	Zones   []Zone
	Sensors []Sensor
}

// An Input has a slider.
type Input struct {
	Name, Label       string
	Low, High         float64
	Logarithmic, Time bool
}

// A Map shows a field in the cells, along walls or at the sensors.
type Map struct {
	Title string
	Unit  string // maps of one unit may share a colour scale
	// Cells is a field, unless there are Samples or the cells are blank. So they are where the field Weight, if named, is 0.
	Cells, Weight string
	Samples       *Raster
	Walls         []Band
	Lines         []geometry.Arc // drawn over the cells

	Target         bool // it is no field of the model
	Readings       bool // of the sensors are among its values
	Peaks          bool // lie beyond its scale
	Zones, Sensors bool // are marked
}

// A Band is a field along some walls.
type Band struct {
	Field string
	Arcs  []geometry.Arc
}

// A Zone has a row in the table. Its bounds are fields, or "".
type Zone struct {
	Name         string
	Inside       geometry.Point
	Box          geometry.Box
	Size         float64
	Lower, Upper string
}

// A Sensor is a reading at a place.
type Sensor struct {
	Name    string
	At      geometry.Point
	Reading float64
}

// A Raster has values at nodes that span the domain's box, row by row from the bottom left.
type Raster struct {
	Columns, Rows int
	Values        []float64
}

// Write writes the page as HTML.
func (p Page) Write(w io.Writer) error {
	html, err := template.New("page.html").Funcs(template.FuncMap{"subscripts": subscripts}).ParseFS(files, "page.html")
	if err != nil {
		return err
	}
	sequential, diverging := figure.Ramps()
	return html.Execute(w, struct {
		Page
		Ramps  [2][][3]int
		Style  template.CSS
		Script template.JS
	}{p, [2][][3]int{shades(sequential), shades(diverging)}, template.CSS(joined("page.css")), template.JS(joined(scripts...))})
}

var subscript = regexp.MustCompile(`_(\w)`)

func subscripts(text string) template.HTML {
	return template.HTML(subscript.ReplaceAllString(template.HTMLEscapeString(text), "<sub>$1</sub>"))
}

func joined(names ...string) (text string) {
	for _, name := range names {
		content, _ := files.ReadFile(name) // it is embedded
		text += "\n" + string(content)
	}
	return text
}

func shades(ramp []color.RGBA) (all [][3]int) {
	for _, c := range ramp {
		all = append(all, [3]int{int(c.R), int(c.G), int(c.B)})
	}
	return all
}
