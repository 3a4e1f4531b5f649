import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { command, parseLines, root, runCommand, scratchFolder } from '@driftline/testing/command';
import { describe, expect, test } from 'vitest';

const sample = join(root, 'data/us-treasury-3m.csv');
const day = (index) => new Date(Date.UTC(2023, 0, 2 + index)).toISOString().slice(0, 10);

/** Runs a line of bash, in which `replay` is the command, in a new folder that holds `files`. */
function shell(line, files = {}) {
  const cwd = join(scratchFolder(), 'run');
  mkdirSync(cwd);
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  const script = `set -o pipefail; replay() { "$NODE" "$COMMAND" replay --only vol "$@"; }; ${line}`;
  const env = { ...process.env, NODE: process.execPath, COMMAND: command, SAMPLE: sample };
  const outcome = spawnSync('bash', ['-c', script], { cwd, env, encoding: 'utf8' });
  return { ...outcome, names: readdirSync(cwd), read: (name) => readFileSync(join(cwd, name), 'utf8') };
}

describe.skipIf(process.platform === 'win32')('output', () => {
  test('that is cut short by a full disk exits 1', () => {
    const wide = `date,A,B,C,D\n${day(0)},1,2,3,4\n${day(1)},2,3,4,5\n`;
    const { status, stderr } = shell('ulimit -f 1; replay wide.csv > out.json', { 'wide.csv': wide });
    expect([status, stderr]).toEqual([1, expect.stringContaining('the output is incomplete')]);
  });

  test.each(['--report', '--rejects'])('a %s that cannot be finished leaves the old file', (flag) => {
    const gaps = [
      'date,A',
      ...Array.from({ length: 200 }, (_, index) => `${day(index)},${index % 2 ? 4.5 : '.'}`),
    ];
    const { status, names, read } = shell(`ulimit -f 5; replay gaps.csv ${flag} old`, {
      'gaps.csv': gaps.join('\n'),
      old: 'whole',
    });
    expect([status, names, read('old')]).toEqual([1, ['gaps.csv', 'old'], 'whole']);
  });

  test('is not replaced by the rejects', () => {
    const { status, stderr } = shell('replay "$SAMPLE" --rejects /dev/stdout > out.json');
    expect([status, stderr]).toEqual([2, expect.stringContaining('would overwrite the standard output')]);
  });

  test('a report is finished after the reader has left', () => {
    const { status, read } = shell('replay "$SAMPLE" --every 1mo --report out.html 2>&1 | head -c 1', {
      'out.html': 'old',
    });
    expect(status).toBe(0);
    expect(read('out.html')).toMatch(/"final":true[^]*<\/html>\n$/);
  });
});

test('a label stands beside its symbol in the terminal and the report', async () => {
  const report = join(scratchFolder(), 'report.html');
  const input = `Title,Three-month <bills>\ndate,X3\n${day(0)},4.5\n${day(1)},4.6\n`;
  const { stdout } = await runCommand(
    ['replay', '-', '--only', 'vol', '--format', 'table', '--report', report],
    { input },
  );
  expect(stdout).toMatch(/^X3 .*\n {2}Three-month <bills>\n/);
  expect(readFileSync(report, 'utf8')).toContain('"label":"Three-month \\u003cbills>"');
});

test("a file's rolls count as those of --events do, and a file without any is told so", async () => {
  const rows = Array.from({ length: 40 }, (_, index) => [
    day(index),
    (index < 25 ? 96 : 95.5) + ((index * index) % 7) / 128,
  ]);
  const input = ['date,ER1', ...rows].join('\n');
  const named = [
    'date,ER1,Kontrakt',
    ...rows.map((row, index) => [...row, index < 25 ? 'ERH3' : 'ERM3']),
  ].join('\n');
  const events = join(scratchFolder(), 'events.csv');
  writeFileSync(events, `date,kind\n${day(25)},roll\n`);
  const [bare, listed, found] = await Promise.all(
    [[input], [input, '--events', events], [named]].map(([input, ...flags]) =>
      runCommand(['replay', '-', '--futures', '--only', 'vol', ...flags], { input }),
    ),
  );
  const volOf = ({ stdout }) => parseLines(stdout)[0].vol;
  expect(volOf(found)).toEqual(volOf(listed));
  expect(volOf(found).value).toBeLessThan(volOf(bare).value / 2);
  expect(bare.stderr).toMatch(new RegExp(`no rolls are known.* on ${day(25)}`));
  expect(found.stderr + listed.stderr).not.toContain('no rolls');
});

test('a forecast does not depend on a roll further down the file', async () => {
  const rows = Array.from({ length: 80 }, (_, index) => [
    day(index),
    index < 70 ? 'ERH3' : 'ERM3',
    96 + Math.sin(index * index) / 32,
  ]);
  const [whole, cut] = await Promise.all(
    [day(79), day(69)].map(async (to) => {
      const args = ['replay', '-', '--futures', '--only', 'forecast', '--every', '1d', '--to', to];
      const { stdout } = await runCommand(args, { input: ['date,contract,close', ...rows].join('\n') });
      return parseLines(stdout).filter(({ final, time }) => !final && time < day(70));
    }),
  );
  expect(cut.at(-1)).toMatchObject({ symbol: 'close', forecast: { horizons: expect.any(Array) } });
  expect(whole).toEqual(cut);
});

test('the rolls of a series that spans files count in any order of the files, and between them', async () => {
  const rows = Array.from({ length: 80 }, (_, index) => {
    const contract = Math.floor((index + 10) / 20);
    return [day(index), `ERH${contract}`, 95 + contract / 2 + Math.sin(index * index) / 32];
  });
  const folder = scratchFolder();
  const [whole, early, late] = [rows, rows.slice(0, 50), rows.slice(50)].map((part, index) => {
    const path = join(folder, `${index}.csv`);
    writeFileSync(path, ['date,code,close', ...part].join('\n'));
    return path;
  });
  const [one, two] = await Promise.all(
    [[whole], [late, early]].map((paths) => runCommand(['replay', ...paths, '--futures', '--only', 'vol'])),
  );
  expect(one.stderr).toContain('4 rolls');
  expect(two.stdout).toBe(one.stdout);
});
