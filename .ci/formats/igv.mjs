// Loads the tracks of each directory given in igv.js, compares what it finds with the
// text files, and saves a screenshot of triple islands as igv.png.
import assert from 'node:assert/strict'
import { withPage } from './chromium.mjs'
import { formatValue, groupRows, readTable } from './tracks.mjs'

const screenshotTracks = [
  { name: 'Islands', output: 'islands.bb', color: 'rgb(0,120,84)', height: 45 },
  { name: 'Context', output: 'context.bb', height: 45, displayMode: 'COLLAPSED' },
  { name: 'Posterior', output: 'posterior.bw', color: 'rgb(0,120,84)', height: 80, min: 0, max: 1 },
]
const allTracks = [
  ...screenshotTracks,
  { output: 'islands.bed' },
  { output: 'islands.bed.gz', index: 'islands.bed.gz.tbi' },
  { output: 'islands.gff3' },
  { output: 'context.bed' },
]

// These two functions run in the page.
async function loadTracks([base, tracks, locus]) {
  const { default: igv } = await import('/node/node_modules/igv/dist/igv.esm.min.js')
  document.body.innerHTML = '<div id="igv"></div>'
  window.browser = await igv.createBrowser(document.getElementById('igv'), {
    loadDefaultGenomes: false,
    showNavigation: false,
    showSequence: false,
    showIdeogram: false,
    reference: { fastaURL: `${base}genome.fa`, indexURL: `${base}genome.fa.fai`, wholeGenomeView: false },
    locus,
    tracks: tracks.map(t => ({ ...t, url: base + t.output, indexURL: t.index && base + t.index })),
  })
}

async function getFeatures([file, name, length]) {
  const [track] = window.browser.findTracks(t => t.config?.output === file)
  const rows = await track.featureSource.getFeatures({ chr: name, start: 0, end: length, bpPerPixel: 1 })
  // The result is one string, because Playwright is slow to serialize a million small arrays.
  return JSON.stringify((rows ?? []).map(f => [f.start, f.end, f.name ?? f.value]).sort((a, b) => a[0] - b[0]))
}

/** Returns the first locus of 20 to 30 kb that holds triple islands of over 600 bases. */
function selectLocus(islands) {
  const last = islands.findIndex((row, i) => {
    const triple = islands.slice(Math.max(0, i - 2), i + 1)
    const span = row[2] - triple[0][1]
    return i >= 2 && triple.every(r => r[0] === row[0] && r[2] - r[1] > 600) && span > 20_000 && span < 30_000
  })
  const [first, end] = last < 0 ? [islands[0], islands[0]] : [islands[last - 2], islands[last]]
  return `${first[0]}:${Math.max(1, first[1] - 7000)}-${+end[2] + 7000}`
}

await withPage({ viewport: { width: 1000, height: 600 } }, async (page, origin) => {
  for (const directory of process.argv.slice(2)) {
    const islands = readTable(`${directory}/islands.bed`)
    const expected = {
      islands: groupRows(islands.map(row => row.slice(0, 4))),
      context: groupRows(readTable(`${directory}/context.bed`).map(row => row.slice(0, 4))),
      posterior: groupRows(readTable(`${directory}/posterior.bedgraph`)),
    }
    await page.goto(origin)
    await page.evaluate(loadTracks, [`${origin}${directory}/`, allTracks, selectLocus(islands)])
    for (const [name, length] of readTable(`${directory}/nonempty.sizes`)) {
      for (const { output: file } of allTracks) {
        const rows = JSON.parse(await page.evaluate(getFeatures, [file, name, +length]))
        const actual = rows.map(([start, end, x]) => [start, end, typeof x === 'number' ? formatValue(x) : x])
        assert.deepEqual(actual, expected[file.split('.')[0]](name), `${directory}/${file}: ${name}`)
      }
    }

    await page.goto(origin)
    await page.evaluate(loadTracks, [`${origin}${directory}/`, screenshotTracks, selectLocus(islands)])
    await page.waitForLoadState('networkidle')
    await page.locator('#igv').screenshot({ path: `${directory}/igv.png` })
  }
})
