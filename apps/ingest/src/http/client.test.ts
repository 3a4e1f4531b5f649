// The client against the real server.
import { estimatesOverHttp, fetchRun } from '@driftline/client';
import { parseOptions } from '@driftline/schema';
import { sampleEstimate } from '@driftline/samples';
import { firstValueFrom } from 'rxjs';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { serveEstimates } from './estimate-server.ts';
import { httpOptions } from './options.ts';

const until = (check) => vi.waitFor(check, { timeout: 30_000 });

/** A server that holds symbol A's estimates `first` to `last`, each at that offset. */
async function serve([first, last], { port = 0, ...serving } = {}) {
  let loaded = false;
  const phase = () => (loaded ? (serving.phase?.() ?? 'live') : 'reading');
  const server = await serveEstimates(parseOptions(httpOptions, { port }), { ...serving, phase });
  onTestFinished(server.close);
  for (let offset = first; offset <= last; offset++)
    server.publish([sampleEstimate('A', offset)], [{ partition: 0, offset }]);
  loaded = true;
  return { ...server, port: new URL(server.url).port };
}

function subscribe(url) {
  const [seen, connections] = [[], []];
  const subscription = estimatesOverHttp({
    url,
    onGap: ({ reason }) => seen.push(reason),
    onConnection: ({ connected }) => connections.push(connected),
  }).subscribe(({ sequence }) => seen.push(sequence));
  onTestFinished(() => subscription.unsubscribe());
  return { seen, connections, subscription };
}

afterEach(() => vi.unstubAllEnvs());

describe('the HTTP client', () => {
  it.each([
    ['goes on where it stopped', 'estimates', [1, 5], [2, 3, 4, 5]],
    ['is told what the topic has lost', 'estimates', [5, 6], [2, 'missed', 5, 6]],
    ['is told that a replay began again', undefined, [1, 1], [2, 'restarted', 1]],
  ])('after a restart, %s', async (_, topic, held, expected) => {
    const before = await serve([1, 2], { topic });
    const { seen, connections } = subscribe(before.url);
    await until(() => expect(seen).toEqual([2]));
    await before.close();
    await serve(held, { topic, port: before.port });
    await until(() => expect(seen).toEqual(expected));
    expect([connections[0], connections[1], connections.at(-1)]).toEqual([true, false, true]);
  });

  it('loses nothing if the server was empty when it left', async () => {
    const before = await serve([1, 0], { topic: 'estimates' });
    const { seen, connections } = subscribe(before.url);
    await until(() => expect(connections).toEqual([true]));
    await before.close();
    await serve([1, 3], { topic: 'estimates', port: before.port });
    await until(() => expect(seen).toEqual([1, 2, 3]));
  });

  it('waits for a server that is catching up, and hangs up when unsubscribed', async () => {
    let phase = 'reading';
    const { url } = await serve([1, 1], { topic: 'estimates', phase: () => phase });
    const { seen, connections, subscription } = subscribe(url);
    await until(() => expect(connections).toContain(false));
    phase = 'live';
    await until(() => expect(seen).toEqual([1]));
    expect(connections.at(-1)).toBe(true);
    subscription.unsubscribe();
    await until(async () =>
      expect(await (await fetch(`${url}/metrics`)).text()).toContain('\ndriftline_streams 0\n'),
    );
  });

  it('rejects a question that was given up with the reason, and does not blame the server', async () => {
    const { url } = await serve([1, 1]);
    const reason = new Error('no longer needed');
    await expect(fetchRun({ url, signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
  });

  it('fails at once, with the reason, on a wrong token, symbol or address', async () => {
    const token = 'a-token-for-this-test';
    vi.stubEnv('DRIFTLINE_TOKEN', token);
    const { url, close } = await serve([1, 1]);
    const first = (options) => firstValueFrom(estimatesOverHttp({ url, token, ...options }));
    expect(await first({ symbols: ['A'] })).toEqual(sampleEstimate('A', 1));
    await expect(first({ token: 'other' })).rejects.toThrow('HTTP 401: the token is wrong');
    await expect(first({ symbols: ['B'] })).rejects.toThrow('HTTP 404: there is no estimate for "B"');
    await close();
    await expect(first()).rejects.toThrow(`cannot reach ${url}`);
  });
});
