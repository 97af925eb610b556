package figure

import "image/color"

// Ramps returns the maps' two series of colours, for others who draw maps. They must not be changed.
func Ramps() (oneSign, bothSigns []color.RGBA) { return sequential(), diverging() }
