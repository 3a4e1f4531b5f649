import { UsageError } from '@driftline/schema';

/** What a file leaves open, and an option settles. Where no option applies to the file, `rewrite` is the way out. */
export class NeedsOption extends UsageError {
  /** The message, for a file that takes no options. */
  readonly withoutOptions: string;

  constructor(problem: string, { option, rewrite }: { option: string; rewrite: string }) {
    super(`${problem}; ${option}`);
    this.withoutOptions = `${problem}; ${rewrite}`;
  }
}

export const AS_ISO_DATES = 'write them year first, as in 2024-03-01';
export const AS_UTF_8 = 'save it as CSV in UTF-8';
