package config

import (
	"errors"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"
)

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
	if isEmpty(value) {
		return nil
	}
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
func TypedTimeLimit() (limit time.Duration) {
	_ = duration{&limit}.Decode(os.Getenv("PINN_TIME_LIMIT"))
	return limit
}
