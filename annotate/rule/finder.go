package rule

// An Island holds the bases between two cursors.
type Island struct{ From, To Cursor }

// A search is the state of a rule's algorithm on one sequence, whose bases it reads from a bitBuffer.
type search interface {
	// advance processes the bases in the buffer, which ends with chunk, and appends the islands
	// that have become final. If the sequence has ended, all islands have.
	advance(islands []Island, chunk *Chunk, ended bool) []Island
	// minPendingStart returns a position before which no further island can start.
	minPendingStart() int64
	// minReadPosition returns a position before which the buffer will not be read again.
	minReadPosition() int64
	reset()
	// isSeparator implements [Finder.IsSeparator] for the bases in the buffer.
	isSeparator() bool
	// newPacker implements [Finder.NewPacker].
	newPacker() *Packer
}

// A Finder applies a rule to one sequence after another, each given in chunks of any
// length. The rules that slide a window keep a quarter of a byte for each base of
// the current island; ucsc keeps no bases beyond the current chunk.
type Finder struct {
	buffer  bitBuffer
	search  search
	cursor  Cursor // the last result of CursorAt
	islands []Island
	packer  *Packer // for Append and IsSeparator
	chunk   Chunk
}

// NewFinder returns a Finder for a rule that passes [Rule.Validate].
func NewFinder(r Rule) *Finder {
	f := new(Finder)
	f.search = r.newSearch(r, &f.buffer)
	f.packer = new(Packer)
	return f
}

// NewPacker returns a Packer of chunks for f. It is safe to call concurrently with any method of f.
func (f *Finder) NewPacker() *Packer { return f.search.newPacker() }

// Reset begins a sequence.
func (f *Finder) Reset() {
	f.buffer.reset()
	f.search.reset()
	f.cursor = Cursor{}
}

// Append takes the next bases, as observation indices, and whether they end the
// sequence. It returns the islands that have become final, in order; the slice is
// valid until the next call.
func (f *Finder) Append(bases []byte, ended bool) []Island {
	f.packer.Reset()
	f.chunk = f.packer.Pack(bases)
	return f.AppendChunk(&f.chunk, ended)
}

// AppendChunk is like Append, but takes bases that a Packer from [Finder.NewPacker] has prepared.
func (f *Finder) AppendChunk(chunk *Chunk, ended bool) []Island {
	if f.buffer.end > 0 {
		f.CursorAt(f.buffer.end)
		f.buffer.dropBefore(min(f.search.minReadPosition(), f.buffer.end-1))
	}
	f.buffer.append(chunk)
	f.islands = f.search.advance(f.islands[:0], chunk, ended)
	return f.islands
}

// CursorAt returns the cursor at pos, which must lie among the bases last appended or at their end.
// It is fastest for increasing positions.
func (f *Finder) CursorAt(pos int64) Cursor {
	f.buffer.move(&f.cursor, pos)
	return f.cursor
}

// IsSeparator reports whether bases prove that the islands on either side of them do not
// depend on the other side, so that a search may begin or end with them. It resets f.
func (f *Finder) IsSeparator(bases []byte) bool {
	f.Reset()
	defer f.Reset()
	f.packer.Reset()
	f.chunk = f.packer.Pack(bases)
	f.buffer.append(&f.chunk)
	return f.search.isSeparator()
}

// MinPendingStart returns a position before which no further island can start.
func (f *Finder) MinPendingStart() int64 { return f.search.minPendingStart() }
