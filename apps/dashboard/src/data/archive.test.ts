import { sampleEstimate } from '@driftline/samples';
import { describe, expect, it } from 'vitest';
import { Archive } from './archive.ts';
import { MAX_POINTS } from './point.ts';

const DAY = 864e5;
const daysOf = (points) => points.map(({ time }) => (time - Date.UTC(2020, 0, 1)) / DAY);

function filled({ symbols, days, bytes }) {
  const archive = new Archive({ bytes });
  for (let day = 0; day < days; day++) {
    for (let symbol = 0; symbol < symbols; symbol++) archive.add(sampleEstimate(`S${symbol}`, day));
  }
  return archive;
}

describe('the archive', () => {
  it('thins a long history evenly over its whole span', () => {
    const days = daysOf(filled({ symbols: 1, days: 5 * MAX_POINTS, bytes: Infinity }).points('S0'));
    expect(days).toEqual(Array.from({ length: (5 * MAX_POINTS) / 8 }, (_, index) => 8 * index));
  });

  it('drops only the points that were taken back', () => {
    const archive = filled({ symbols: 1, days: 6, bytes: Infinity });
    const estimate = sampleEstimate('S0', 3);
    archive.add({ ...estimate, alerts: [{ kind: 'restated', time: estimate.time, message: '' }] });
    expect(daysOf(archive.points('S0'))).toEqual([0, 1, 2, 3]);
  });

  it('holds 10,000 symbols within its budget, and gives each a share', () => {
    const bytes = 2 ** 24;
    const archive = filled({ symbols: 10_000, days: 8, bytes });
    const histories = archive.overview().map(({ symbol }) => archive.points(symbol));
    expect(histories).toHaveLength(10_000);
    expect(histories.flat().reduce((sum, point) => sum + JSON.stringify(point).length, 0)).toBeLessThan(
      bytes,
    );
    expect(Math.min(...histories.map(({ length }) => length))).toBeGreaterThan(1);
  });

  it('keeps the alerts of estimates that thinning passes over, within its budget', () => {
    const archive = new Archive({ bytes: 20_000 });
    for (let day = 0; day < 500; day++) {
      const estimate = sampleEstimate('A', day);
      archive.add({ ...estimate, alerts: [{ kind: 'vol-up', time: estimate.time, message: String(day) }] });
    }
    const alerts = archive.alerts('A');
    expect(alerts.slice(-3).map(({ message }) => message)).toEqual(['497', '498', '499']);
    expect(
      [...alerts, ...archive.points('A')].map((each) => JSON.stringify(each)).join('').length,
    ).toBeLessThan(20_000);
  });

  it('lets a correction replace its point, and starts again when time goes back', () => {
    const archive = filled({ symbols: 1, days: 3, bytes: Infinity });
    const corrected = sampleEstimate('S0', 2);
    archive.add({ ...corrected, level: { ...corrected.level, last: 9 } });
    expect(archive.points('S0').map(({ rate }) => rate === 9)).toEqual([false, false, true]);
    archive.add(sampleEstimate('S0', 1));
    expect(daysOf(archive.points('S0'))).toEqual([1]);
  });
});
