import { capitalised, type Table } from '@driftline/present';
import { printable } from '@driftline/schema';
import { ChartCard } from '../charts/chart-card.ts';
import type { Panel } from '../charts/panel.ts';
import { arrange, element, fill, kept, typeset } from './dom.ts';
import { TableCard } from './tables.ts';

export type Fact = [name: string, text: string];

/** What stands under one heading, in this order. */
export interface Contents {
  title: string;
  equations?: string[];
  tiles?: HTMLElement[];
  /** What to bear in mind, as sentences. */
  notes?: string[];
  /** Charts, and cards that their owner keeps. */
  panels?: (Panel | HTMLElement)[];
  tables?: Table[];
  facts?: Fact[];
  /** Further figures, as sentences. */
  text?: string[];
}

const sentence = (text: string): string => typeset(printable(capitalised(text.replace(/\.?$/, '.'))));

/** One heading's part of a page. Its cards are made as they are first needed, and kept by title. */
export class Topic {
  private readonly charts = new Map<string, ChartCard>();
  private readonly tables = new Map<string, TableCard>();
  private readonly heading = element('div', { className: 'heading' });
  private readonly tiles = element('dl', { className: 'tiles' });
  private readonly notes = element('ul', { className: 'text' });
  private readonly cards = element('div', { className: 'cards' });
  private readonly facts = element('dl', { className: 'card facts' });
  private readonly text = element('ul', { className: 'text' });
  readonly element = element(
    'section',
    { className: 'topic' },
    this.heading,
    this.tiles,
    this.notes,
    this.cards,
    this.facts,
    this.text,
  );

  /** It must be on the page already, for its charts take the room that they find. `subject` names their files. */
  show(contents: Contents, subject = ''): void {
    const {
      title,
      equations = [],
      tiles = [],
      panels = [],
      tables = [],
      facts = [],
      text = [],
      notes = [],
    } = contents;
    this.element.hidden = [tiles, panels, tables, facts, text, notes].every(({ length }) => length === 0);
    fill(
      this.heading,
      element('h3', {}, capitalised(title)),
      ...equations.map((equation) => element('p', { className: 'equation' }, equation)),
    );
    fill(this.tiles, ...tiles);
    fill(
      this.facts,
      ...facts.flatMap(([name, words]) => [element('dt', {}, name), element('dd', {}, printable(words))]),
    );
    fill(this.notes, ...notes.map((note) => element('li', {}, element('b', {}, 'Note. '), sentence(note))));
    fill(this.text, ...text.map((line) => element('li', {}, sentence(line))));
    const chartOf = ({ title }: Panel): ChartCard => kept(this.charts, title, () => new ChartCard());
    arrange(this.cards, [
      ...panels.map((panel) => (panel instanceof HTMLElement ? panel : chartOf(panel).place(panel))),
      ...tables.map((table) => kept(this.tables, table.title, () => new TableCard()).show(table)),
    ]);
    for (const panel of panels) if (!(panel instanceof HTMLElement)) chartOf(panel).show(panel, subject);
  }
}

/** Shows each of `contents` in `parent`, in the topic that `topics` keeps for its title. */
export function showTopics(
  parent: Element,
  topics: Map<string, Topic>,
  contents: Contents[],
  subject: string,
): void {
  const shown = contents.map(({ title }) => kept(topics, title, () => new Topic()));
  arrange(
    parent,
    shown.map((topic) => topic.element),
  );
  shown.forEach((topic, at) => topic.show(contents[at], subject));
}
