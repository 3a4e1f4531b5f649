import { setTimeout as sleep } from 'node:timers/promises';

/** Resolves after `milliseconds`, or at the signal if that comes first. */
export function delay(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return sleep(milliseconds, undefined, { signal }).catch(() => undefined);
}
