package twobit

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// An index lists the records yet to be read, without a pointer for each: a
// byte for the name's length, the name, and the record's offset as a varint.
type index []byte

// readIndex reads the header and the index, and sets the byte order of in.
// Memory grows with the bytes read, whatever count the header claims.
func readIndex(in *fieldReader) (index, error) {
	signature := in.readBytes(SignatureSize)
	if in.err == nil && !HasSignature(signature) {
		return nil, errors.New("not a 2bit file")
	}
	in.bigEndian = string(signature) == bigSignature
	version, count := in.readUint32(), in.readUint32()
	in.readUint32() // reserved
	if version > 1 {
		return nil, fmt.Errorf("2bit version %d is unknown; convert the file to FASTA", version)
	}

	var x index
	first := uint64(math.MaxInt64)
	for ; count > 0 && in.err == nil; count-- {
		size := in.readBytes(1)[0]
		x = append(append(x, size), in.readBytes(int(size))...)
		var offset uint64
		if version == 0 {
			offset = uint64(in.readUint32())
		} else {
			offset = in.readUint64()
		}
		if offset < uint64(in.offset) || offset > math.MaxInt64/2 {
			in.fail(newCorruptError("a record's offset is impossible"))
		}
		first = min(first, offset)
		x = binary.AppendUvarint(x, offset)
	}
	// Only padding may follow, or a damaged count would drop records unnoticed.
	for len(x) > 0 && uint64(in.offset) != first && in.err == nil {
		if uint64(in.offset) > first || in.readBytes(1)[0] != 0 {
			in.fail(newCorruptError("the first record does not follow the index"))
		}
	}
	return x, in.err
}

func (x *index) next() (name string, offset int64, ok bool) {
	b := *x
	if len(b) == 0 {
		return "", 0, false
	}
	end := 1 + int(b[0])
	value, n := binary.Uvarint(b[end:])
	*x = b[end+n:]
	return string(b[1:end]), int64(value), true
}
