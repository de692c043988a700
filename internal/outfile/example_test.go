package outfile_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/cpgscan/cpgscan/internal/outfile"
)

func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	path := filepath.Join(dir, "islands.bed")

	var files outfile.Set
	f, err := files.Create(path)
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir) //nolint:errcheck // The directory is scratch.
	defer files.Discard()

	fmt.Fprintln(f, "chr1\t0\t200")
	_, err = os.Stat(path)
	fmt.Println("there before Commit:", err == nil)
	if err := files.Commit(); err != nil {
		fmt.Println(err)
	}
	_, err = os.Stat(path)
	fmt.Println("there after Commit:", err == nil)
	// Output:
	// there before Commit: false
	// there after Commit: true
}
