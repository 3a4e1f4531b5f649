// The server side of the `http` suite, in a process of its own: Driftline's, or a bare server-sent-events loop.
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { httpOptions, serveEstimates } from '@driftline/ingest';
import type { Estimate } from '@driftline/rates/record';
import { parseOptions } from '@driftline/schema';
import { sampleEstimate } from '@driftline/samples';
import { heldBytes } from '@driftline/testing/memory';

export type Order = { symbol: string; count: number } | 'weigh';

async function serveBare(): Promise<{ url: string; publish(estimates: Estimate[]): void }> {
  const readers = new Map<ServerResponse, string | undefined>();
  const server = createServer((request, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    readers.set(response, request.url?.split('symbol=')[1]);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    publish(estimates) {
      for (const estimate of estimates) {
        const event = Buffer.from(`data: ${JSON.stringify(estimate)}\n\n`);
        readers.forEach(
          (symbol = estimate.symbol, reader) => symbol === estimate.symbol && reader.write(event),
        );
      }
    },
  };
}

const server = await (process.argv[2] === 'bare'
  ? serveBare()
  : serveEstimates(parseOptions(httpOptions, { port: 0 })));
let sequence = 0;
server.publish([sampleEstimate('A', ++sequence)]);

process.on('disconnect', () => process.exit());
process.on('message', (order: Order) => {
  if (order !== 'weigh')
    server.publish(Array.from({ length: order.count }, () => sampleEstimate(order.symbol, ++sequence)));
  process.send?.(order === 'weigh' ? heldBytes() / 1e6 : 0);
});
process.send?.(server.url);
