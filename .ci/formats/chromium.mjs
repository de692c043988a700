import assert from 'node:assert/strict'
import { execSync } from 'node:child_process'
import { once } from 'node:events'
import express from 'express'
import { chromium } from 'playwright-core'

/**
 * Serves the current directory on loopback and calls visit with a page of headless
 * Chromium and the server's address. Fails on any console error, and on any request
 * to another address, which is not sent.
 */
export async function withPage(options, visit) {
  const server = express()
    .get('/', (_, response) => response.send('<!DOCTYPE html><link rel="icon" href="data:,"><body>'))
    .use(express.static('.', { dotfiles: 'allow' }))
    .listen(0, '127.0.0.1')
  await once(server, 'listening')
  const origin = `http://127.0.0.1:${server.address().port}/`
  const browser = await chromium.launch({
    executablePath: execSync('command -v chromium', { encoding: 'utf8' }).trim(),
    args: [
      '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
      '--disable-component-update', '--disable-sync', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  })
  try {
    const page = await browser.newPage(options)
    let errorCount = 0
    const reportError = text => console.error(`error ${++errorCount} in ${page.url()}: ${text}`)
    page.on('console', message => message.type() === 'error' && reportError(message.text()))
    page.on('pageerror', error => reportError(error.message))
    await page.route(url => !url.href.startsWith(origin), route => {
      reportError(`request for ${route.request().url()}`)
      return route.abort()
    })
    await visit(page, origin)
    assert.equal(errorCount, 0)
  } finally {
    await browser.close()
    server.close()
  }
}
