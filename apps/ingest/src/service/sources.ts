import { type ReadHooks, type ReadSettings, readTicks } from '@driftline/files';
import { type TickBatch, UsageError } from '@driftline/schema';
import { type FeedOptions, isWebSocket } from './feed-options.ts';
import { tellTrouble } from './trouble.ts';

/** The ticks of files, of standard input, or of one WebSocket feed. */
export async function* readSources(
  sources: string[],
  options: ReadSettings & FeedOptions,
  hooks: ReadHooks & { signal: AbortSignal; onTrouble?: (cause: string | undefined) => void },
): AsyncGenerator<TickBatch> {
  if (!sources.some(isWebSocket)) {
    yield* readTicks(sources, options, { onUnderstood: console.error, ...hooks });
    return;
  }
  if (sources.length > 1) throw new UsageError('a WebSocket feed must be the only source');
  const { readWebSocket } = await import('./websocket-feed.ts');
  function onTrouble(cause: string | undefined): void {
    tellTrouble('The feed')(cause);
    hooks.onTrouble?.(cause);
  }
  yield* readWebSocket(sources[0], options, { signal: hooks.signal, onTrouble });
}
