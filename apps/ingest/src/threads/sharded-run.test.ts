import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { simulate } from '@driftline/rates';
import { runCommand, scratchFolder } from '@driftline/testing/command';
import { expect, test } from 'vitest';

const folder = scratchFolder();
/** Makes a worker thread leave a mark when it starts. */
const env = {
  NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(
    `import { isMainThread } from 'node:worker_threads'; import { appendFileSync } from 'node:fs';
     if (!isMainThread) appendFileSync(${JSON.stringify(join(folder, 'threads'))}, '.');`,
  )}`,
};

/** Five symbols' fixings, minutes apart so that they are read as written, with a missing rate, a restatement, a repeat and a symbol that stops. Padding makes the file large. */
function ticksFile(name, padding) {
  const rates = simulate({ length: 600 });
  const lines = [];
  const add = (symbol, day, rate) =>
    lines.push(
      `${JSON.stringify({ symbol, time: 1e12 + day * 864e5 + 6e4 * symbol.charCodeAt(0), rate, pad: ' '.repeat(padding) })}\n`,
    );
  for (let day = 0; day < 250; day++) {
    for (const [at, symbol] of [...'ABCDE'].entries())
      if (symbol !== 'C' || day < 80 || day > 200)
        add(symbol, day, day % 70 === 69 ? null : rates[day + 50 * at]);
    if (day % 50 !== 49) continue;
    add('B', day - 5, 5.1);
    add('B', day - 5, 5.1);
    add('A', day, rates[day]);
  }
  writeFileSync(join(folder, name), lines.join(''));
  return join(folder, name);
}

async function replay(file, threads, flags = []) {
  const [started, rejects] = [join(folder, 'threads'), join(folder, 'rejects')];
  for (const path of [started, rejects]) writeFileSync(path, '');
  const args = ['replay', file, '--every', '1w', '--only', 'vol,alerts', '--rejects', rejects, ...flags];
  const outcome = await runCommand([...args, '--threads', String(threads)], { env });
  return { ...outcome, rejects: readFileSync(rejects, 'utf8'), threads: readFileSync(started).length };
}

const large = ticksFile('large.ndjson', 30_000);

test.each([[[]], [['--format', 'csv', '--retire-after', '30d']]])(
  'threads print the same bytes in the same order as one does: %j',
  async (flags) => {
    const one = await replay(large, 1, flags);
    expect(one).toMatchObject({ status: 0, threads: 0, stdout: expect.stringContaining('restated') });
    expect(one.rejects).toMatch(/missing[^]*duplicate/);
    expect(await replay(large, 2, flags)).toEqual({ ...one, threads: 2 });
  },
);

test('refused symbols are not taken for data that end before --emit-from', async () => {
  const flags = ['--unit', 'decimal', '--emit-from', '2002-01-01'];
  const one = await replay(large, 1, flags);
  expect(one).toMatchObject({ status: 2, stderr: expect.not.stringContaining('no estimates') });
  expect(await replay(large, 3, flags)).toEqual({ ...one, threads: 3 });
});

test('a small file starts no thread', async () => {
  const small = ticksFile('small.ndjson', 0);
  expect(await replay(small, 4)).toEqual(await replay(small, 1));
});
