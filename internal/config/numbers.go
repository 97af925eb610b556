package config

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// number is a real number in a closed interval, which wanted describes.
type number struct {
	to        *float64
	low, high float64
	wanted    string
}

func (n number) String() string { return strconv.FormatFloat(*n.to, 'g', -1, 64) }

func (n number) Decode(value string) error {
	v, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	mantissa, _, _ := strings.Cut(strings.ToLower(value), "e")
	underflow := v == 0 && strings.ContainsAny(mantissa, "123456789")
	if err != nil || underflow || !(n.low <= v && v <= n.high) {
		return fmt.Errorf("give a number %s", n.wanted)
	}
	*n.to = v + 0 // not -0
	return nil
}

// deferred is a number that may use PINN_DEFINE, and so is read after the other variables. "none" is 0.
type deferred struct{ to *float64 }

func (d deferred) String() string {
	if *d.to == 0 {
		return "none"
	}
	return number{to: d.to}.String()
}

func (deferred) Decode(string) error { return nil }

// count is a whole number from low to high.
type count struct {
	to        *int
	low, high int
	automatic *int // what auto stands for; nil if it is not allowed
}

func (c count) String() string {
	if c.automatic != nil && *c.to == *c.automatic {
		return auto
	}
	return strconv.Itoa(*c.to)
}

func (c count) Decode(value string) error {
	switch n, ok := parseWhole(value); {
	case c.automatic != nil && isAuto(value):
		*c.to = *c.automatic
	case ok && float64(c.low) <= n && n <= float64(c.high):
		*c.to = int(n)
	case c.automatic != nil:
		return fmt.Errorf("give a whole number from %d to %d, or auto", c.low, c.high)
	default:
		return fmt.Errorf("give a whole number from %d to %d", c.low, c.high)
	}
	return nil
}

var (
	grouped   = regexp.MustCompile(`^[1-9]\d{0,2}([,_ ]\d{3})+$`)
	ambiguous = regexp.MustCompile(`^\d{1,3}\.\d{3}$`) // 10.000 is ten, or ten thousand
	digits    = regexp.MustCompile(`\d+`)
)

// parseWhole reads 10000, 1e4, 10_000 or 10,000.
func parseWhole(value string) (float64, bool) {
	value = strings.TrimSpace(value)
	if grouped.MatchString(value) {
		value = strings.Join(digits.FindAllString(value, -1), "")
	}
	n, err := strconv.ParseFloat(value, 64)
	return n, err == nil && n == math.Trunc(n) && !ambiguous.MatchString(value)
}

// seed is any uint64.
type seed struct{ to *uint64 }

func (s seed) String() string { return strconv.FormatUint(*s.to, 10) }

func (s seed) Decode(value string) error {
	exact, err := strconv.ParseUint(strings.TrimSpace(value), 10, 64)
	switch n, ok := parseWhole(value); {
	case err == nil:
		*s.to = exact
	case ok && 0 <= n && n < 1<<53:
		*s.to = uint64(n)
	default:
		return errors.New("give a whole number from 0 to 2⁶⁴−1")
	}
	return nil
}

// widths lists the hidden layers; nil is automatic.
type widths struct{ to *[]int }

func (w widths) String() string {
	if *w.to == nil {
		return auto
	}
	return strings.Join(digits.FindAllString(fmt.Sprint(*w.to), -1), ",")
}

var widthSeparator = regexp.MustCompile(`\s*[,;]\s*|\s+`)

func (w widths) Decode(value string) error {
	if *w.to = nil; isAuto(value) {
		return nil
	}
	for _, width := range widthSeparator.Split(strings.TrimRight(strings.Trim(value, "[]() \t\r"), ","), MaxDepth+1) {
		n, ok := parseWhole(width)
		if !ok || n < 1 || n > MaxWidth || len(*w.to) == MaxDepth {
			return fmt.Errorf("give up to %d widths from 1 to %d, such as 40,40,20, or auto", MaxDepth, MaxWidth)
		}
		*w.to = append(*w.to, int(n))
	}
	return nil
}

// share is a Shard, written i/n.
type share struct{ to *Shard }

func (s share) String() string { return fmt.Sprintf("%d/%d", s.to.Index, s.to.Count) }

func (s share) Decode(value string) error {
	left, right, _ := strings.Cut(value, "/")
	i, okI := parseWhole(left)
	n, okN := parseWhole(right)
	if !okI || !okN || i < 1 || i > n || n > MaxShards {
		return fmt.Errorf("give i/n with 1 ≤ i ≤ n ≤ %d, such as 2/4", MaxShards)
	}
	*s.to = Shard{Index: int(i), Count: int(n)}
	return nil
}

// MaxTimeLimit is a year.
const MaxTimeLimit = 8760 * time.Hour

// duration is a time with Go's units or their usual names; a bare number counts seconds. "none" is 0.
type duration struct{ to *time.Duration }

var zeroTail = regexp.MustCompile(`(h)0m0s$|(m)0s$`)

func (d duration) String() string {
	if *d.to == 0 {
		return "none"
	}
	return zeroTail.ReplaceAllString(d.to.String(), "$1$2")
}

var unitNames = strings.NewReplacer(" ", "",
	"hours", "h", "hour", "h", "hrs", "h", "hr", "h",
	"minutes", "m", "minute", "m", "mins", "m", "min", "m",
	"seconds", "s", "second", "s", "secs", "s", "sec", "s")

func (d duration) Decode(value string) error {
	value = strings.ToLower(strings.TrimSpace(value))
	if value == "none" {
		*d.to = 0
		return nil
	}
	if seconds, err := strconv.ParseFloat(value, 64); err == nil {
		value = strconv.FormatFloat(seconds, 'f', -1, 64) + "s"
	}
	limit, err := time.ParseDuration(unitNames.Replace(value))
	if err != nil || limit <= 0 || limit > MaxTimeLimit {
		return errors.New("give a time above 0 and up to a year, such as 90s, 15m or 1.5h, or none")
	}
	*d.to = limit
	return nil
}

// TypedTimeLimit returns PINN_TIME_LIMIT, which bounds even the reading of the other settings' files.
// It is 0 if the variable is unset, or not valid, which Load reports.
func TypedTimeLimit(file File) (limit time.Duration) {
	_ = duration{&limit}.Decode(cmp.Or(file.entries["PINN_TIME_LIMIT"].value, os.Getenv("PINN_TIME_LIMIT")))
	return limit
}
