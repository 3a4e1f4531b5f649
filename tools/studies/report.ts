// What the studies, the benchmark and the fault run share as commands: choosing by name, and printing.

/** A header row, then the other rows. */
export type Table = (string | number)[][];

/** Prints rows as a Markdown table, each as soon as it is known. The first is the header. */
export async function printTable(rows: Table | AsyncIterable<Table[number]>): Promise<void> {
  let isHeader = true;
  for await (const cells of rows) {
    console.log(`| ${cells.join(' | ')} |`);
    if (isHeader) console.log(`|${' --- |'.repeat(cells.length)}`);
    isHeader = false;
  }
  console.log();
}

export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

/** The available names that are asked for, or all if none is. Either part of `group/name` selects it. */
export function choose(available: string[], asked = process.argv.slice(2)): string[] {
  if (asked.length === 0) return available;
  return asked.flatMap((word) => {
    const found = available.filter((name) => name === word || name.split('/').includes(word));
    if (found.length > 0) return found;
    console.error(`There is no "${word}". Choose from ${available.join(', ')}.`);
    process.exit(2);
  });
}
