import { listOf, numeric, option, type OptionsOut, parsedBy } from '@driftline/schema';
import * as z from 'zod';

export const defaultPort = 8642;

const portRange = 'expected a port from 0 to 65535';

function parseOrigin(text: string): string | undefined {
  const url = URL.parse(text);
  return url && /^https?:$/.test(url.protocol) ? url.origin : undefined;
}

export const httpOptions = {
  port: option(numeric(z.number().int(portRange).min(0, portRange).max(65_535, portRange)).optional(), {
    value: 'N',
    help: 'the HTTP port; 0 takes any free one',
  }),
  host: option(z.string().min(1).default('127.0.0.1'), {
    value: 'ADDRESS',
    help: 'the address to listen on; any but loopback needs a token',
  }),
  tokenFile: option(z.string().min(1).optional(), {
    value: 'FILE',
    help: 'a file holding the bearer token that requests must carry; or set DRIFTLINE_TOKEN',
  }),
  allowHost: option(listOf(z.string().min(1).toLowerCase()).default([]), {
    value: 'NAME',
    help: 'a further name by which clients reach this server',
    repeatable: true,
  }),
  allowOrigin: option(
    listOf(parsedBy(parseOrigin, 'expected an origin such as https://risk.example.com')).default([]),
    { value: 'URL', help: 'a web origin whose pages may call this server', repeatable: true },
  ),
  metricsSymbols: option(numeric(z.int('expected a whole number').min(0)).default(1000), {
    value: 'N',
    help: 'the most symbols that get series of their own in /metrics; 0 for none',
  }),
};

export type HttpOptions = OptionsOut<typeof httpOptions>;
