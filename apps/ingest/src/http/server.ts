import { STATUS_CODES } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { quote, UsageError } from '@driftline/schema';
import fastify, { type FastifyError, type FastifyInstance, type FastifyReply } from 'fastify';
import { collectDefaultMetrics, Registry } from 'prom-client';
import { plainJson } from '../store/plain-json.ts';
import { guard, readToken } from './access.ts';
import { defaultPort, type HttpOptions } from './options.ts';
import { Refusal } from './refusal.ts';

export interface ServerParts {
  /** What `/metrics` shows, beside the process's own. */
  metrics?: Registry;
  /** Why the service cannot do its job just now, or undefined if it can. `/readyz` answers with it. */
  notReady?: () => string | undefined;
  routes?: (app: FastifyInstance) => void;
}

export interface Server {
  /** Without a trailing slash. */
  url: string;
  close(): Promise<void>;
}

function refuse(reply: FastifyReply, { statusCode = 500, message }: FastifyError | Refusal): void {
  void reply.code(statusCode).send({ error: STATUS_CODES[statusCode], reason: message });
}

async function listen(app: FastifyInstance, host: string, port: number | undefined): Promise<number> {
  try {
    await app.listen({ host, port: port ?? defaultPort });
    return (app.server.address() as AddressInfo).port;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'EADDRINUSE')
      throw new UsageError(`cannot listen on ${quote(host)}, port ${port ?? defaultPort} (${code})`);
    if (port === undefined) return listen(app, host, 0);
    throw new UsageError(`port ${port} is in use; choose another with --port`);
  }
}

/**
 * Starts a guarded HTTP server with `/healthz`, `/readyz` and `/metrics`. Without `options.port` it takes the
 * default port, or any free one if that is in use.
 */
export async function startServer(
  options: HttpOptions,
  { metrics = new Registry(), notReady, routes }: ServerParts = {},
): Promise<Server> {
  const app = fastify({
    forceCloseConnections: true, // streams never end by themselves
    routerOptions: { maxParamLength: 4096 }, // the longest symbol, percent-encoded
    frameworkErrors: (error, _request, reply) => refuse(reply, error),
  });
  app.addHook('onRequest', (_request, reply, done) => {
    reply.headers({ 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' });
    done();
  });
  app.addHook('onRequest', guard(options, await readToken(options)));
  app.setReplySerializer(plainJson);
  app.setErrorHandler((error: FastifyError, _request, reply) => refuse(reply, error));
  app.setNotFoundHandler(({ method, url }) => {
    throw new Refusal(404, `there is no ${method} ${quote(url)}`);
  });
  app.options('*', (_request, reply) => reply.code(204).send());

  collectDefaultMetrics({ register: metrics });
  app.get('/metrics', (_request, reply) => {
    reply.type(metrics.contentType);
    return metrics.metrics();
  });
  app.get('/healthz', () => ({ status: 'ok' }));
  app.get('/readyz', () => {
    const reason = notReady?.();
    if (reason !== undefined) throw new Refusal(503, reason);
    return { status: 'ready' };
  });
  routes?.(app);

  const port = await listen(app, options.host, options.port);
  const host = isIPv6(options.host) ? `[${options.host}]` : options.host;
  return { url: `http://${host}:${port}`, close: () => app.close() };
}
