import { delay } from './delay.ts';

/** A failure that starting afresh may get past. */
export class TransientError extends Error {}

/** A broker answered, and the connection then broke before it had judged our credentials. */
export class LoginCutError extends TransientError {
  constructor(address: string) {
    super(`the connection to ${address} broke during the login`);
  }
}

/** The log no longer holds, or never held, the offset that was asked for. */
export class OutOfRangeError extends TransientError {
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
  /** Whether the protocol lets the same request be sent again. */
  retriable?: boolean;
  errors?: KafkaError[];
}

/** The error inside kafkajs's wrappers. */
export function rootCause(error: unknown): KafkaError {
  const { cause, errors, name } = error as KafkaError;
  const inner = cause ?? errors?.[0];
  return inner && name.startsWith('KafkaJS') ? rootCause(inner) : (error as KafkaError);
}

/** Whether a request got no reply, so that the broker may or may not have acted on it. */
export function isUnanswered(error: unknown): boolean {
  const { name, type } = rootCause(error);
  // That is the answer to a login that is renewed within a second of the last. A new socket can have one.
  if (type === 'ILLEGAL_SASL_STATE') return true;
  return error instanceof LoginCutError || /^KafkaJS(Connection|RequestTimeout)/.test(name);
}

/** Whether the same request may succeed later, or at another broker. */
export function isRetriable(error: unknown): boolean {
  const { type, retriable } = rootCause(error);
  return isUnanswered(error) || (type !== undefined && retriable === true);
}

/** Refusals that no second try can change. */
const PERMANENT =
  /AUTHORIZATION_FAILED|SASL_AUTHENTICATION|UNSUPPORTED_|_TOO_LARGE|INVALID_(RECORD|TOPIC|\w+_TIMEOUT|REQUIRED_ACKS)|INCONSISTENT_GROUP|POLICY_VIOLATION/;

/** Whether starting afresh may get past the error: a broker that is away, a leader that moved, a fenced producer. */
function isTransient(error: unknown): boolean {
  if (error instanceof TransientError) return true;
  const { name, type = '' } = rootCause(error);
  return name.startsWith('KafkaJS') && name !== 'KafkaJSSASLAuthenticationError' && !PERMANENT.test(type);
}

/** The cause in words. kafkajs knows no error newer than 2020, and words others for Java's users. */
function describe(error: unknown): string {
  const { type, message } = rootCause(error);
  const fenced = type === 'INVALID_PRODUCER_EPOCH' || message === 'Unknown error code 90';
  return fenced ? 'another process took the partition, or the transaction timed out' : message;
}

export function gaveUp(elapsed: number, cause: string): Error {
  return new Error(`gave up on Kafka after ${Math.round(elapsed / 1000)} s (--broker-timeout): ${cause}`);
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
    if (!isTransient(cause))
      throw cause.name.startsWith('KafkaJS') ? new Error(`Kafka refused: ${cause.message}`) : cause;

    const elapsed = performance.now() - (this.failingSince ??= performance.now());
    if (!this.told) this.onTrouble?.(describe(cause));
    this.told = true;
    if (elapsed > this.timeout) throw gaveUp(elapsed, describe(cause));
    const pause = Math.min(200 + elapsed / 2, 2000) * (0.5 + Math.random());
    await delay(pause, this.signal);
  }
}
