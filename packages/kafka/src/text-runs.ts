/** Texts in consecutive runs, each closed once it has `length` characters or `count` texts. */
export function* runsOf(
  texts: string[],
  { length, count = Infinity }: { length: number; count?: number },
): Generator<string[]> {
  for (let next = 0; next < texts.length;) {
    const first = next;
    for (let filled = 0; next < texts.length && next - first < count && filled < length; next++)
      filled += texts[next].length;
    yield texts.slice(first, next);
  }
}
