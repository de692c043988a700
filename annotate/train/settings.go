package train

// These are the hyperparameters of the method. Those of the loss and of the operating point were compared on human
// and mouse DNA, where nearby values change F1 by about 0.01 or less.

// Sampling.
const (
	defaultSampleSize = 64 << 20 // bases
	chunkLength       = 64 << 10 // long enough to cut few islands, and short enough that 1 Mb fills the folds
	foldCount         = 3
)

// Labels from methylation.
const (
	maxUnmethylatedLevel = 0.2 // exclusive
	minIslandCpGs        = 30  // consecutive unmethylated CpGs; shorter runs are mostly enhancers
	// Unmethylated runs are twice as long as measured islands. Their shores, where the CpG density is below this
	// fraction of the run's mean, are trimmed.
	minCoreDensityRatio = 0.75
)

// Validation.
const (
	minMeanIslandLength = 50   // bases; shorter labels are a list of sites
	minCpGEnrichment    = 1.5  // the CpG density of islands over that of other DNA; 1.6 to 2 in fish, over 4 in mammals
	maxIslandFraction   = 0.25 // of the sample; islands cover 1 to 7% of a vertebrate genome
	minObjective        = 0.25 // held out; below it, most calls are wrong or most islands are missed
	// The held-out objective may fall to this fraction of the starting model's, which is inflated if that model was
	// fitted to the same labels.
	minObjectiveRatio = 0.9
)

// Baum-Welch.
const (
	// Further rounds raise the likelihood by assigning states to satellites, but do not raise the accuracy.
	defaultRounds        = 3
	convergenceTolerance = 1e-4 // nats per base that a round must gain
	// labelMismatchCost, in nats per base, is about the log likelihood ratio of island to background. It lets the
	// edges of a labelled island move, but not the island.
	labelMismatchCost = 0.1
	priorEventCount   = 5       // see hmm.Prior; 200 islands outweigh any starting model
	windowLength      = 8 << 10 // bases in the unit of stratified sampling
	stratumSize       = 3 << 19 // bases of each class: over a thousand for each 5-mer
)

// The discriminative loss.
const (
	baseErrorCost = 0.016 // nats per base; over an island, it sums to about the cost of an edge
	// Above robustLossScale, an example's loss grows logarithmically, so that one long tandem repeat does not
	// outweigh many short errors.
	robustLossScale = 5
	flankLength     = 500 // bases on each side of a hard example, in which the path returns to the background

	// These are the standard deviations, in nats, of the Gaussian prior on the change of a bias.
	perBaseStdDev = 0.02
	switchStdDev  = 3
)

// kmerStdDevs holds the same standard deviations for k-mers, indexed by k-1. Dinucleotides, which include CpG, matter
// most. Wider priors fit the training species better, and other species worse.
var kmerStdDevs = []float64{0.06, 0.2, 0.12, 0.16, 0.12}

// The Adam optimizer.
const (
	epochSize    = 3 << 20 // the bases of hard examples that are drawn for an epoch
	epochCount   = 5
	batchCount   = 12   // mini-batches in an epoch
	learningRate = 0.12 // about the largest step, in standard deviations of the prior
	meanDecay    = 0.8
	squareDecay  = 0.99
)

// CpG-free microsatellites.
const (
	maxMotifLength         = 6
	microsatelliteMargin   = 0.005 // nats per base by which the background must outscore an island
	minMicrosatelliteOrder = 3     // shorter k-mers cannot tell these repeats from islands
)

// The operating point.
const (
	// islandScoreWeight is the weight of F1 against base F1. Finding an island matters more than its edges, which
	// the labels give imprecisely.
	islandScoreWeight = 2.0 / 3
	newCallWeight     = 0.25  // the cost of a new call or base relative to a lost one, when there are no labels
	objectiveStdDev   = 0.075 // the standard error of a difference of objectives, times sqrt(number of islands)
	// calledBasesPriorScale is the relative change in the number of called bases at which the prior density halves.
	calledBasesPriorScale = 0.03
	// maxRecordAdvantage is in nats. A lower value loses islands that fill a short record; a higher one calls weak
	// promoters in short records that are not called in the genome.
	maxRecordAdvantage = 23
	// recordEndMargin is in nats. It covers the k-mers at the ends of a record, which lack their context and biases.
	recordEndMargin = 1
)

// These are the axes of the grid of offsets, and an offset that calls more than any on the grid.
var (
	gridBaseBonuses  = []float64{-0.02, -0.015, -0.01, -0.005, 0, 0.005, 0.01, 0.015, 0.02}
	gridEdgeCosts    = []float64{-3, -1.5, 0, 1.5, 3}
	permissiveOffset = offset{baseBonus: 0.025, edgeCost: -4}
)
