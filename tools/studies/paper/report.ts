/** Prints a titled table in Markdown, so that it reads in a terminal and pastes into the docs. */
export function printTable(title: string, [header, ...rows]: string[][]): void {
  const widths = header.map((_, column) => Math.max(...[header, ...rows].map((row) => row[column].length)));
  const line = (cells: string[]): string =>
    `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`;
  const rule = widths.map((width) => '-'.repeat(width));
  console.log([title, '', ...[header, rule, ...rows].map(line), ''].join('\n'));
}
