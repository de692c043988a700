package outfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// An identity determines whether two paths lead to one file, even one that does not
// exist yet.
type identity struct {
	path      string
	file      fs.FileInfo // nil if there is none
	dir, base string      // of a regular file, past any links; dir is empty or ends in a separator
	parent    fs.FileInfo
}

func (id identity) name() string {
	if id.path == "-" {
		return "standard output"
	}
	return id.path
}

func (id identity) isSameFile(other identity) bool {
	if id.file == nil || other.file == nil {
		ignoreCase := runtime.GOOS == "darwin" || runtime.GOOS == "windows" // as their default file systems do
		isSameName := id.base == other.base || ignoreCase && strings.EqualFold(id.base, other.base)
		return isSameName && os.SameFile(id.parent, other.parent)
	}
	null, _ := os.Stat(os.DevNull)
	return os.SameFile(id.file, other.file) && !os.SameFile(id.file, null)
}

// resolvePath determines what f.path refers to. It sets f.direct for a standard stream, and
// f.target for a regular file that can be replaced.
func (f *File) resolvePath() (err error) {
	if f.path == "-" {
		f.direct = os.Stdout
		f.file, err = os.Stdout.Stat()
		return err
	}
	if f.file, err = os.Stat(f.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil && os.SameFile(info, f.file) {
			f.direct = stream
			return nil
		}
	}
	if f.file != nil && !f.file.Mode().IsRegular() {
		return nil
	}

	return f.followLinks()
}

// followLinks sets f.target to the last name in a chain of symbolic links, which
// must not loop. A file reached as /dev/fd/N has none: the process that opened it would not
// see a replacement.
func (f *File) followLinks() (err error) {
	descriptors, _ := os.Stat("/dev/fd")
	// Paths are not cleaned, since ".." may follow a link.
	for path := f.path; ; {
		f.dir, f.base = filepath.Split(path)
		if f.parent, err = os.Stat(f.dir + "."); err != nil {
			return err
		}
		if os.SameFile(f.parent, descriptors) {
			return nil
		}
		next, readlinkErr := os.Readlink(path)
		if readlinkErr != nil {
			f.target = path
			return nil //nolint:nilerr // The chain ends here.
		}
		path = next
		if !filepath.IsAbs(next) {
			path = f.dir + next
		}
	}
}
