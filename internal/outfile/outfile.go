// Package outfile writes output files that appear complete or not at all.
package outfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"golang.org/x/term"
)

// A Set holds the outputs of one run. The zero value is ready to use.
type Set struct {
	inputs []identity
	files  []*File
}

// A File is one output of a [Set].
type File struct {
	identity
	direct     *os.File // a stream or a device, which cannot be replaced
	temp       *os.File // receives the writes, if it is set
	target     string   // what temp replaces, unless direct is set
	backupPath string   // where Commit has moved the previous target
}

// Protect makes Create reject these inputs. "-" is standard input. A path that does not exist is
// protected too, since an output under the name of an optional input, such as an index, would be
// read as that input later.
func (s *Set) Protect(paths ...string) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if path == "-" {
			info, err = os.Stdin.Stat()
		}
		if err == nil && info.Mode()&(fs.ModeDevice|fs.ModeSocket) == 0 {
			s.inputs = append(s.inputs, identity{path: path, file: info})
		} else if errors.Is(err, fs.ErrNotExist) {
			dir, base := filepath.Split(path)
			parent, _ := os.Stat(dir + ".") // Without a parent, the identity matches no output.
			s.inputs = append(s.inputs, identity{path: path, dir: dir, base: base, parent: parent})
		}
	}
}

// Create starts an output; "-" is standard output. A regular file, also behind a
// symbolic link, is not touched until Commit. Pipes and devices are written as
// the data comes. An output that is also an input or another output is rejected.
func (s *Set) Create(path string) (*File, error) {
	f := &File{path: path}
	if err := f.resolvePath(); err != nil {
		return nil, f.wrapError(err)
	}
	for _, in := range s.inputs {
		if f.isSameFile(in) {
			return nil, fmt.Errorf("%s: the output is also an input (%s); choose another name", f.name(), in.path)
		}
	}
	for _, other := range s.files {
		if f.isSameFile(other.identity) {
			return nil, fmt.Errorf("%s: two outputs go to the same file (%s); give each its own",
				f.name(), other.name())
		}
	}
	s.files = append(s.files, f)
	if err := f.open(); err != nil {
		return nil, f.wrapError(err)
	}
	return f, nil
}

// Commit renames every file to its target, once all of them are synced. If it
// fails, no regular file has changed.
func (s *Set) Commit() error {
	for _, f := range s.files {
		if err := f.finishWriting(); err != nil {
			return f.wrapError(err)
		}
	}
	regular := slices.DeleteFunc(slices.Clone(s.files), func(f *File) bool { return f.direct != nil })
	if len(regular) > 0 {
		blockIfSignalled()
	}
	temporaries.Lock() // An interrupt comes before all the files or after all.
	defer temporaries.Unlock()
	return replaceAll(regular)
}

// Discard removes what has not been committed.
func (s *Set) Discard() {
	temporaries.Lock()
	defer temporaries.Unlock()
	for _, f := range s.files {
		removeTemporary(f.temp)
	}
}

func (f *File) open() (err error) {
	if f.direct != nil {
		return nil
	}
	if f.file != nil || f.target == "" {
		// For a regular file this only tests whether it may be written.
		existing, err := os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		if f.target == "" {
			f.direct = existing
			return nil
		}
		if err := existing.Close(); err != nil {
			return err
		}
	}
	f.temp, err = createTemporary(f.dir)
	switch {
	case f.file == nil:
	case err != nil:
		return fmt.Errorf("cannot make its replacement in the same directory: %w", stripPaths(err))
	default:
		_ = f.temp.Chmod(f.file.Mode().Perm()) // Some shared file systems have no modes.
	}
	return err
}

func (f *File) finishWriting() error {
	if f.direct == nil {
		// A file system that cannot sync returns either error.
		err := f.temp.Sync()
		if err != nil && !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.EINVAL) {
			return err
		}
		return f.temp.Close()
	}
	if f.temp != nil {
		if _, err := f.temp.Seek(0, io.SeekStart); err != nil {
			return err
		}
		if _, err := io.Copy(f.direct, f.temp); err != nil {
			return err
		}
	}
	if f.direct == os.Stdout || f.direct == os.Stderr {
		return nil
	}
	return f.direct.Close()
}

// Write implements io.Writer. Its errors name the file.
func (f *File) Write(p []byte) (int, error) {
	w := f.temp
	if w == nil {
		w = f.direct
	}
	n, err := w.Write(p)
	return n, f.wrapError(err)
}

// Replaces reports whether Commit will replace an existing file with f.
func (f *File) Replaces() bool { return f.direct == nil && f.file != nil }

// IsTerminal reports whether f is a terminal.
func (f *File) IsTerminal() bool {
	return f.direct != nil && term.IsTerminal(int(f.direct.Fd()))
}

// Seekable returns f for a format that seeks, before anything is written. What is
// meant for a pipe or a device is then stored in os.TempDir until Commit.
func (f *File) Seekable() (w io.WriteSeeker, err error) {
	if f.temp == nil {
		if f.temp, err = createTemporary(os.TempDir() + string(os.PathSeparator)); err != nil {
			return nil, fmt.Errorf("%s needs a temporary file in %s: %w; set TMPDIR",
				f.name(), os.TempDir(), stripPaths(err))
		}
	}
	return struct {
		io.Writer
		io.Seeker
	}{f, f.temp}, nil
}

// wrapError replaces the paths in err with the name that the user gave.
func (f *File) wrapError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", f.name(), stripPaths(err))
}

// stripPaths removes the paths from an error of package os.
func stripPaths(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}
