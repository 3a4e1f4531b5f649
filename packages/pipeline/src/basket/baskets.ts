import type { Tick } from '@driftline/schema';
import type { Observation } from '../observe/observation.ts';
import { Observer } from '../observe/observer.ts';
import type { PipelineConfig } from '../options.ts';
import { openSeries, type Series } from '../series.ts';
import { deletionsOf, fromJson, readTrack, type StatePart, toJson, writeChanges } from '../state/format.ts';
import type { EstimateBatch } from '../state/pipeline-state.ts';
import type { Track } from '../state/track.ts';
import { Aligner, type AlignerState, type Target } from './aligner.ts';
import { type Definition, refusal } from './definition.ts';
import { alignerOptions, basketReject, forwardedTick, joiningOf } from './membership.ts';
import { type Cause, type Message, messagesOf } from './messages.ts';
import { pastOf } from './past.ts';

interface Held {
  aligner: Aligner;
  /** From its first observation on. */
  track?: Track;
  /** The estimates published under earlier definitions. */
  published: number;
}

/** The baskets of one `PipelineState`, and its members' side of all baskets. */
export class Baskets {
  readonly #config: PipelineConfig;
  readonly #forwards: boolean;
  readonly #held = new Map<string, Held>();
  readonly #dirty = new Set<string>();
  #deletions: StatePart[] = [];
  /** Where the message in hand puts its results. */
  #batch: EstimateBatch = { estimates: [], rejects: [] };

  /** If it `forwards`, members' messages leave as ticks, since their baskets may be held elsewhere. */
  constructor(config: PipelineConfig, forwards: boolean) {
    this.#config = config;
    this.#forwards = forwards;
  }

  /** Those that have a series, in order of name. */
  symbols(): string[] {
    return [...this.#held.keys()].filter((name) => this.seriesOf(name)).sort();
  }

  has(name: string): boolean {
    return this.#config.baskets.has(name) || this.#held.has(name);
  }

  /** A basket's series, which is then counted as changed. */
  seriesOf(name: string): Series | undefined {
    const series = this.#held.get(name)?.track?.series;
    if (series) this.#dirty.add(name);
    return series;
  }

  /** Gives a member's rows to the baskets that it has not joined yet, and says whether its memberships changed. */
  introduce({ symbol, series }: Track, batch: EstimateBatch): boolean {
    const names = this.#config.basketsOf(symbol);
    if (!series || (names.length === 0 && !series.state.baskets)) return false;
    const keyOf = (name: string): string => `${name} ${this.#config.forSymbol(name).hash}`;
    const { baskets: joined = [] } = series.state;
    const { rows } = series.history;
    const added = names.filter((name) => !joined.includes(keyOf(name)));
    const held = added.length
      ? messagesOf(series, [...rows.slice(rows.start, rows.end)[0]], { symbol, quiet: true })
      : [];
    for (const name of added) {
      const joining = joiningOf(this.#config, name, {
        symbol,
        clock: series.state.clock,
        covariateNames: series.state.covariates,
      });
      for (const message of [joining, ...held]) this.#send(name, message, batch);
    }
    series.state.baskets = names.length ? names.map(keyOf) : undefined;
    series.history.touched = names.length ? [] : undefined;
    return added.length > 0 || joined.length !== names.length;
  }

  /** Tells a member's baskets how its rows have changed. */
  tell(series: Series, cause: Cause, batch: EstimateBatch): void {
    const messages = messagesOf(series, series.history.touched?.splice(0) ?? [], cause);
    for (const name of this.#config.basketsOf(cause.symbol))
      for (const message of messages) this.#send(name, message, batch);
  }

  receive(name: string, message: Message, batch: EstimateBatch): void {
    this.#open(name, batch).aligner.receive(message);
  }

  /** For each basket, the tick that says that all its members' messages so far have come. */
  marks(): Tick[] {
    return [...this.#held].map(([name, { aligner }]) =>
      forwardedTick(name, { kind: 'mark', slot: aligner.mark }),
    );
  }

  /** Whether one of the `marks` would let its basket go on. */
  isFreedBy({ symbol, forBasket }: Tick): boolean {
    return this.#held.get(symbol)?.aligner.isFreedBy((forBasket as { slot: number }).slot) ?? false;
  }

  /** Takes the steps that still wait, and adds each basket's `final` estimate. */
  end(batch: EstimateBatch): void {
    for (const name of this.#config.baskets.keys()) {
      this.#open(name, batch).aligner.end();
      for (const estimate of this.seriesOf(name)?.finish() ?? []) batch.estimates.push(estimate);
    }
  }

  changes(): StatePart[] {
    const changes = this.#deletions;
    for (const name of this.#dirty) {
      const held = this.#held.get(name) as Held;
      if (held.track) writeChanges(held.track, changes);
      const stored = { aligner: held.aligner, published: held.published };
      changes.push({ symbol: name, part: 'basket', value: toJson(stored) });
    }
    this.#dirty.clear();
    this.#deletions = [];
    return changes;
  }

  /** Takes over a symbol's stored parts if they are a basket's, and says whether they were. */
  load(name: string, parts: Map<string, Uint8Array>): boolean {
    const stored = parts.get('basket');
    if (!stored && this.#config.baskets.has(name)) throw refusal(name, 'a series already has that name');
    if (!stored) return false;
    const { aligner, published } = fromJson(stored) as { aligner: AlignerState; published: number };
    const config = parts.has('head') && this.#config.forBasket(name, aligner.definition as Definition);
    const track = config ? readTrack(name, config, parts) : undefined;
    this.#held.set(name, { aligner: this.#newAligner(name, aligner), track, published });
    return true;
  }

  #send(name: string, message: Message, batch: EstimateBatch): void {
    if (this.#forwards) (batch.forwarded ??= []).push(forwardedTick(name, message));
    else this.receive(name, message, batch);
  }

  #open(name: string, batch: EstimateBatch): Held {
    this.#batch = batch;
    this.#dirty.add(name);
    if (!this.#held.has(name)) this.#held.set(name, { aligner: this.#newAligner(name), published: 0 });
    return this.#held.get(name) as Held;
  }

  #newAligner(name: string, stored?: AlignerState): Aligner {
    const config = this.#config;
    const held = (): Held => this.#held.get(name) as Held;
    let definition = stored?.definition;
    const seriesFor = (first: Observation): Series => {
      if (!held().track) {
        const own = config.forBasket(name, definition as Definition);
        const series = openSeries(first, own);
        series.state.sequence = held().published;
        held().track = {
          symbol: name,
          config: own,
          observer: new Observer(own.settings),
          series,
          dirty: true,
        };
      }
      return held().track?.series as Series;
    };
    const target: Target = {
      open: (next) => {
        const { track } = held();
        definition = next;
        if (track) this.#deletions = this.#deletions.concat(deletionsOf(track));
        Object.assign(held(), {
          track: undefined,
          published: track?.series?.state.sequence ?? held().published,
        });
      },
      push: (observation) => seriesFor(observation).push(observation, this.#batch),
      past: (slot, reach) => {
        const series = held().track?.series;
        return series ? pastOf(series, slot, reach) : [];
      },
      replace: (replacement) => {
        const { observations } = replacement;
        const series = observations.length ? seriesFor(observations[0]) : held().track?.series;
        series?.replace(replacement, this.#batch);
      },
      refuse: (problem) => {
        if (!config.live) throw refusal(name, problem);
        target.report(problem);
      },
      report: (problem) => this.#batch.rejects.push(basketReject(name, problem)),
    };
    return new Aligner(name, alignerOptions(config, name, this.#forwards), target, stored);
  }
}
