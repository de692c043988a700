package outfile

import (
	"fmt"
	"math/rand/v2"
	"os"
	"sync"
)

// temporaries holds the unfinished files of the process.
var temporaries = struct {
	sync.Mutex
	files map[*os.File]bool
}{files: map[*os.File]bool{}}

func newTemporaryName(dir string) string {
	return fmt.Sprintf("%s.cpgscan-%016x.tmp", dir, rand.Uint64())
}

// createTemporary is like os.CreateTemp, but leaves the mode to the umask.
func createTemporary(dir string) (*os.File, error) {
	temporaries.Lock()
	defer temporaries.Unlock()
	f, err := os.OpenFile(newTemporaryName(dir), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		temporaries.files[f] = true
	}
	return f, err
}

// removeTemporary closes and removes f if it is unfinished. The caller must hold the lock of temporaries.
func removeTemporary(f *os.File) {
	if temporaries.files[f] {
		_, _ = f.Close(), os.Remove(f.Name()) // The content is no longer needed.
		delete(temporaries.files, f)
	}
}
