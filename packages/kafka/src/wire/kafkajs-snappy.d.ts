declare module 'kafkajs-snappy' {
  export default function codec(): { decompress(packed: Buffer): Promise<Buffer> };
}
