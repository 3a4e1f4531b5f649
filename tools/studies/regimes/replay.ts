import type { Estimate } from '@driftline/rates/record';
import { parseLines, runCommand } from '@driftline/testing/command';

/** The built command's `regimes` after every step, under its rolling defaults. */
export async function replayRegimes(args: string[], input?: string): Promise<Estimate[]> {
  const all = ['replay', ...args, '--every', 'step', '--only', 'regimes'];
  const { status, stdout, stderr } = await runCommand(all, { input });
  if (status !== 0) throw new Error(stderr);
  return parseLines<Estimate>(stdout);
}

export function isStressed(estimate: Estimate | undefined): boolean {
  return (estimate?.regimes?.state ?? 'calm') !== 'calm';
}
