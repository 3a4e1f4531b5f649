import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { printable } from './errors.ts';
import { addTickRecord, formatTick, parseTick, tickSchema } from './tick.ts';
import { parseIsoTime } from './time.ts';

const good = { symbol: 'SOFR', time: '2024-03-01T14:30:00.250Z', rate: 5.31 };

describe('parseTick', () => {
  it.each([
    ['2024-03-01', Date.UTC(2024, 2, 1)],
    ['2024-02-29T14:30:00.250Z', Date.UTC(2024, 1, 29, 14, 30, 0, 250)],
    ['2024-03-01 09:30-05:00', Date.UTC(2024, 2, 1, 14, 30)],
    ['2024-03-01T16:30:00.250999999+02', Date.UTC(2024, 2, 1, 14, 30, 0, 250)],
    ['1954-07-01T01:00:00+0100', Date.UTC(1954, 6, 1)],
    [1709303400250, 1709303400250],
  ])('reads the time %s', (time, expected) => {
    expect(parseTick({ ...good, time }).time).toBe(expected);
  });

  it('takes the mid of bid and ask', () => {
    expect(parseTick({ ...good, rate: undefined, bid: 4.5, ask: 4.75 }).rate).toBe(4.625);
    expect(parseTick({ ...good, rate: undefined, bid: 4.75, ask: 4.5 }).rate).toBe(4.625);
  });

  it.each([
    [{ time: '2023-02-30' }, 'bad-time', /not an ISO date/],
    [{ time: '2024-03-01T14:30:00' }, 'bad-time', /with its offset/],
    [{ time: '2024-03-01T25:00:00Z' }, 'bad-time', /not an ISO date/],
    [{ time: 1709303400 }, 'bad-time', /seconds/],
    [{ time: 1709303400250e6 }, 'bad-time', /nanoseconds/],
    [{ rate: null }, 'missing', /no rate/],
    [{ rate: '' }, 'bad-rate', /rate/],
    [{ rate: '.' }, 'bad-rate', /rate/],
    [{ rate: NaN }, 'bad-rate', /rate/],
    [{ rate: Infinity }, 'bad-rate', /rate/],
    [{ rate: null, bid: null }, 'missing', /no bid or ask/],
    [{ symbol: '' }, 'bad-symbol', /symbol/],
    [{ symbol: 'x'.repeat(257) }, 'bad-symbol', /256/],
    [{ covariates: { volume: 'high' } }, 'bad-covariates', /covariates/],
  ])('rejects %j', (change, reason, message) => {
    expect(parseTick({ ...good, ...change })).toMatchObject({
      reason,
      message: expect.stringMatching(message),
    });
  });

  it('reads back what formatTick writes', () => {
    const tick = parseTick({ ...good, time: '1970-01-02', covariates: { volume: null } });
    expect(parseTick(JSON.parse(formatTick(tick)))).toEqual(tick);
  });
});

it('accepts nothing that the published schema refuses', () => {
  const odd = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.double(), fc.constant(undefined));
  const field = fc.constantFrom('symbol', 'time', 'rate', 'bid', 'ask', 'covariates');
  const property = fc.property(field, odd, (field, value) => {
    const record = { ...good, [field]: value };
    expect('reason' in parseTick(record) || tickSchema.safeParse(record).success).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

it('reads ISO times as Date.parse does', () => {
  const date = fc.date({ min: new Date('1600-01-01'), max: new Date('9999-01-01'), noInvalidDate: true });
  const zone = fc.constantFrom('Z', '+05:45', '-08:00', '-0330');
  const property = fc.property(date, fc.constantFrom(16, 19, 21, 23), zone, (date, length, zone) => {
    const text = date.toISOString().slice(0, length) + zone;
    expect(parseIsoTime(text)).toBe(Date.parse(text));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

it('keeps the good ticks of a record that also holds bad ones', () => {
  const batch = { ticks: [], rejects: [] };
  const origin = { source: 'feed', position: 7 };
  for (const text of [JSON.stringify([good, 5, good]), '{"symbol"', '[]', JSON.stringify(Array(25_001))])
    addTickRecord(batch, text, origin);
  expect(batch.ticks).toHaveLength(2);
  expect(batch.rejects).toMatchObject([
    { reason: 'unreadable', origin },
    { reason: 'unreadable', input: '{"symbol"' },
    { reason: 'missing' },
    { reason: 'too-large' },
  ]);
});

it('shows terminal escapes and line breaks as text', () => {
  expect(printable('€\x1b[2J\n\x9b\u202e')).toBe('€\\u001b[2J\\u000a\\u009b\\u202e');
});
