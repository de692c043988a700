// Checks with @gmod/bbi, JBrowse's reader, that the binary tracks in the current
// directory equal the text ones.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { BigBed, BigWig } from '@gmod/bbi'
import { formatValue, groupRows, readTable } from './tracks.mjs'

const sizes = readTable('sizes').map(([name, length]) => [name, +length])

function openTrack(Format, path) {
  const data = readFileSync(path)
  const read = async (length, offset) => new Uint8Array(data.subarray(offset, offset + length))
  return new Format({ filehandle: { read } })
}

async function checkRows(path, expected) {
  const file = openTrack(path.endsWith('.bb') ? BigBed : BigWig, path)
  const { refsByNumber } = await file.getHeader()
  // UCSC's library takes a sequence's number for the rank of its name.
  const ranked = sizes.toSorted(([a], [b]) => Buffer.compare(Buffer.from(a), Buffer.from(b)))
  assert.deepEqual(Object.values(refsByNumber).map(ref => [ref.name, ref.length]), ranked)
  for (const [name, length] of sizes) {
    const ranges = [[0, length]]
    for (let start = 77_777; start < length; start += 199_999) ranges.push([start, start + 30_000])
    for (const [start, end] of ranges) {
      // The reader also returns rows that only touch the range.
      const overlaps = row => row[0] < end && row[1] > start
      const features = await file.getFeatures(name, start, end)
      const actual = features.map(f => [f.start, f.end, f.rest ?? formatValue(f.score)])
      actual.sort((a, b) => a[0] - b[0])
      assert.deepEqual(actual.filter(overlaps), expected(name).filter(overlaps), `${path}: ${name} ${start}-${end}`)
    }
  }
}

function summarizeBins(rows, width, getValue) {
  const bins = new Map()
  for (const [start, end, rest] of rows) {
    const value = Math.fround(getValue(rest))
    for (let i = Math.floor(start / width); i * width < end; i++) {
      const [from, to] = [Math.max(start, i * width), Math.min(end, (i + 1) * width)]
      const bin = bins.get(i) ?? { start: from, bases: 0, sum: 0, min: value, max: value }
      bins.set(i, {
        start: bin.start,
        end: to,
        bases: bin.bases + to - from,
        sum: bin.sum + (to - from) * value,
        min: Math.min(bin.min, value),
        max: Math.max(bin.max, value),
      })
    }
  }
  return [...bins.values()]
}

async function checkZoom(path, expected) {
  const file = openTrack(BigWig, path) // the class that reads zoom levels, of bigBed too
  const getValue = path.endsWith('.bb') ? () => 1 : Number
  for (const { reductionLevel } of (await file.getHeader()).zoomLevels) {
    // Each query inflates a thousand records, so most short scaffolds are skipped.
    for (const [name, length] of sizes.filter(([, length], i) => length > 1000 || i % 97 === 0)) {
      const location = `${path}: ${name} in bins of ${reductionLevel}`
      const actual = await file.getFeatures(name, 0, length, { basesPerSpan: reductionLevel })
      const bins = summarizeBins(expected(name), reductionLevel, getValue)
      actual.sort((a, b) => a.start - b.start)
      const expectedBounds = bins.map(b => [b.start, b.end, b.min, b.max])
      assert.deepEqual(actual.map(f => [f.start, f.end, f.minScore, f.maxScore]), expectedBounds, location)
      for (const [i, bin] of bins.entries()) {
        assert.ok(actual[i].summary && Math.abs(actual[i].score - bin.sum / bin.bases) < 1e-5, location)
      }
    }
  }
}

for (const [path, rows] of Object.entries({
  'islands.bb': readTable('islands.tsv').map(row => [...row.slice(0, 5), '.', ...row.slice(6, 12), row[13]]),
  'context.bb': readTable('context.bed'),
  'posterior.bw': readTable('posterior.bedgraph'),
})) {
  const expected = groupRows(rows)
  await checkRows(path, expected)
  await checkZoom(path, expected)
}
