package config

import (
	"cmp"
	"fmt"
	"strings"
)

// The types of this file and of numbers.go are envconfig's decoders. Each writes through a pointer into a Settings,
// and prints its value in a form that it reads back.

const auto = "auto"

func isAuto(value string) bool { return keyword(value) == auto }

// text is a formula or the like, which package problem checks.
type text struct{ to *string }

func (t text) String() string { return *t.to }

func (t text) Decode(value string) error {
	*t.to = cmp.Or(strings.TrimSpace(value), *t.to)
	return nil
}

// path is the name of a file or folder.
type path = text

// optional is a text that "none" takes away.
type optional struct{ to *string }

func (o optional) String() string { return cmp.Or(*o.to, "none") }

func (o optional) Decode(value string) error {
	if keyword(value) == "none" {
		*o.to = ""
		return nil
	}
	return text(o).Decode(value)
}

// choice is one of a few words. The word "" is written auto.
type choice[T ~string] struct {
	to    *T
	words []T
}

func (c choice[T]) String() string {
	if c.words[0] == "" {
		return cmp.Or(string(*c.to), auto)
	}
	return string(*c.to)
}

func (c choice[T]) Decode(value string) error {
	names := make([]string, len(c.words))
	for i, word := range c.words {
		if names[i] = cmp.Or(string(word), auto); names[i] == keyword(value) {
			*c.to = word
			return nil
		}
	}
	return fmt.Errorf("choose %s", alternatives(names))
}

// onOff is a switch that is on by default.
type onOff struct{ off *bool }

func (o onOff) String() string {
	if *o.off {
		return "off"
	}
	return "on"
}

func (o onOff) Decode(value string) error {
	word := o.String()
	err := choice[string]{&word, []string{"on", "off"}}.Decode(value)
	*o.off = word == "off"
	return err
}

var synonyms = map[string]string{
	"automatic": auto, "inversedirichlet": "invdirichlet", "eval": "evaluate",
	"f32": "float32", "fp32": "float32", "single": "float32", "f64": "float64", "fp64": "float64", "double": "float64",
}

// keyword returns a word's usual spelling: Inverse-Dirichlet is invdirichlet.
func keyword(value string) string {
	word := strings.ToLower(strings.TrimSpace(value))
	if joined := strings.NewReplacer("-", "", "_", "", " ", "").Replace(word); word != "" && 'a' <= word[0] && word[0] <= 'z' {
		word = joined
	}
	return cmp.Or(synonyms[word], word)
}

// alternatives joins words as "a, b or c".
func alternatives(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}
