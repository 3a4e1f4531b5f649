import { LISTED_ALERTS, type Scene } from '../data/page-data.ts';
import { alertList, type ListedAlert } from './alerts.ts';
import { element, fill } from './dom.ts';
import { Topic } from './topic.ts';

/** The latest alerts of all symbols. One that has left its row stays here, while the same run is being shown. */
export class AlertFeed {
  private run?: string;
  private seen: ListedAlert[] = [];
  private readonly card = element('div', { className: 'card' });
  private readonly topic = new Topic();
  readonly element = this.topic.element;

  show({ run, rows }: Scene): void {
    const fresh = rows.flatMap(({ symbol, unit, weighting, alerts }) =>
      alerts.map((alert) => ({ ...alert, symbol, unit, weighting })),
    );
    const all = [...(run.id === this.run ? this.seen : []), ...fresh];
    const distinct = new Map(
      all.map((alert) => [JSON.stringify([alert.symbol, alert.time, alert.kind]), alert]),
    );
    this.run = run.id;
    this.seen = [...distinct.values()]
      .sort((a, b) => Date.parse(a.time) - Date.parse(b.time))
      .slice(-LISTED_ALERTS);
    fill(this.card, alertList(this.seen));
    this.topic.show({ title: 'Latest alerts', panels: this.seen.length > 0 ? [this.card] : [] });
  }
}
