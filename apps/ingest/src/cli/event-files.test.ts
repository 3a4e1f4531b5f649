import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { market, ndjson } from '@driftline/broker/market';
import { parseLines, runCommand, scratchFolder } from '@driftline/testing/command';
import { describe, expect, it } from 'vitest';

const folder = scratchFolder();
const file = (name, text) => (writeFileSync(join(folder, name), text), join(folder, name));
const input = ndjson(market({ symbols: ['A', 'B'], spacing: 864e5 })(60));
const rolls = file('rolls.csv', 'date,kind\n2020-02-03,roll\n');

/** Each symbol's last vol, from which a roll takes a move. */
async function vols(args, env) {
  const { status, stdout, stderr } = await runCommand([...args, '--only', 'vol'], { input, env });
  expect(status, stderr).toBe(0);
  return parseLines(stdout)
    .slice(-2)
    .map(({ vol }) => vol.value);
}

describe('--events', () => {
  it("comes from a flag, a variable, a config file, or one symbol's part of it", async () => {
    const [plain, rolled] = [await vols(['replay', '-']), await vols(['replay', '-', '--events', rolls])];
    expect(rolled.map((vol, at) => vol === plain[at])).toEqual([false, false]);
    const config = (content) => ['replay', '-', '--config', file('config.json', JSON.stringify(content))];
    expect(await vols(['ingest', '--feed', '-'], { DRIFTLINE_EVENTS: rolls })).toEqual(rolled);
    expect(await vols(config({ events: rolls }))).toEqual(rolled);
    expect(await vols(config({ symbols: { B: { events: rolls } } }))).toEqual([plain[0], rolled[1]]);
  });

  it.each([['replay', '-'], ['ingest'], ['demo']])(
    'names a bad row to %s, with exit 2',
    async (...command) => {
      const bad = file('bad.csv', 'date,kind\n2020-02-03,fomc\n2020-02-31,fomc\n');
      expect(await runCommand([...command, '--events', bad])).toEqual({
        status: 2,
        stdout: '',
        stderr: expect.stringContaining(`${bad}: line 3: "2020-02-31"`),
      });
    },
  );

  it('warns of a symbol that no series has', async () => {
    const events = file('symbols.csv', 'date,kind,symbol\n2020-02-03,cpi,a\n2020-02-04,cpi,C\n');
    const { stderr } = await runCommand(['replay', '-', '--events', events], { input });
    expect(stderr).toContain('the rows for "C" were not used; the series are "A", "B"');
  });

  it('is not overwritten by an output', async () => {
    const { stderr } = await runCommand(['replay', '-', '--events', rolls, '--rejects', rolls], { input });
    expect(stderr).toContain('would overwrite an input');
  });
});
