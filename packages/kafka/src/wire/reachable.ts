import { setTimeout as sleep } from 'node:timers/promises';
import { UsageError } from '@driftline/schema';
import type { ConnectionOptions } from '../options.ts';
import { BrokerPool } from './broker-pool.ts';
import { LoginCutError, rootCause, type TroubleListener } from './failures.ts';
import { readMetadata } from './metadata.ts';

/** A listener that wants another protocol hangs up, as a failing broker does. These many tries tell them apart. */
const TRIES = 4;
const HUNG_UP = /Closed connection|closed the connection|ECONNRESET|EPIPE|disconnected before/;

/** Fails in one line unless a broker answers. A wrong address at the start is not worth waiting out. */
export async function checkReachable(
  options: ConnectionOptions,
  signal?: AbortSignal,
  onTrouble?: TroubleListener,
): Promise<void> {
  const pool = new BrokerPool(options);
  const close = (): void => pool.close();
  signal?.addEventListener('abort', close);
  const deadline = performance.now() + options.brokerTimeout;
  let told = false;
  try {
    for (let tries = 1; !signal?.aborted; await sleep(Math.min(100 * tries++, 1000))) {
      try {
        const { brokers } = await pool.askAny(readMetadata);
        pool.learn(brokers);
        // Later requests go to the addresses that the brokers advertise, which may be wrong too.
        const advertised = pool.addresses.filter((address) => brokers.includes(address));
        if (advertised.length > 0) await pool.askAny(readMetadata, advertised);
        if (told) onTrouble?.(undefined);
        return;
      } catch (error) {
        if (error instanceof UsageError) throw error;
        const { message } = rootCause(error);
        const hungUp = HUNG_UP.test(message);
        if (signal?.aborted || (hungUp && tries < TRIES)) continue;
        if (!(error instanceof LoginCutError) || performance.now() > deadline) {
          const hint = hungUp ? ' (does the listener need --tls or --sasl, or --tls-cert?)' : '';
          throw new Error(`cannot connect to Kafka at ${options.brokers.join()}: ${message}${hint}`, {
            cause: error,
          });
        }
        if (tries >= TRIES && !told) onTrouble?.(message);
        told = tries >= TRIES;
      }
    }
  } finally {
    signal?.removeEventListener('abort', close);
    close();
  }
}
