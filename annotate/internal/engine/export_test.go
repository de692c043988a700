package engine

const (
	MaxSegments = maxSegments
	BlockLength = blockLength
)

var ExtendTally = extendTally
