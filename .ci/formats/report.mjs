// Opens report.html of each directory given, and saves a screenshot beside it.
import assert from 'node:assert/strict'
import { existsSync, readFileSync } from 'node:fs'
import { withPage } from './chromium.mjs'

await withPage({ viewport: { width: 1150, height: 900 } }, async (page, origin) => {
  let requestCount = 0
  page.on('request', () => requestCount++)
  for (const directory of process.argv.slice(2)) {
    requestCount = 0
    await page.goto(`${origin}${directory}/report.html`)
    await page.screenshot({ path: `${directory}/report.png`, fullPage: true })
    assert.equal(requestCount, 1, `${directory}: the page loads a resource`)
    assert.equal(await page.locator('script').count(), 0, `${directory}: a name became markup`)
    const fitsViewport = await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)
    assert.ok(fitsViewport, `${directory}: the page is too wide`)
    if (existsSync(`${directory}/stats.json`)) {
      const { islands } = JSON.parse(readFileSync(`${directory}/stats.json`))
      assert.equal(await page.locator('.tiles b').first().textContent(), islands.toLocaleString('en'))
    }
  }
})
