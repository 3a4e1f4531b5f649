/** Where an estimate lies in its source. */
export interface Position {
  partition: number;
  offset: number;
}

/**
 * How far a reader has come; the id of each server-sent event. It counts Kafka's offsets and nothing of this
 * process, so it holds after a restart and on any other server of the same topic.
 */
export interface Cursor {
  source: string;
  /** By partition, the first offset not yet sent. */
  reached: number[];
}

export function formatCursor({ source, reached }: Cursor): string {
  return [source, ...reached].join('.');
}

export function parseCursor(text: string): Cursor | undefined {
  if (!/^[\da-f]{8}(\.\d{1,16})*$/.test(text)) return undefined;
  const [source, ...reached] = text.split('.');
  return { source, reached: reached.map(Number) };
}

/** Whether `reached` is beyond `other` in any partition. */
export function isAhead(reached: number[], other: number[]): boolean {
  return reached.some((offset, partition) => offset > (other[partition] ?? 0));
}

/** The further of the two in each partition. */
export function furthest(first: number[], second: number[]): number[] {
  const length = Math.max(first.length, second.length);
  return Array.from({ length }, (_, partition) => Math.max(first[partition] ?? 0, second[partition] ?? 0));
}
