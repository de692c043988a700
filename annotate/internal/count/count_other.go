//go:build !amd64 || noasm

package count

import "github.com/cpgscan/cpgscan/bed"

func countSIMD(_ *bed.Composition, bases []byte) (prefix []byte, unknownCount int64) { return bases, 0 }
