package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// setupLine matches the commands that fetch, build or test the project itself.
var setupLine = regexp.MustCompile(`(?m)^(go |git |cd |scripts/|\.ci/)(.*\\\n)*.*\n`)

// TestManualCommandsRun runs the sh blocks of each page, in order, in a directory with
// testdata, genome.fa.gz and its islands as known.bed. A block that needs more than
// these and cpgscan is marked as bash instead. The rows that the page shows must be in the output.
func TestManualCommandsRun(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("bash"); err != nil || runtime.GOOS == "windows" {
		t.Skip("the commands need bash on Unix")
	}
	ran := 0
	for _, page := range listManualPages() {
		blocks, err := exec.Command("sh", filepath.Join(root, "scripts", "code-blocks"), "sh", page).Output()
		if err != nil {
			t.Fatal(err)
		}
		script := setupLine.ReplaceAllString(string(blocks), "")
		// These pages need other people's tools, a scheduler or release archives.
		if slices.Contains([]string{"recipes.md", "cluster.md", "install.md"}, filepath.Base(page)) {
			continue
		}
		ran++
		t.Run(filepath.Base(page), func(t *testing.T) {
			s := newSandbox(t)
			s.must(os.CopyFS(s.path("testdata"), os.DirFS(filepath.Join(root, "testdata"))))
			s.write("genome.fa.gz", s.read("testdata/example.fa.gz"))
			s.write("known.bed", s.read("testdata/example.bed"))
			output := s.output(s.command("bash", "-euxo", "pipefail", "-c", script+"\ngrep -Ih '' -d skip *"))
			checkExampleRows(t, readFile(t, page), output)
		})
	}
	if ran == 0 {
		t.Error("no page has commands")
	}
}

var textBlock = regexp.MustCompile("(?ms)^```text\n(.*?)^```")

// checkExampleRows checks that each tab-separated row in the text blocks of page has cells of one line of output.
func checkExampleRows(t *testing.T, page, output string) {
	t.Helper()
	for _, block := range textBlock.FindAllStringSubmatch(page, -1) {
		for row := range strings.SplitSeq(block[1], "\n") {
			cells := strings.Split(regexp.QuoteMeta(row), "\t")
			pattern := regexp.MustCompile(`(?m)(^|\t)` + strings.Join(cells, `\t(.*\t)?`) + `(\t|$)`)
			if len(cells) > 1 && !pattern.MatchString(output) {
				t.Errorf("the page's commands do not write the row %q", row)
			}
		}
	}
}

var (
	fencedCode  = regexp.MustCompile("(?ms)^```.*?^```")
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`) // but not one to the web
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor = regexp.MustCompile(`[^\w -]`)
)

func TestManualLinksResolve(t *testing.T) {
	prose := func(page string) string { return fencedCode.ReplaceAllString(readFile(t, page), "") }
	for _, page := range listManualPages() {
		for _, m := range link.FindAllStringSubmatch(prose(page), -1) {
			target, anchor := page, m[2]
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(page), m[1])
			}
			anchors := []string{""}
			for _, h := range heading.FindAllStringSubmatch(prose(target), -1) {
				anchors = append(anchors,
					strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-"))
			}
			if !slices.Contains(anchors, anchor) {
				t.Errorf("%s: %s has no heading #%s", page, target, anchor)
			}
		}
	}
}

func listManualPages() []string {
	top, _ := filepath.Glob(filepath.Join(root, "*.md")) // The patterns are well formed.
	docs, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	return append(top, docs...)
}
