import { sampleEstimate } from '@driftline/samples';
import { from, lastValueFrom, toArray } from 'rxjs';
import { describe, expect, it } from 'vitest';
import { toAlerts } from './alerts.ts';
import { follow } from './follow.ts';

/** `A3` is symbol A's third estimate, with one alert whose message is "A3". */
function raising(name, changes) {
  const estimate = sampleEstimate(name[0], Number(name.slice(1)));
  return { ...estimate, alerts: [{ kind: 'later-kind', time: estimate.time, message: name }], ...changes };
}

function alertsFrom(items, options) {
  const deliveries = items.map((item) =>
    item === 'caught-up' ? item : { json: JSON.stringify(typeof item === 'string' ? raising(item) : item) },
  );
  return follow(from(deliveries), options).pipe(toAlerts(), toArray());
}

const messages = async (alerts) => (await lastValueFrom(alerts)).map(({ message }) => message).join(' ');

describe('toAlerts', () => {
  it("leaves out those of the opening estimates, but not a new symbol's first", async () => {
    expect(await messages(alertsFrom(['A7', 'caught-up', 'A8', 'B1'], {}))).toBe('A8 B1');
  });

  it('gives all from the beginning, afresh for each subscription', async () => {
    const alerts = alertsFrom(['A7', 'A8', 'caught-up', 'A9'], { from: 'beginning' });
    expect([await messages(alerts), await messages(alerts)]).toEqual(['A7 A8 A9', 'A7 A8 A9']);
  });

  it('gives those of a reconnection once', async () => {
    expect(await messages(alertsFrom(['A1', 'caught-up', 'A2', 'A2', 'A3', 'caught-up'], {}))).toBe('A2 A3');
  });

  it('does not repeat those that a restarted source raises again', async () => {
    const items = ['caught-up', 'A1', 'A2', 'A3', 'A1', 'A2', 'A1', 'A2', 'A3', 'A4'];
    expect(await messages(alertsFrom(items, { onGap: () => undefined }))).toBe('A1 A2 A3 A4');
  });

  it("gives one that is raised about a time already passed, such as a corrected fixing's", async () => {
    const items = ['caught-up', 'A1', raising('A1', { sequence: 2 })];
    expect(await messages(alertsFrom(items, {}))).toBe('A1 A1');
  });

  it('fails where estimates were lost, and bears those without the field', async () => {
    await expect(messages(alertsFrom(['A1', 'caught-up', 'A3'], {}))).rejects.toThrow('missed estimates');
    expect(
      await lastValueFrom(alertsFrom(['caught-up', raising('A1', { alerts: undefined }), 'A2'], {})),
    ).toEqual([{ symbol: 'A', time: '2020-01-03T00:00:00.000Z', kind: 'later-kind', message: 'A2' }]);
  });
});
