import { writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { parseOptions } from '@driftline/schema';
import { scratchFolder } from '@driftline/testing/command';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { readToken } from './access.ts';
import { httpOptions } from './options.ts';
import { startServer } from './server.ts';

const TOKEN = 'a-token-for-this-test';

async function start(given = {}, parts = {}) {
  const server = await startServer(parseOptions(httpOptions, { port: 0, ...given }), parts);
  onTestFinished(server.close);
  return server;
}

// fetch does not let its caller set Host.
const statusUnder = (url, host) =>
  new Promise((resolve) =>
    get(`${url}/metrics`, { headers: { host } }, (response) => resolve(response.resume().statusCode)),
  );

afterEach(() => vi.unstubAllEnvs());

describe('the server', () => {
  it('listens on loopback, and says why it is not ready', async () => {
    let reason = 'restoring';
    const { url } = await start({}, { notReady: () => reason });
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    expect((await fetch(`${url}/healthz`)).status).toBe(200);
    const waiting = await fetch(`${url}/readyz`);
    expect([waiting.status, (await waiting.json()).reason]).toEqual([503, 'restoring']);
    reason = undefined;
    expect((await fetch(`${url}/readyz`)).status).toBe(200);
  });

  it('names a port that is in use', async () => {
    const { port } = new URL((await start()).url);
    await expect(start({ port })).rejects.toThrow(`port ${port} is in use`);
  });

  it('answers only under its own names', async () => {
    const { url } = await start({ allowHost: 'Rates.Example' });
    const hosts = ['localhost:1', '[::1]:1', 'rates.example', 'other.example', 'localhost.other.example'];
    expect(await Promise.all(hosts.map((host) => statusUnder(url, host)))).toEqual([200, 200, 200, 403, 403]);
  });

  it('answers only its own pages and the allowed ones', async () => {
    const { url } = await start({ allowOrigin: 'https://desk.example/' });
    const from = (origin) => fetch(`${url}/metrics`, { headers: { origin } });
    expect((await from(url)).status).toBe(200);
    expect((await from('https://desk.example')).headers.get('access-control-allow-origin')).toBe(
      'https://desk.example',
    );
    for (const origin of ['https://other.example', 'null', 'http://127.0.0.1:1']) {
      const response = await from(origin);
      expect([response.status, response.headers.get('access-control-allow-origin')]).toEqual([403, null]);
    }
  });
});

describe('the token', () => {
  it.each(['0.0.0.0', '::', '127.example'])('is needed for the host %s', async (host) => {
    await expect(readToken(parseOptions(httpOptions, { host }))).rejects.toThrow('needs a token');
  });

  it('guards data, and leaves probes and preflights open', async () => {
    vi.stubEnv('DRIFTLINE_TOKEN', TOKEN);
    const { url } = await start();
    const status = async (path, init) => (await fetch(url + path, init)).status;
    expect(await status('/metrics')).toBe(401);
    expect(await status('/metrics', { headers: { authorization: `Bearer ${TOKEN}x` } })).toBe(401);
    expect(await status('/metrics', { headers: { authorization: `Bearer ${TOKEN}` } })).toBe(200);
    expect(await status('/healthz')).toBe(200);
    expect(await status('/metrics', { method: 'OPTIONS' })).toBe(204);
  });

  it('comes from a file, which must be there and hold a long one', async () => {
    const tokenFile = join(scratchFolder(), 'token');
    const read = () => readToken(parseOptions(httpOptions, { tokenFile }));
    await expect(read()).rejects.toThrow('cannot be read (ENOENT)');
    writeFileSync(tokenFile, '');
    await expect(read()).rejects.toThrow('16 or more');
    writeFileSync(tokenFile, `${TOKEN}\r\n`);
    expect(await read()).toBe(TOKEN);
  });
});
