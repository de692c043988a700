package main

import (
	"bytes"
	"slices"
	"testing"
)

// The track "overlap" lists what a chromosome has in common with the excerpts, independently of the records' names.
func TestFoldsExcludeOverlappingExcerpts(t *testing.T) {
	const probeLength = 200
	g, probeCount := realGenomes(t), 0
	for _, r := range recipes {
		for _, fold := range r.folds {
			training, heldOut := r.splitFold(g, fold)
			trainingRecords := training.join(r.sets...).records
			for name, s := range heldOut {
				overlaps := s.around("overlap", 0)
				for group := range slices.Chunk(overlaps, 5) { // Searching for every interval would be slow.
					probe := group[0].letters[len(group[0].letters)/2:][:probeLength]
					probeCount++
					hasProbe := func(rec record) bool { return bytes.Contains(rec.letters, probe) }
					if index := slices.IndexFunc(trainingRecords, hasProbe); index >= 0 {
						t.Errorf("%s is trained on, but overlaps %s", trainingRecords[index].name, name)
					}
				}
			}
		}
	}
	if probeCount == 0 {
		t.Error("no held-out record has an overlap")
	}
}
