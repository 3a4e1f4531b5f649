import { setTimeout as sleep } from 'node:timers/promises';

interface KafkaError extends Error {
  /** The protocol's name for the error. */
  type?: string;
  errors?: KafkaError[];
}

/** The error inside kafkajs's wrappers. */
export function rootCause(error: unknown): KafkaError {
  const { cause, errors, name } = error as KafkaError;
  const inner = cause ?? errors?.[0];
  return inner && name.startsWith('KafkaJS') ? rootCause(inner) : (error as KafkaError);
}

/** Refusals that no second try can change. */
const PERMANENT =
  /AUTHORIZATION_FAILED|SASL_AUTHENTICATION|UNSUPPORTED_|_TOO_LARGE|INVALID_(RECORD|TOPIC|\w+_TIMEOUT|REQUIRED_ACKS)|INCONSISTENT_GROUP|POLICY_VIOLATION/;

/** Whether starting afresh may get past the error: a broker that is away, a leader that moved, a fenced producer. */
export function mayPass(error: unknown): boolean {
  const { name, type = '' } = rootCause(error);
  return name.startsWith('KafkaJS') && name !== 'KafkaJSSASLAuthenticationError' && !PERMANENT.test(type);
}

/** Repeats one request while the broker answers "not yet": a transaction is ending, or a coordinator is loading. */
export async function whenReady<Result>(request: () => Promise<Result>): Promise<Result> {
  const deadline = performance.now() + 15_000;
  for (let pause = 1; ; pause = Math.min(pause * 1.5, 250)) {
    try {
      return await request();
    } catch (error) {
      const busy = /CONCURRENT_TRANSACTIONS|LOAD_IN_PROGRESS|COORDINATOR_NOT_AVAILABLE/.test(
        rootCause(error).type ?? '',
      );
      if (!busy || performance.now() > deadline) throw error;
      await sleep(pause);
    }
  }
}

/** Told once when trouble starts, with its cause, and once when it is over, with undefined. */
export type TroubleListener = (cause: string | undefined) => void;

/** Paces the tries at work that keeps failing, and gives up after `timeout` ms without a success. */
export class Patience {
  private failingSince?: number;

  constructor(
    private readonly timeout: number,
    private readonly onTrouble?: TroubleListener,
    private readonly signal?: AbortSignal,
  ) {}

  succeeded(): void {
    if (this.failingSince !== undefined) this.onTrouble?.(undefined);
    this.failingSince = undefined;
  }

  /** Waits until the next try is due, or throws if there should be none. After an abort it returns at once. */
  async failed(error: unknown): Promise<void> {
    if (this.signal?.aborted) return;
    const cause = rootCause(error);
    if (!mayPass(cause))
      throw cause.name.startsWith('KafkaJS') ? new Error(`Kafka refused: ${cause.message}`) : cause;
    if (this.failingSince === undefined) this.onTrouble?.(cause.message);
    const elapsed = performance.now() - (this.failingSince ??= performance.now());
    if (elapsed > this.timeout)
      throw new Error(
        `gave up on Kafka after ${Math.round(elapsed / 1000)} s (--broker-timeout): ${cause.message}`,
      );
    const pause = Math.min(200 + elapsed / 2, 2000) * (0.5 + Math.random());
    await sleep(pause, undefined, { signal: this.signal }).catch(() => undefined);
  }
}
