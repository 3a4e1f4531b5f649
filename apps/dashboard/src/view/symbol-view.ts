import { formatMoment, formatSample, formatSpan, measuresOf } from '@driftline/present';
import { type Estimate, type Part, partsOf } from '@driftline/rates/record';
import { quote } from '@driftline/schema';
import type { Panel } from '../charts/panel.ts';
import { timePanels } from '../charts/time-panels.ts';
import type { Address } from '../data/address.ts';
import type { Scene, Series } from '../data/page-data.ts';
import { alertsOf } from './alerts.ts';
import { Comparison } from './comparison.ts';
import { element, fill } from './dom.ts';
import { tile } from './figures.ts';
import { symbolHeading } from './heading.ts';
import { lateness } from './morning-table.ts';
import { isAbout, noteLines, whyAbsent } from './notes.ts';
import { estimateRecord, runRecord } from './record.ts';
import { type Contents, showTopics, Topic } from './topic.ts';
import { trueValue, withTruth } from './truth.ts';

const NO_HISTORY = 'Charts through time need more than one estimate: replay with --every 1mo, for example';

function describeWindow({ window, unit, weighting }: Estimate): string[] {
  const { observations, stepsPerYear, halfLife } = window;
  const [from, to] = [window.from, window.to].map((time) => formatMoment(time, ' UTC'));
  return [
    halfLife === undefined
      ? `Window ${from} to ${to}`
      : `Weighted towards ${to} with a half-life of ${formatSpan(halfLife)}: older data, back to ${from}, count less`,
    formatSample(observations, stepsPerYear),
    ...(unit ? [] : ['in the input’s own units (--unit shows basis points)']),
    ...(unit && weighting === 'book' ? ['with DV01s as its weights, bp×weight is the book’s currency'] : []),
  ];
}

/** What must be read before the figures: that they are of the past, or that they or those compared are late. */
function cautions({ estimate, next, caveat }: Series, { rows, series }: Scene): string[] {
  if (next !== undefined)
    return [
      `As it stood on ${formatMoment(estimate.time, ' UTC')}. These are not the latest figures.`,
      caveat ?? '',
    ];
  return rows
    .filter((row) => series.has(row.symbol) && lateness(row))
    .map(
      (row) =>
        `The last estimate of ${quote(row.symbol)} is for ${formatMoment(row.time, ' UTC')}: ${lateness(row)}.`,
    );
}

/** Everything about one symbol, topic by topic. */
export class SymbolView {
  private readonly topics = new Map<string, Topic>();
  private readonly comparison = new Comparison();
  private readonly alerts = element('div', { className: 'card half' });
  private readonly heading = element('div', { className: 'heading' });
  private readonly caution = element('p', { className: 'caution' });
  private readonly body = element('div', { className: 'topics' });
  private readonly record = new Topic();
  private readonly repeatsRun: boolean;
  private drawn: unknown[] = [];
  readonly element = element('article', {}, this.heading, this.caution, this.body, this.record.element);

  /** A printed report gives the record of its run once, and not with each symbol. */
  constructor({ repeatsRun = true } = {}) {
    this.repeatsRun = repeatsRun;
  }

  show(address: Address, scene: Scene): void {
    const { symbol = '', from, to } = address;
    const series = scene.series.get(symbol) ?? '';
    if (typeof series === 'string') {
      fill(this.heading, ...symbolHeading(symbol));
      fill(this.caution, series);
    } else {
      fill(this.heading, ...symbolHeading(symbol, series.label, describeWindow(series.estimate)));
      fill(this.caution, cautions(series, scene).join(' ').trim());
    }
    const own = typeof series === 'string' ? [] : estimateRecord(series.estimate, series.options);
    this.record.show({ title: 'Record', facts: [...own, ...(this.repeatsRun ? runRecord(scene.run) : [])] });

    // A live page is shown the same series again and again.
    const inputs = [from, to, scene.series.size, ...scene.series.values()];
    if (inputs.every((input, at) => input === this.drawn[at])) return;
    this.drawn = inputs;
    const contents =
      typeof series === 'string'
        ? []
        : [...this.comparison.contents(address, scene), ...this.contents(series, address)];
    showTopics(this.body, this.topics, contents, symbol);
  }

  private contents(series: Series, address: Address): Contents[] {
    const { estimate, truth, span } = series;
    const why = (field: string): string => whyAbsent(estimate, field);
    const parts = partsOf(estimate, { ...measuresOf(estimate), name: 'page', whyAbsent: why });
    const history = timePanels(series, address);
    fill(this.alerts, ...alertsOf(series));

    const panelsOf = ({ name, fields, charts }: Part): (Panel | HTMLElement)[] => [
      ...[...charts, ...history.filter(({ field }) => fields.includes(field.split('.')[0]))].map((chart) => ({
        ...withTruth(chart, truth),
        whyEmpty: why(chart.field),
      })),
      ...(name === 'alerts' ? [this.alerts] : []),
    ];
    const contents = [...new Set(parts.map(({ topic }) => topic))].map((title): Contents => {
      const own = parts.filter(({ topic }) => topic === title);
      const [tables, text] = [own.flatMap((part) => part.tables), own.flatMap((part) => part.text)];
      const said = [
        ...text,
        ...tables.flatMap(({ rows }) => rows.flat().filter((cell) => typeof cell === 'string')),
      ];
      return {
        title,
        equations: own.flatMap(({ equation }) => equation || []),
        tiles: own
          .flatMap(({ headlines }) => headlines)
          .map((each) => tile(each, trueValue(truth, each.field, estimate.level.last))),
        panels: own.flatMap(panelsOf),
        tables,
        text,
        notes: noteLines(
          estimate.notes.filter((note) => isAbout(note, own)),
          own,
          said,
        ),
      };
    });
    const general = noteLines(estimate.notes.filter((note) => !isAbout(note, parts)));
    contents[0].notes?.unshift(...general, ...(span.from === span.to ? [NO_HISTORY] : []));
    return contents;
  }
}
