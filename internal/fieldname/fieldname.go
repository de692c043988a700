// Package fieldname keeps the field names of an output format distinct.
package fieldname

import (
	"strconv"
	"strings"
)

// A Set holds the field names in use, in lower case, since autoSql ignores case.
type Set map[string]bool

// NewSet returns a Set that holds the reserved names.
func NewSet(reserved ...string) Set {
	set := Set{}
	for _, name := range reserved {
		set.Add(name)
	}
	return set
}

// Add adds name to the set and returns it. A name that is already in use gets the
// first free suffix of _2, _3 and so on.
func (s Set) Add(name string) string {
	distinct := name
	for suffix := 2; s[strings.ToLower(distinct)]; suffix++ {
		distinct = name + "_" + strconv.Itoa(suffix)
	}
	s[strings.ToLower(distinct)] = true
	return distinct
}
