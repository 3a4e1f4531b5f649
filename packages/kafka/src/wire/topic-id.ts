// A topic that is deleted and made again has its old name and a new id (KIP-516). Version 10 of the Metadata request
// gives it. That is a flexible version (KIP-482), whose headers end with tagged fields that kafkajs knows nothing of.
import { type Broker, createErrorFromCode, Decoder, Encoder } from './kafkajs-internals.ts';

const METADATA = { apiKey: 3, apiVersion: 10, apiName: 'Metadata' };
const UUID_BYTES = 16;
const NO_TAGS = 0;

function encode(topic: string): Encoder {
  const oneTopic = 2; // a compact array's length is written plus one
  return new Encoder()
    .writeUVarInt(NO_TAGS)
    .writeUVarInt(oneTopic)
    .writeBuffer(Buffer.alloc(UUID_BYTES))
    .writeUVarIntString(topic)
    .writeUVarInt(NO_TAGS)
    .writeBoolean(false) // create it
    .writeBoolean(false) // list the operations allowed on the cluster
    .writeBoolean(false) // and on the topic
    .writeUVarInt(NO_TAGS);
}

function decode(payload: Buffer): { errorCode: number; id: Buffer } {
  const decoder = new Decoder(payload);
  const skipTags = (): void => {
    for (let count = decoder.readUVarInt(); count > 0; count--) {
      decoder.readUVarInt();
      decoder.readBytes(decoder.readUVarInt());
    }
  };
  skipTags();
  decoder.readInt32(); // throttle time
  decoder.readUVarIntArray(() => {
    // A broker's id, host, port and rack.
    void [decoder.readInt32(), decoder.readUVarIntString(), decoder.readInt32(), decoder.readUVarIntString()];
    skipTags();
  });
  // The cluster's id, its controller, and the number of topics.
  void [decoder.readUVarIntString(), decoder.readInt32(), decoder.readUVarInt()];
  const [errorCode] = [decoder.readInt16(), decoder.readUVarIntString()];
  return { errorCode, id: decoder.readBytes(UUID_BYTES) as Buffer };
}

/** A topic's id, or undefined from a broker that keeps none, as before Kafka 2.8. */
export async function readTopicId(broker: Broker, topic: string): Promise<string | undefined> {
  if ((broker.versions?.[METADATA.apiKey]?.maxVersion ?? 0) < METADATA.apiVersion) return undefined;
  const { errorCode, id } = await broker.connectionPool.send({
    request: { ...METADATA, encode: () => encode(topic) },
    response: { decode, parse: (decoded) => decoded },
  });
  if (errorCode) throw createErrorFromCode(errorCode);
  return id.some(Boolean) ? id.toString('base64url') : undefined;
}
