// The header's word on the source, and the warning across the page when its figures are not what they seem.
import type { RunRecord, RunStatus } from '@driftline/client/browser';
import { capitalised, formatCount, formatMoment } from '@driftline/present';
import { printable } from '@driftline/schema';
import { byId, fill } from './dom.ts';

function show(words: string, tone: 'good' | 'plain' | 'bad', warning = ''): void {
  fill(byId('status'), words);
  byId('status').className = tone;
  fill(byId('warning'), printable(warning));
}

export function showConnection({ state, reason }: Partial<RunStatus>): void {
  byId('sign-in').hidden = true;
  if (state === 'live') show('Live', 'good');
  else if (state === 'finished') show('Finished, not live', 'plain');
  else if (state === 'stalled')
    show('Stalled', 'bad', `No new data is coming: ${reason}. These figures are not current.`);
  else
    show(
      'Reading history',
      'plain',
      'The source is still being read, so these figures may not be its latest.',
    );
}

export const showPause = (): void => show('Paused', 'plain');

/** `heard` is when the figures that stay on the page were fetched. */
export function showFailure(
  { status, message }: Error & { status?: number },
  { hasToken, heard }: { hasToken: boolean; heard?: number },
): void {
  byId('sign-in').hidden = status !== 401;
  if (status === 401)
    show(hasToken ? 'Wrong token' : 'Needs a token', 'bad', hasToken ? 'The server refused that token.' : '');
  else if (status)
    show(
      status === 503 ? 'Reading history' : 'Refused',
      'bad',
      capitalised(message.replace(/^HTTP \d+: /, '')),
    );
  else {
    const since = heard
      ? ` These figures are as it gave them at ${formatMoment(heard, ' UTC')}, and may be outdated.`
      : '';
    show('Reconnecting', 'bad', `The server cannot be reached.${since}`);
  }
}

/** Says so if a report could not hold every symbol. */
export function warnOfOmitted(held: number, omitted: number): void {
  if (omitted > 0)
    fill(
      byId('warning'),
      `This report holds the first ${held} symbols and leaves out ${formatCount(omitted)}. Choose others with --symbol.`,
    );
}

/** `rates.csv`, or `Topic estimates`. */
export const sourcesInWords = ({ sources }: RunRecord): string =>
  printable(
    sources.map(({ kind, name }) => (kind === 'file' ? name : `${capitalised(kind)}: ${name}`)).join(', '),
  );
