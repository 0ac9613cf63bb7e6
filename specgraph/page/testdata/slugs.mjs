// Fills in the anchors of slugs.json, whose keys are headings:
//   npm install github-slugger commonmark parse5 && node slugs.mjs slugs.json
import fs from 'node:fs'
import { HtmlRenderer, Parser } from 'commonmark'
import { slug } from 'github-slugger'
import { parseFragment } from 'parse5'

const text = node => node.value ?? (node.childNodes ?? []).map(text).join('')
const slugs = JSON.parse(fs.readFileSync(process.argv[2]))
for (const heading in slugs) {
  const html = new HtmlRenderer().render(new Parser().parse(`## ${heading}\n\n[plan]: route.svg\n`))
  slugs[heading] = slug(text(parseFragment(html).childNodes[0]))
}
fs.writeFileSync(process.argv[2], JSON.stringify(slugs, null, 1) + '\n')
