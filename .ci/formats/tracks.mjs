import { readFileSync } from 'node:fs'

/** Returns the rows of a tab-separated file, without its header. */
export function readTable(path) {
  const lines = readFileSync(path, 'utf8').split('\n')
  return lines.filter(line => line && line[0] !== '#').map(line => line.split('\t'))
}

/** Returns a function from a sequence's name to its rows, as [start, end, rest]. */
export function groupRows(rows) {
  const byName = new Map()
  for (const [name, start, end, ...rest] of rows) {
    if (!byName.has(name)) byName.set(name, [])
    byName.get(name).push([+start, +end, rest.join('\t')])
  }
  return name => byName.get(name) ?? []
}

/** Returns a value of a bigWig as bedGraph writes it. */
export const formatValue = value => String(+value.toFixed(6))
