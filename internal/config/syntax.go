package config

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/joho/godotenv"
)

// The functions in this file read and write the lines of a problem file as sh does.

const space = `[\t\v\f\p{Zs}]*`

// godotenv tells no line numbers, so it gets the assignments one at a time.
var (
	lineEnds   = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	blank      = regexp.MustCompile(`^` + space + `(#.*)?(\n|$)`)
	assignment = regexp.MustCompile(`^` + space + `(?:export[\t ]+)?(\w+)` + space + `=` + space +
		`('[^']*'|"(?:[^"\\]|\\(?s:.))*"|[^'"#\s].*?|)` + space + `;?(?:` + space + `[\t\p{Zs}]#.*|` + space + `)(?:\n|$)`)
	opensQuote = regexp.MustCompile(`^[^\n=]*=` + space + `['"]`)
	another    = regexp.MustCompile(`[\s;]PINN_\w+=`)
	escaped    = regexp.MustCompile(`\\(?s:.)`)
)

// parseFile returns the PINN_ variables. As in sh, the later of two assignments holds.
func parseFile(text string) (map[string]entry, error) {
	entries := map[string]entry{}
	for text, line := lineEnds.Replace(text), 1; text != ""; {
		read := blank.FindString(text)
		if read == "" {
			match := assignment.FindStringSubmatch(text)
			if match == nil {
				return nil, fmt.Errorf("line %d: %w", line, malformed(text))
			}
			if err := assign(entries, match[1], match[2], line); err != nil {
				return nil, fmt.Errorf("line %d: %w", line, err)
			}
			read = match[0]
		}
		text, line = text[len(read):], line+strings.Count(read, "\n")
	}
	return entries, nil
}

func malformed(text string) error {
	first, _, _ := strings.Cut(text, "\n")
	if opensQuote.MatchString(first) {
		return fmt.Errorf("the quote in %.60q is not closed at the end of a line; put the whole value in one pair of quotes, and one setting on a line", first)
	}
	return fmt.Errorf("%.60q is no setting; write PINN_NAME=value, with quotes round a value of several lines, and # before a comment", first)
}

func assign(entries map[string]entry, name, typed string, line int) error {
	if err := checkName(name); err != nil {
		return err
	}
	if !strings.HasPrefix(name, prefix+"_") { // another program's, unless it is ours with a faulty prefix
		_, word, _ := strings.Cut(name, "_")
		for _, meant := range []string{strings.ToUpper(name), word} {
			if slices.Contains(settingWords(), meant) {
				return fmt.Errorf("%s is not a setting; did you mean %s_%s?", name, prefix, meant)
			}
		}
		return nil
	}
	value, err := unquote(typed)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	entries[name] = entry{value, line}
	return nil
}

// unquote refuses what godotenv would expand, and keeps it from the backslashes that sh leaves alone, as in "data\new.csv".
func unquote(typed string) (string, error) {
	single, double := strings.HasPrefix(typed, "'"), strings.HasPrefix(typed, `"`)
	switch {
	case !single && strings.ContainsAny(escaped.ReplaceAllString(typed, ""), "$`"):
		return "", errors.New("$ and ` are not expanded in a problem file; write the value out, name formulas in PINN_DEFINE, or put a name that has a $ in single quotes")
	case !single && !double && another.MatchString(typed):
		return "", errors.New("another setting follows it; put each on a line of its own")
	case double:
		typed = escaped.ReplaceAllStringFunc(typed, func(pair string) string {
			if pair == "\\\n" {
				return ""
			} else if strings.ContainsAny(pair[1:], "$`\"\\") {
				return pair
			}
			return `\` + pair
		})
	}
	if last := len(typed) - 1; single || double { // godotenv misreads a value that ends in a backslash or a quote
		typed = typed[:last] + " " + typed[last:]
	}
	values, err := godotenv.Unmarshal("value=" + typed)
	return strings.TrimSpace(values["value"]), err
}

var (
	plainWord = regexp.MustCompile(`^[\w.,/+-]+$`)
	special   = regexp.MustCompile("[$`\"\\\\]")
)

// quote writes a value so that sh and ReadFile both take it as it is.
func quote(value string) string {
	switch value = lineEnds.Replace(value); {
	case plainWord.MatchString(value):
		return value
	case !strings.Contains(value, "'"):
		return "'" + value + "'"
	}
	return `"` + special.ReplaceAllString(value, `\$0`) + `"`
}
