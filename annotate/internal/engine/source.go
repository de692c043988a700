package engine

import (
	"context"
	"io"

	"github.com/cpgscan/cpgscan/annotate/internal/batch"
	"github.com/cpgscan/cpgscan/annotate/internal/locus"
	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/internal/position"
	"github.com/cpgscan/cpgscan/internal/ranges"
)

// maxSpooledSelection is the number of positions to be decoded up to which a record without an index
// is spooled. With more, too little decoding is saved, and the whole record is decoded as it is read.
const maxSpooledSelection = 16 << 20

// A seekableRecord is a record whose bases can be read in any order.
type seekableRecord struct {
	io.ReaderAt
	name   string
	length int64
}

// getSection returns a range of r as its only section.
func (r *seekableRecord) getSection(section ranges.Range, method int) batch.Record {
	return batch.Record{
		Name: r.name, Start: section.Start, Method: method,
		Bases:   io.NewSectionReader(r, section.Start, section.Len()),
		Section: &batch.Section{IsFirst: true, IsLast: true, RecordLength: r.length},
	}
}

// A recordSource is the [batch.Source] of a scan. It yields the records, or the sections of
// records, that must be decoded, each with its coordinates and its method.
type recordSource struct {
	ctx     context.Context
	methods *methodSelector
	planner *planner // nil unless records may be cut into sections

	sequential *locus.Reader   // nil if the records come from an index
	indexed    []*fasta.Record // those that have not been started
	spool      spool
	// While a spooled record is decoded, a goroutine skips ahead to the next selected record. It
	// sets nextRecord, and then sends to nextErr, which is nil at other times.
	nextRecord batch.Record
	nextErr    chan error

	pending []batch.Record // the remaining sections of the current record
}

func (s *scan) newRecordSource(ctx context.Context, source locus.Source) *recordSource {
	config, isIndexed := s.config, false
	r := &recordSource{ctx: ctx, methods: newMethodSelector(config)}
	if config.Selection != nil && !config.OffsetFromName {
		r.planner = newPlanner(ctx, s)
		r.indexed, isIndexed = locus.Lookup(source, config.Selection, s.skipSequence)
	}
	if !isIndexed {
		r.sequential = locus.NewReader(source, config.Selection, s.skipSequence, config.OffsetFromName)
	}
	return r
}

func (r *recordSource) Next(record *batch.Record) error {
	if len(r.pending) == 0 {
		seekable, err := r.openRecord(record)
		if seekable == nil || err != nil {
			return err
		}
		bases := io.NewSectionReader(seekable, 0, seekable.length)
		if record.Method, _, err = r.methods.selectMethod(bases); err != nil {
			return err
		}
		if r.pending, err = r.planner.planSections(seekable, record.Method); err != nil {
			return err
		}
	}
	*record, r.pending = r.pending[0], r.pending[1:]
	return nil
}

// openRecord advances to the next record. It returns the record if only sections of it are to be
// decoded. Otherwise it completes record.
func (r *recordSource) openRecord(record *batch.Record) (_ *seekableRecord, err error) {
	if r.sequential == nil {
		if len(r.indexed) == 0 {
			return nil, io.EOF
		}
		next := r.indexed[0]
		r.indexed = r.indexed[1:]
		return &seekableRecord{next, next.Name, next.Len}, nil
	}

	r.spool.release()
	if err := r.readHeader(record); err != nil {
		return nil, err
	}
	if !r.isWorthSpooling(record.Name) {
		record.Method, record.Bases, err = r.methods.selectMethod(record.Bases)
		return nil, err
	}
	length, err := r.spool.fill(r.ctx, record.Bases)
	if err != nil {
		return nil, err
	}
	nextErr := make(chan error, 1)
	r.nextErr = nextErr
	go func() { nextErr <- r.sequential.Next(&r.nextRecord) }()
	return &seekableRecord{&r.spool, record.Name, length}, nil
}

// readHeader sets record to the next selected record of the sequential reader.
func (r *recordSource) readHeader(record *batch.Record) error {
	if r.nextErr == nil {
		return r.sequential.Next(record)
	}
	err := <-r.nextErr
	*record, r.nextErr = r.nextRecord, nil
	return err
}

func (r *recordSource) isWorthSpooling(name string) bool {
	if r.planner == nil {
		return false
	}
	var decodedLength int64
	for _, cluster := range r.planner.findClusters(name, position.OpenEnd) {
		decodedLength += min(cluster.Len(), maxSpooledSelection) + 2*r.planner.chunkLength
	}
	return decodedLength <= maxSpooledSelection
}
