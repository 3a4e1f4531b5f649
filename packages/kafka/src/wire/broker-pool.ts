import { connect as connectPlain, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import type { ISocketFactoryArgs } from 'kafkajs';
import type { ConnectionOptions } from '../options.ts';
import { isUnanswered, LoginCutError, TransientError } from './failures.ts';
import { type Broker, createBroker } from './kafkajs-internals.ts';
import { securityOf } from './security.ts';

/** In ms, to connect and log in, and for a reply. Both are the Java client's defaults. */
const [SETUP_TIMEOUT, REQUEST_TIMEOUT] = [10_000, 30_000];
/** A request that any broker can answer goes to the next one too after this many ms. */
const HEDGE = 1000;
/** A login is renewed this many ms before it expires. kafkajs's 10 s would renew a short one at every request. */
const RENEWAL = 1000;

/** By `--brokers`, the addresses to try first. A process's pools share it, so that it waits for a hung broker once. */
const preferences = new WeakMap<string[], string[]>();

interface Link {
  broker: Promise<Broker>;
  /** How many requests are in flight. */
  requests: number;
  drop(cause: string): void;
}

function openSocket({ host, port, ssl, onConnect }: ISocketFactoryArgs): Socket {
  const socket = ssl
    ? connectTls({ host, port, servername: isIP(host) ? undefined : host, ...ssl }, onConnect)
    : connectPlain({ host, port }, onConnect);
  return socket.setNoDelay().setKeepAlive(true, 60_000);
}

/** Logged-in sockets to brokers, by `host:port`. They open on first use, and again after a failure. */
export class BrokerPool {
  private readonly links = new Map<string, Link>();
  private closed = false;

  constructor(private readonly options: ConnectionOptions) {}

  /** Every broker that is known, in the order in which `askAny` tries them. */
  get addresses(): string[] {
    const { brokers } = this.options;
    return [...new Set([...(preferences.get(brokers) ?? []), ...brokers])];
  }

  /** Adds the cluster's own list of brokers to those that `askAny` knows. */
  learn(listed: string[]): void {
    preferences.set(this.options.brokers, [this.addresses[0], ...listed]);
  }

  /** Has `askAny` start with another broker, since the last one's view of the cluster may be stale. */
  rotate(): void {
    const [first, ...others] = this.addresses;
    preferences.set(this.options.brokers, [...others, first]);
  }

  /** One try at one broker. */
  async ask<Reply>(address: string, send: (broker: Broker) => Promise<Reply>): Promise<Reply> {
    if (this.closed) throw new TransientError('the connection is closed');
    const link = this.links.get(address) ?? this.open(address);
    link.requests++;
    try {
      return await send(await link.broker);
    } catch (error) {
      if (isUnanswered(error)) link.drop((error as Error).message);
      throw error;
    } finally {
      link.requests--;
    }
  }

  /** The first answer from any broker, be it a refusal. More than one may get the request. */
  askAny<Reply>(send: (broker: Broker) => Promise<Reply>, addresses = this.addresses): Promise<Reply> {
    const untried = [...addresses];
    const failures: Error[] = [];
    let timer: NodeJS.Timeout | undefined;
    let isAnswered = false;
    return new Promise<Reply>((resolve, reject) => {
      const tryNext = (): void => {
        clearTimeout(timer);
        const address = untried.shift();
        if (isAnswered || address === undefined) return;
        timer = setTimeout(tryNext, HEDGE);
        const answered = (): void => {
          if (!isAnswered) preferences.set(this.options.brokers, [address, ...this.addresses]);
          isAnswered = true;
        };
        this.ask(address, send).then(
          (reply) => (answered(), resolve(reply)),
          (error: Error) => {
            if (!isUnanswered(error)) return (answered(), reject(error));
            if (failures.push(error) < addresses.length) return tryNext();
            reject(failures.find((failure) => failure instanceof LoginCutError) ?? failures[0]);
          },
        );
      };
      tryNext();
    }).finally(() => clearTimeout(timer));
  }

  /** Fails a broker's requests in flight, at once. kafkajs's own disconnect waits for their replies. */
  drop(address: string, cause: string): void {
    this.links.get(address)?.drop(cause);
  }

  close(): void {
    this.closed = true;
    for (const link of this.links.values()) link.drop('the connection is closed');
  }

  private open(address: string): Link {
    const sockets = new Set<Socket>();
    const isCurrent = (): boolean => this.links.get(address) === link;
    const drop = (cause: string): void => {
      if (isCurrent()) this.links.delete(address);
      for (const socket of sockets) socket.destroy(new Error(cause));
    };
    const broker = createBroker(address, {
      ...securityOf(this.options),
      connectionTimeout: SETUP_TIMEOUT,
      requestTimeout: REQUEST_TIMEOUT,
      reauthenticationThreshold: RENEWAL,
      socketFactory: (target) => {
        if (!isCurrent()) throw new Error('the connection is closed');
        const socket = openSocket(target).once('close', () => {
          sockets.delete(socket);
          // Brokers close idle sockets. That must not fail a request on the other one, and kafkajs opens it again.
          if (link.requests === 0) drop(`${address} closed the connection`);
        });
        sockets.add(socket);
        return socket;
      },
    });
    const logIn = async (): Promise<Broker> => {
      const timer = setTimeout(drop, SETUP_TIMEOUT, `${address} does not answer`);
      try {
        await broker.connect();
        return broker;
      } catch (error) {
        drop((error as Error).message);
        // A broker tells its versions before the login.
        throw broker.versions && isUnanswered(error) ? new LoginCutError(address) : error;
      } finally {
        clearTimeout(timer);
      }
    };
    const link: Link = { broker: logIn(), requests: 0, drop };
    this.links.set(address, link);
    return link;
  }
}
