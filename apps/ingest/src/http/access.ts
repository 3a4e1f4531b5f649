// Who may ask: the bearer token, and the Host and Origin checks that keep other people's web pages out.
import { createHash, timingSafeEqual } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { isIP, isIPv4 } from 'node:net';
import { hostname } from 'node:os';
import { quote, UsageError } from '@driftline/schema';
import type { FastifyReply, FastifyRequest, onRequestHookHandler } from 'fastify';
import type { HttpOptions } from './options.ts';
import { Refusal } from './refusal.ts';

/** Routes that hold no data, so that probes and the page's first load need no token. */
const OPEN_ROUTES = new Set(['/', '/healthz', '/readyz']);

const isLoopback = (host: string): boolean =>
  host === 'localhost' || host === '::1' || (isIPv4(host) && host.startsWith('127.'));

/** The token that requests must carry, if any. Only loopback may go without one. */
export async function readToken({ host, tokenFile }: HttpOptions): Promise<string | undefined> {
  const written = tokenFile
    ? await readFile(tokenFile, 'utf8').catch((error: NodeJS.ErrnoException) => {
        throw new UsageError(`--token-file ${quote(tokenFile)}: cannot be read (${error.code})`);
      })
    : process.env.DRIFTLINE_TOKEN || undefined;
  const token = written?.trim();
  if (token === undefined && !isLoopback(host)) {
    throw new UsageError(
      `--host ${quote(host)} is open to other machines, so it needs a token: set DRIFTLINE_TOKEN or give --token-file`,
    );
  }
  if (token !== undefined && !/^[!-~]{16,}$/.test(token)) {
    throw new UsageError(
      'the token must be 16 or more ASCII characters with no spaces: try `openssl rand -hex 16`',
    );
  }
  return token;
}

/** A page that points its own name at this machine (DNS rebinding) gives itself away by that name. */
function checkHost(request: FastifyRequest, names: Set<string>): void {
  const name = request.hostname.toLowerCase().replace(/^\[(.*)\]$/, '$1');
  if (!isIP(name) && !names.has(name))
    throw new Refusal(403, `this server does not go by the name ${quote(name)}; add it with --allow-host`);
}

function checkOrigin(request: FastifyRequest, reply: FastifyReply, allowed: string[]): void {
  const { origin, host } = request.headers;
  if (origin === undefined || URL.parse(origin)?.host === host) return;
  if (!allowed.includes(origin))
    throw new Refusal(
      403,
      `pages from ${quote(origin)} may not call this server; add it with --allow-origin`,
    );
  reply.headers({
    'access-control-allow-origin': origin,
    'access-control-allow-headers': 'authorization, last-event-id',
    'access-control-expose-headers': '*',
  });
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

function checkToken(request: FastifyRequest, reply: FastifyReply, token: string): void {
  const [, given = ''] = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '') ?? [];
  if (timingSafeEqual(digest(given), digest(token))) return;
  reply.header('www-authenticate', 'Bearer');
  throw new Refusal(401, given ? 'the token is wrong' : 'send the header "Authorization: Bearer TOKEN"');
}

export function guard(options: HttpOptions, token: string | undefined): onRequestHookHandler {
  const names = new Set(
    ['localhost', hostname(), options.host, ...options.allowHost].map((name) => name.toLowerCase()),
  );
  return (request, reply, done) => {
    checkHost(request, names);
    checkOrigin(request, reply, options.allowOrigin);
    // A browser's preflight never carries the token.
    const open = request.method === 'OPTIONS' || OPEN_ROUTES.has(request.routeOptions.url ?? '');
    if (token !== undefined && !open) checkToken(request, reply, token);
    done();
  };
}
