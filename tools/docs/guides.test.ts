// Follows the guides as a reader would, block by block. A fence's attributes say what its block is:
//   file=NAME     a file to save          prints="TEXT"  a command that ends, and prints this
//   until="TEXT"  a command that keeps running: the next block starts once it has printed this
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { delimiter, join } from 'node:path';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { testBroker, uniqueName } from '@driftline/broker/test-broker';
import { command, root, scratchFolder } from '@driftline/testing/command';

const broker = await testBroker('the guides that use Kafka');
afterAll(() => broker?.stop());

const python = process.env.PYTHON ?? 'python3';
/** The Python module that a guide's script needs. */
const modules = { downstream: 'confluent_kafka', quantlib: 'QuantLib', pandas: 'pandas, pyarrow' };

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A folder like a clone, with `driftline` installed, and with ports and topics of its own. */
async function workplace() {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(root, join(cwd, 'node_modules/driftline'));
  for (const path of ['data', 'node_modules/rxjs', 'node_modules/ws'])
    symlinkSync(join(root, path), join(cwd, path));
  writeFileSync(join(cwd, 'driftline'), `#!/bin/sh\nexec '${process.execPath}' '${command}' "$@"\n`, {
    mode: 0o755,
  });
  const group = uniqueName('tutorial');
  const env = {
    ...process.env,
    NODE_ENV: undefined,
    PATH: cwd + delimiter + process.env.PATH,
    DRIFTLINE_BROKERS: broker?.brokers,
    DRIFTLINE_GROUP: group,
    DRIFTLINE_TICKS_TOPIC: `${group}.ticks`,
    DRIFTLINE_ESTIMATES_TOPIC: `${group}.estimates`,
  };
  const own = {
    8080: await freePort(),
    8642: await freePort(),
    '127.0.0.1:9092': env.DRIFTLINE_BROKERS,
    'driftline.estimates': env.DRIFTLINE_ESTIMATES_TOPIC,
    '"risk"': `"${group}-risk"`,
    python3: python,
  };
  return {
    cwd,
    env,
    localise: (code) => code.replace(new RegExp(Object.keys(own).join('|'), 'g'), (name) => own[name]),
  };
}

async function run(code, { until, prints = '' }, { cwd, env }) {
  const shell = spawn('bash', ['-ec', code], { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const closed = once(shell, 'close');
  onTestFinished(() => shell.exitCode === null && process.kill(-shell.pid, 'SIGKILL'));
  let printed = '';
  for (const stream of [shell.stdout, shell.stderr]) stream.on('data', (chunk) => (printed += chunk));
  if (until === undefined) await closed;
  await expect.poll(() => printed, { timeout: 90_000, message: code }).toContain(until ?? prints);
  expect(shell.exitCode, code + printed).toBe(until === undefined ? 0 : null);
}

it.for(['replay', 'var', 'baskets', 'scenarios', 'quantlib', 'pandas', 'live-feed', 'downstream', 'kafka'])(
  'the guide %s works',
  { timeout: 300_000 },
  async (name, { skip }) => {
    const page = readFileSync(join(root, `docs/guides/${name}.md`), 'utf8');
    skip(page.includes('npm run kafka') && !broker);
    const place = await workplace();
    const blocks = [...page.matchAll(/^```\w+(?: (\w+)="?(.*?)"?)?\n([^]*?)^```/gm)];
    expect(blocks.length).toBeGreaterThan(1);
    for (const [, attribute, value, code] of blocks) {
      if (attribute === 'file') writeFileSync(join(place.cwd, value), place.localise(code));
      else if (
        code.startsWith('python3') &&
        spawnSync(python, ['-c', `import ${modules[name]}`]).status !== 0
      )
        console.warn(`SKIPPED: the Python in the guide ${name}, for want of ${modules[name]}`);
      else await run(place.localise(code), { [attribute]: value }, place);
    }
  },
);
