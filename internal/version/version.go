// Package version identifies the release. Its only source is release.txt, which scripts/release
// and the conda recipe read too, so no build depends on version control or on linker flags.
package version

import (
	_ "embed"
	"strings"
)

// release holds the version number and the release date, separated by a space.
//
//go:embed release.txt
var release string

// Number returns the version number, as MAJOR.MINOR.PATCH, followed by ".dev" between releases.
func Number() string { return strings.Fields(release)[0] }

// Date returns the release date, as YYYY-MM-DD.
func Date() string { return strings.Fields(release)[1] }
