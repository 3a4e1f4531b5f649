import { promisify } from 'node:util';
import { constants, gunzip, gzip } from 'node:zlib';
import kafkajs from 'kafkajs';
import type { Encoder } from './kafkajs-internals.ts';

/** Of Kafka's codecs, gzip is the one that every client reads and that Node writes. */
export const { GZIP, None: UNCOMPRESSED } = kafkajs.CompressionTypes;

/** Our records are mostly digits, among which short matches cost more than they save. The filtered strategy skips them. */
const SETTINGS = { level: 5, strategy: constants.Z_FILTERED };

kafkajs.CompressionCodecs[GZIP] = () => ({
  compress: ({ buffer }: Encoder) => promisify(gzip)(buffer, SETTINGS),
  decompress: promisify(gunzip),
});
