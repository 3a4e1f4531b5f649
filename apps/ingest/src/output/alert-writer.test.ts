import { sampleEstimate } from '@driftline/samples';
import { expect, it, vi } from 'vitest';
import { alertWriter } from './alert-writer.ts';

const time = '2020-01-02T00:00:00.000Z';
const stored = { ...sampleEstimate('A', 1), alerts: undefined };
const later = {
  ...sampleEstimate('=B\u001b', 1),
  alerts: [{ kind: 'new', time, message: 'Up, a lot.', extra: 1 }],
};

it.each([
  ['ndjson', `{"symbol":"=B\\u001b","time":"${time}","kind":"new","message":"Up, a lot."}\n`],
  ['csv', `symbol,time,kind,message\n"'=B\\u001b",${time},new,"Up, a lot."\n`],
  [
    'table',
    'symbol            time                 kind          message\n' +
      '=B\\u001b          2020-01-02           new           Up, a lot.\n',
  ],
])('writes only the alerts, as %s', async (format, expected) => {
  let written = '';
  const spy = vi.spyOn(process.stdout, 'write').mockImplementation((text) => Boolean((written += text)));
  const write = alertWriter(format);
  await write([stored]);
  await write([later]);
  spy.mockRestore();
  expect(written).toBe(expected);
});
