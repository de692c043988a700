package version

import (
	"regexp"
	"testing"
	"time"
)

func TestReleaseFileIsWellFormed(t *testing.T) {
	if !regexp.MustCompile(`^\d+\.\d+\.\d+(\.dev)?$`).MatchString(Number()) {
		t.Errorf("Number() = %q; expected MAJOR.MINOR.PATCH, optionally followed by .dev", Number())
	}
	if _, err := time.Parse(time.DateOnly, Date()); err != nil {
		t.Errorf("Date(): %v", err)
	}
}
