import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** The protocol's numbers for the requests that tests meddle with. */
export const API = {
  produce: 0,
  fetch: 1,
  listOffsets: 2,
  metadata: 3,
  heartbeat: 12,
  saslHandshake: 17,
  endTxn: 26,
  saslAuthenticate: 36,
};

/** Sees a message, with its length and header, and may change it in place. `cut` breaks the connection instead. */
export type Meddler = (message: Buffer, api: number) => 'cut' | undefined | Promise<undefined>;

async function* messagesOf(socket: Socket): AsyncGenerator<Buffer> {
  let held = Buffer.alloc(0);
  for await (const chunk of socket as AsyncIterable<Buffer>) {
    held = Buffer.concat([held, chunk]);
    while (held.length >= 4 && held.length >= 4 + held.readInt32BE()) {
      const message = held.subarray(0, 4 + held.readInt32BE());
      held = held.subarray(message.length);
      yield message;
    }
  }
}

/** A broker's address as replies spell it. */
function spell(port: number): Buffer {
  const bytes = Buffer.from('127.0.0.1????');
  bytes.writeInt32BE(port, bytes.length - 4);
  return bytes;
}

/** Stands before one local listener without TLS, and gives clients its own address in place of the broker's. */
export class BrokerProxy {
  onRequest?: Meddler;
  onReply?: Meddler;
  private readonly sockets = new Set<Socket>();
  /** The clients that are owed no reply. */
  private readonly idle = new Set<Socket>();
  private readonly server = createServer((client) => void this.serve(client));

  private constructor(private readonly brokerPort: number) {}

  static async start(broker: string): Promise<BrokerProxy> {
    const proxy = new BrokerProxy(Number(broker.split(':')[1]));
    await once(proxy.server.listen(0, '127.0.0.1'), 'listening');
    return proxy;
  }

  /** A value for `--brokers`. */
  get brokers(): string {
    return `127.0.0.1:${this.port}`;
  }

  private get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  /** As a broker does after `connections.max.idle.ms`. Gives how many connections it closed. */
  closeIdle(): number {
    return [...this.idle].map((socket) => socket.end()).length;
  }

  stop(): void {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private async serve(client: Socket): Promise<void> {
    const broker = connect(this.brokerPort, '127.0.0.1');
    const [theirs, ours] = [spell(this.brokerPort), spell(this.port)];
    const apis: number[] = [];
    const relay = async (
      from: Socket,
      to: Socket,
      meddle: (message: Buffer) => ReturnType<Meddler>,
    ): Promise<void> => {
      this.sockets.add(from.setNoDelay());
      for await (const message of messagesOf(from)) {
        if ((await meddle(message)) === 'cut') return;
        to.write(message);
      }
    };
    await Promise.race([
      relay(client, broker, (request) => {
        apis.push(request.readInt16BE(4));
        this.idle.delete(client);
        return this.onRequest?.(request, request.readInt16BE(4));
      }),
      relay(broker, client, (reply) => {
        if (reply.includes(theirs)) ours.copy(reply, reply.indexOf(theirs));
        const api = apis.shift() as number;
        if (apis.length === 0) this.idle.add(client);
        return this.onReply?.(reply, api);
      }),
    ]).catch(() => undefined); // either end may hang up
    this.idle.delete(client);
    for (const socket of [client, broker]) this.sockets.delete(socket.on('error', () => undefined).end());
  }
}
