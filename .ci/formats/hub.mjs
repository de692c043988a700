// Opens the assembly hub of docs/recipes.md in igv.js, and compares its sequence and
// islands with the text files in the same directory.
import assert from 'node:assert/strict'
import { withPage } from './chromium.mjs'
import { groupRows, readTable } from './tracks.mjs'

// This runs in the page.
async function loadHub([hubURL, chr, start, end]) {
  const { default: igv } = await import('/node/node_modules/igv/dist/igv.esm.min.js')
  const browser = await igv.createBrowser(document.body, { loadDefaultGenomes: false, hubURL })
  const tracks = browser.findTracks(t => t.config?.url)
  const islands = await tracks[0].featureSource.getFeatures({ chr, start: 0, end: 2 ** 31, bpPerPixel: 1 })
  return {
    tracks: tracks.map(t => t.name),
    islands: islands.map(f => [f.start, f.end, f.name]).sort((a, b) => a[0] - b[0]),
    bases: await browser.genome.getSequence(chr, start, end),
  }
}

const directory = process.argv[2]
const islands = readTable(`${directory}/islands.bed`).map(row => row.slice(0, 4))
const [chr, start, end] = islands[0]
await withPage({}, async (page, origin) => {
  await page.goto(origin)
  assert.deepEqual(await page.evaluate(loadHub, [`${origin}${directory}/hub/hub.txt`, chr, +start, +end]), {
    tracks: ['CpG islands', 'Shores and shelves'],
    islands: groupRows(islands)(chr),
    bases: readTable(`${directory}/islands.fa`)[1][0].toUpperCase(),
  })
})
