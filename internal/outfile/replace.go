package outfile

import (
	"errors"
	"fmt"
	"os"
	"slices"
)

// replaceAll renames the temporary of each file to its target or, if one of them
// fails, restores the previous files. The caller must hold the lock of temporaries.
//
// Each existing file but the last is first renamed to a backup, which fails wherever replacing
// it would. A hard link would keep it visible meanwhile, but a link to another
// user's file in a sticky directory could not be removed again.
func replaceAll(files []*File) error {
	for i, f := range files {
		if err := f.replace(i < len(files)-1); err != nil {
			err = f.wrapError(err)
			for _, f := range slices.Backward(files[:i+1]) {
				err = errors.Join(err, f.restore())
			}
			return err
		}
	}
	for _, f := range files {
		if f.backupPath != "" {
			_ = os.Remove(f.backupPath) // All outputs have been committed.
		}
	}
	return nil
}

func (f *File) replace(needsBackup bool) error {
	if existing, err := os.Lstat(f.target); needsBackup && err == nil && !existing.IsDir() {
		backupPath := newTemporaryName(f.dir)
		if err := os.Rename(f.target, backupPath); err != nil {
			return err
		}
		f.backupPath = backupPath
	}
	if err := os.Rename(f.temp.Name(), f.target); err != nil {
		return err
	}
	delete(temporaries.files, f.temp)
	return nil
}

// restore undoes as much of replace as was done.
func (f *File) restore() error {
	switch {
	case f.backupPath != "":
		if err := os.Rename(f.backupPath, f.target); err != nil {
			return fmt.Errorf("the previous %s is now %s: %w", f.name(), f.backupPath, stripPaths(err))
		}
	case !temporaries.files[f.temp]:
		return os.Remove(f.target)
	}
	return nil
}
