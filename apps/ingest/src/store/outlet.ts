import type { Estimate } from '@driftline/rates/record';
import type { Serving } from '../http/estimate-server.ts';
import type { HttpOptions } from '../http/options.ts';
import type { EstimateStore } from './estimate-store.ts';
import type { StoreOptions } from './options.ts';

/** Where a run's estimates go beside standard output. */
export interface Outlet {
  /** Of the server, if there is one. */
  url?: string;
  store: EstimateStore;
  publish(estimates: readonly Estimate[]): void;
  close(): void | Promise<void>;
}

/** A server under `--port`, a store alone under `--store`, or else nothing, for which neither library is loaded. */
export async function openOutlet(
  options: HttpOptions & StoreOptions,
  serving: Serving,
): Promise<Outlet | undefined> {
  if (options.port !== undefined)
    return (await import('../http/estimate-server.ts')).serveEstimates(options, serving);
  if (options.store === undefined) return undefined;
  const store = new (await import('./estimate-store.ts')).EstimateStore(options, serving);
  store.follow();
  return { store, publish: (estimates) => void store.append(estimates), close: () => store.database.close() };
}
