import type { OutgoingHttpHeaders } from 'node:http';
import type { FastifyReply } from 'fastify';
import type { EstimateLog } from './estimate-log.ts';
import { Refusal } from './refusal.ts';
import { type StreamRequest, Subscription } from './subscription.ts';

const HEARTBEAT = 15_000;
const MAX_STREAMS = 10_000;

/** The open server-sent event streams of one log. */
export class Streams {
  private readonly open = new Set<Subscription>();
  private readonly heartbeats = setInterval(() => this.open.forEach((each) => each.heartbeat()), HEARTBEAT);
  private flushing?: NodeJS.Immediate;

  constructor(private readonly log: EstimateLog) {
    this.heartbeats.unref();
  }

  get size(): number {
    return this.open.size;
  }

  add(reply: FastifyReply, request: StreamRequest): void {
    if (this.size >= MAX_STREAMS) throw new Refusal(503, `${MAX_STREAMS} streams are open already`);
    // The second header stops nginx from holding events back.
    reply.headers({ 'content-type': 'text/event-stream; charset=utf-8', 'x-accel-buffering': 'no' }).hijack();
    const response = reply.raw;
    response.writeHead(200, reply.getHeaders() as OutgoingHttpHeaders).write('retry: 1000\n\n');
    const subscription = new Subscription(this.log, response, request);
    this.open.add(subscription);
    response.on('close', () => this.open.delete(subscription));
    subscription.send();
  }

  /** Sends what the log has gained, once for all that arrives in this turn of the event loop. */
  flush(): void {
    this.flushing ??= setImmediate(() => {
      this.flushing = undefined;
      for (const subscription of this.open) subscription.send();
    });
  }

  close(): void {
    clearInterval(this.heartbeats);
    this.open.clear();
  }
}
