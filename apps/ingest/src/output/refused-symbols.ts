import { printable, quote } from '@driftline/schema';

/** Symbols that a command cannot serve. They are left out and it exits 2, but the others are still printed. */
export class RefusedSymbols {
  readonly #lines: string[] = [];

  /** Whether to print a symbol, given its problem, if it has one. */
  accepts(symbol: string, problem?: string | null): boolean {
    if (problem) this.#lines.push(`driftline: ${quote(symbol)} is refused: ${printable(problem)}`);
    return !problem;
  }

  report(): void {
    if (this.#lines.length === 0) return;
    console.error(this.#lines.join('\n'));
    process.exitCode = 2;
  }
}
