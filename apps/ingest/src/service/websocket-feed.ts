import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type TickBatch, UsageError } from '@driftline/schema';
import { WebSocket } from 'ws';
import { messageReader } from './feed-message.ts';
import type { FeedOptions } from './feed-options.ts';

const MAX_MESSAGE_BYTES = 1_000_000;
/** With this many characters waiting for the reader, the socket is paused and the server feels it. */
const BACKLOG = 2 ** 20;
/** Bounds on the wait before a new connection, in ms. */
const BACKOFF = { first: 250, longest: 30_000 };

export interface FeedHooks {
  /** Ends the feed, after what was already received. */
  signal: AbortSignal;
  /** Told once when the feed is lost, with the cause, and once when it is back. */
  onTrouble: (cause: string | undefined) => void;
  /** A feed that answers no ping for this many ms is taken for dead. */
  silence?: number;
}

/** One connection's messages, as many at a time as are waiting. Its end is thrown, unless the signal caused it. */
async function* messagesOf(
  url: URL,
  subscribe: string[],
  { signal, silence = 15_000 }: FeedHooks,
): AsyncGenerator<string[]> {
  const socket = new WebSocket(url, { maxPayload: MAX_MESSAGE_BYTES, handshakeTimeout: silence });
  const news = new EventEmitter();
  let waiting: string[] = [];
  let length = 0;
  let heard = true;
  let end: Error | undefined;
  const finish = (error: Error): void => {
    end ??= error;
    socket.terminate();
  };
  const stop = (): void => socket.terminate();

  socket.on('open', () => subscribe.forEach((message) => socket.send(message)));
  socket.on('message', (data: Buffer) => {
    waiting.push(data.toString());
    heard = true;
    if ((length += data.length + 1) > BACKLOG) socket.pause();
    news.emit('news');
  });
  socket.on('pong', () => (heard = true));
  socket.on('unexpected-response', (_request, { statusCode = 0 }) => {
    const isTransient = statusCode >= 500 || statusCode === 408 || statusCode === 429;
    finish(
      isTransient
        ? new Error(`HTTP ${statusCode}`)
        : new UsageError(`${url.origin} refused the WebSocket: HTTP ${statusCode}`),
    );
  });
  socket.on('error', finish);
  socket.on('close', (code) => {
    end ??= new Error(`the connection closed (${code})`);
    news.emit('news');
  });
  signal.addEventListener('abort', stop);
  const watchdog = setInterval(() => {
    if (socket.readyState !== WebSocket.OPEN || socket.isPaused) return;
    if (!heard) return finish(new Error('it stopped answering'));
    heard = false;
    socket.ping();
  }, silence);

  try {
    while (waiting.length > 0 || socket.readyState !== WebSocket.CLOSED) {
      if (waiting.length === 0) await once(news, 'news');
      const messages = waiting;
      [waiting, length] = [[], 0];
      socket.resume();
      if (messages.length > 0) yield messages;
    }
    if (!signal.aborted) throw end as Error;
  } finally {
    clearInterval(watchdog);
    signal.removeEventListener('abort', stop);
    socket.terminate();
  }
}

/** The ticks of a WebSocket feed, through any number of reconnections. */
export async function* readWebSocket(
  address: string,
  options: FeedOptions,
  hooks: FeedHooks,
): AsyncGenerator<TickBatch> {
  const url = URL.parse(address);
  if (!url || url.hash) throw new UsageError('the address of the feed is not a WebSocket URL');
  // Only its origin is ever shown: the rest may hold a key.
  const source = url.origin;
  const { signal, onTrouble } = hooks;
  const read = messageReader(options);
  let position = 0;
  let failing = false;

  for (let pause = BACKOFF.first; !signal.aborted; pause = Math.min(2 * pause, BACKOFF.longest)) {
    try {
      for await (const messages of messagesOf(url, options.subscribe, hooks)) {
        const batches = messages.map((text) => read(text, { source, position: ++position }));
        const ticks = batches.flatMap((batch) => batch.ticks);
        // Only ticks show that it works: a server may greet us and hang up, every time.
        if (ticks.length > 0) {
          if (failing) onTrouble(undefined);
          [failing, pause] = [false, BACKOFF.first];
        }
        yield { ticks, rejects: batches.flatMap((batch) => batch.rejects) };
      }
    } catch (error) {
      if (error instanceof UsageError) throw error;
      const { message, code } = error as NodeJS.ErrnoException;
      if (code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH') {
        const origin = { source, position: ++position };
        yield {
          ticks: [],
          rejects: [{ reason: 'too-large', message: `more than ${MAX_MESSAGE_BYTES} bytes`, origin }],
        };
      }
      if (!failing) onTrouble(message || code);
      failing = true;
      await sleep(pause * (0.5 + Math.random() / 2), undefined, { signal }).catch(() => undefined);
    }
  }
}
