import { type Estimate, estimateSchema } from '@driftline/rates/record';
import { printable } from '@driftline/schema';

/** Validates an estimate's JSON, or throws an error that names the bad field. A later release's fields pass. */
export function parseEstimate(json: string): Estimate {
  return checkEstimate(JSON.parse(json));
}

export function checkEstimate(value: unknown): Estimate {
  const issue = estimateSchema
    .safeParse(value)
    .error?.issues.find(({ code }) => code !== 'unrecognized_keys');
  if (issue) throw new TypeError(printable(`${issue.path.join('.') || 'estimate'}: ${issue.message}`));
  return value as Estimate;
}
