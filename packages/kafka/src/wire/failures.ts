import { setTimeout as sleep } from 'node:timers/promises';

/** The log no longer holds, or never held, the offset that was asked for. */
export class OutOfRangeError extends Error {
  constructor(
    topic: string,
    readonly partition: number,
    offset: number,
  ) {
    super(`${topic}/${partition} has no offset ${offset}`);
  }
}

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
function mayPass(error: unknown): boolean {
  if (error instanceof OutOfRangeError) return true; // the next start compares its position with the log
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

/** The cause in words. kafkajs knows no error newer than 2020, and words others for Java's users. */
function describe(error: unknown): string {
  const { type, message } = rootCause(error);
  const fenced = type === 'INVALID_PRODUCER_EPOCH' || message === 'Unknown error code 90';
  return fenced ? 'another process took the partition, or the transaction timed out' : message;
}

/** Told once when trouble starts, with its cause, and once when it is over, with undefined. */
export type TroubleListener = (cause: string | undefined) => void;

/** Paces the tries at work that keeps failing, and gives up after `timeout` ms without a success. */
export class Backoff {
  private failingSince?: number;
  private told = false;

  constructor(
    private readonly timeout: number,
    private readonly onTrouble?: TroubleListener,
    private readonly signal?: AbortSignal,
  ) {}

  succeeded(): void {
    if (this.told) this.onTrouble?.(undefined);
    [this.failingSince, this.told] = [undefined, false];
  }

  /** Waits until the next try is due, or throws if there should be none. After an abort it returns at once. */
  async failed(error: unknown): Promise<void> {
    if (this.signal?.aborted) return;
    const cause = rootCause(error);
    if (!mayPass(cause))
      throw cause.name.startsWith('KafkaJS') ? new Error(`Kafka refused: ${cause.message}`) : cause;

    const elapsed = performance.now() - (this.failingSince ??= performance.now());
    // Coordinators take a moment to settle on every new broker, which is no news.
    if (!this.told && (elapsed > 3000 || !/coordinator/i.test(cause.message))) {
      this.told = true;
      this.onTrouble?.(describe(cause));
    }
    if (elapsed > this.timeout)
      throw new Error(
        `gave up on Kafka after ${Math.round(elapsed / 1000)} s (--broker-timeout): ${describe(cause)}`,
      );
    const pause = Math.min(200 + elapsed / 2, 2000) * (0.5 + Math.random());
    await sleep(pause, undefined, { signal: this.signal }).catch(() => undefined);
  }
}
