// Runs the peers and fragkit in alternating rounds, saves each round, and reports on all that are saved.
// scripts/bench prepares what this needs, calls it, and explains its options.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { chart } from './chart.mjs';
import { Contestants } from './contestants.mjs';
import { PARTS } from './parts.mjs';
import { sections } from './tables.mjs';

const { values: options, positionals: parts } = parseArgs({
  allowPositionals: true,
  options: {
    build: { type: 'string' }, capture: { type: 'string' }, rounds: { type: 'string' }, budget: { type: 'string' },
    only: { type: 'string' }, resume: { type: 'boolean' }, docs: { type: 'boolean' },
  },
});

const docs = fileURLToPath(new URL('../../docs', import.meta.url));
const folder = path.join(options.build, 'bench', 'rounds');
const fileOf = (name) => path.join(folder, `${name}.json`);
const load = (name) => (fs.existsSync(fileOf(name)) ? JSON.parse(fs.readFileSync(fileOf(name), 'utf8')) : undefined);

// An interrupted run leaves whole files.
function save(name, value) {
  fs.writeFileSync(fileOf('new'), JSON.stringify(value, null, 1));
  fs.renameSync(fileOf('new'), fileOf(name));
}

async function measure(contestants) {
  const rounds = Object.fromEntries(parts.map((part) => [part, (options.resume && load(part)) || []]));
  const machine = { ...load('machine'), driver: contestants.driver(), cpu: os.cpus()[0].model.trim(), cores: contestants.cores() };
  for (let round = 0; round < Number(options.rounds); round++) {
    for (const part of parts.filter((name) => rounds[name].length === round && !(round && PARTS[name].once))) {
      const start = Date.now();
      const figures = await PARTS[part].measure(contestants, rounds[part][0]);
      if (!figures) {
        console.error(`skipped: ${part} has nothing to measure`);
        continue;
      }
      rounds[part].push(figures);
      save(part, rounds[part]);
      save('machine', { ...machine, browser: contestants.browser ?? machine.browser });
      console.error(`round ${round + 1} of ${options.rounds}: ${part} took ${Math.round((Date.now() - start) / 1000)} s`);
    }
  }
}

// Each section of the page lies between two comments that name it.
const page = path.join(docs, 'performance.md'), SECTION = /<!-- (\w+) -->\n(.*?)<!-- \/\1 -->/gs;

const readDocs = () => Object.fromEntries([...fs.readFileSync(page, 'utf8').matchAll(SECTION)].map(([, name, text]) => [name, text]));

function updateDocs(texts, saved) {
  const fill = (whole, name) => (texts[name] ? `<!-- ${name} -->\n${texts[name]}\n<!-- /${name} -->` : whole);
  fs.writeFileSync(page, fs.readFileSync(page, 'utf8').replace(SECTION, fill));
  if (saved.workloads) fs.writeFileSync(path.join(docs, 'performance.svg'), chart(saved.workloads));
}

fs.mkdirSync(folder, { recursive: true });
if (parts.length) {
  const contestants = new Contestants(options);
  await measure(contestants).finally(() => contestants.close());
}

const machine = load('machine');
if (!machine) {
  console.error(`no rounds are saved in ${folder}`);
  process.exit(1);
}
const saved = Object.fromEntries(Object.keys(PARTS).map((part) => [part, load(part)]));
const texts = sections(saved, machine, options.docs ? readDocs() : {});
for (const [name, text] of Object.entries(texts)) console.log(`## ${name}\n\n${text}\n`);
if (options.docs) updateDocs(texts, saved);
