import { request } from '@driftline/client/request';
import type { RunStatus } from '@driftline/client/browser';
import { mergeAlerts } from '@driftline/rates/record';
import { beforeFirst, unknownSymbol } from './absence.ts';
import { type Address, symbolsOf } from './address.ts';
import type { Overview } from './overview.ts';
import type { Scene, Series, SeriesAnswer, Track } from './page-data.ts';
import { MAX_POINTS } from './point.ts';

/** Beyond this many points, a history that has grown is fetched evenly thinned again. */
const MOST_POINTS = 1.25 * MAX_POINTS;
const TIMEOUT = 10_000;

interface Held {
  /** The run and the range: points of another are of no use. */
  scope: string;
  /** The symbol's row and the date: while these stay, so does the answer. */
  state: string;
  answer: SeriesAnswer;
}

/** `earlier` carried on by `later`, which starts at its last point; undefined if the past was rewritten or is too long. */
function joined(earlier: Track, later: Track): Track | undefined {
  const alerts = mergeAlerts(earlier.alerts, later.alerts);
  const restatements = (track: Pick<Track, 'alerts'>): number =>
    track.alerts.filter(({ kind }) => kind === 'restated').length;
  const points = [...earlier.points.slice(0, -1), ...later.points];
  const [last, first] = [earlier.points.at(-1), later.points.at(0)];
  const goesOn =
    JSON.stringify(last) === JSON.stringify(first) && restatements({ alerts }) === restatements(earlier);
  return goesOn && points.length <= MOST_POINTS
    ? { lacksAlerts: earlier.lacksAlerts, points, alerts, total: earlier.total + later.total - 1 }
    : undefined;
}

/** A server's scenes. Each takes the list of symbols afresh, and of a symbol only what has changed since the last. */
export class LiveScenes {
  private held = new Map<string, Held>();

  constructor(
    private readonly url: URL,
    private readonly token: () => string | undefined,
  ) {}

  async at(address: Address): Promise<Scene> {
    // What was held does not outlive a failure.
    const earlier = this.held;
    this.held = new Map();
    const [run, rows] = await Promise.all([
      this.get<RunStatus>('v1/run'),
      this.get<Overview[]>('v1/symbols'),
    ]);
    const held = new Map<string, Held>();
    const series = await Promise.all(
      symbolsOf(address).map(async (symbol): Promise<[string, Series | string]> => {
        const row = rows.find((each) => each.symbol === symbol);
        if (!row) return [symbol, unknownSymbol(symbol)];
        const scope = JSON.stringify([run.id, address.from, address.to]);
        const state = JSON.stringify([{ ...row, age: 0 }, address.date]);
        const before = earlier.get(symbol)?.scope === scope ? earlier.get(symbol) : undefined;
        const answer =
          before?.state === state ? before.answer : await this.fetch(symbol, address, before?.answer);
        held.set(symbol, { scope, state, answer });
        return [symbol, answer.estimate ? (answer as Series) : beforeFirst(symbol, answer.span.from)];
      }),
    );
    this.held = held;
    return { run, rows, series: new Map(series) };
  }

  private async fetch(symbol: string, address: Address, earlier?: Track): Promise<SeriesAnswer> {
    const { date, from, to } = address;
    const query = new URLSearchParams({ symbol });
    for (const [name, time] of Object.entries({ date, from: earlier?.points.at(-1)?.time ?? from, to }))
      if (time !== undefined) query.set(name, String(time));
    const answer = await this.get<SeriesAnswer>(`dashboard/series?${query}`);
    if (!earlier?.points.length) return answer;
    const track = joined(earlier, answer);
    return track ? { ...answer, ...track } : this.fetch(symbol, address);
  }

  private async get<Body>(path: string): Promise<Body> {
    const response = await request(new URL(path, this.url), {
      token: this.token(),
      signal: AbortSignal.timeout(TIMEOUT),
    });
    return (await response.json()) as Body;
  }
}
