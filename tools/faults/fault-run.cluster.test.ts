import { expect, test } from 'vitest';
import { hasJava } from '@driftline/broker/java';
import { hasKcat } from '@driftline/broker/kcat';
import { reportSkip } from '@driftline/broker/test-broker';
import { faultRun } from './fault-run.ts';

const canRun = hasJava() && hasKcat();
if (!canRun) reportSkip('the short fault run, which restarts a broker of its own', 'Java 17, Maven and kcat');

test.runIf(canRun)(
  "committed estimates equal replay's through every kind of fault that one broker allows",
  async () => {
    const faults = ['kill', 'pause', 'join', 'broker-kill', 'leave', 'compaction'];
    const report = await faultRun({ faults, seed: 1, brokers: 1 });
    expect(report.difference).toBeUndefined();
    expect(report.estimates).toBeGreaterThan(100);
    expect(report.forecasts).toBeGreaterThan(0);
    expect(report.alerts).toBeGreaterThan(0);
    expect(report.routed).toBeGreaterThan(0);
    expect(report.restores).toBeGreaterThan(12);
  },
  600_000,
);
