// Measures programs that read one topic and write another, all in the same way and from outside.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { estimatesTopicOptions, publisherOptions, readEstimates, TickPublisher } from '@driftline/kafka';
import { parseOptions } from '@driftline/schema';
import { uniqueName } from '@driftline/broker/test-broker';
import { createTopic, withAdmin } from '@driftline/broker/topics';
import { quantile } from '@driftline/studies/summary';
import { Running } from '@driftline/testing/running';

export interface Wiring {
  brokers: string;
  input: string;
  output: string;
  group: string;
}

/** A command line. The program says "started" or "restored" on standard error when it begins to read. */
export type Program = (wiring: Wiring) => string[];

/** A slow program is measured on what it has committed after this many ms. */
const LONGEST = 15_000;

async function launch(program: Program, brokers: string, input: string): Promise<[Running, Wiring]> {
  const wiring = { brokers, input, output: uniqueName('output'), group: uniqueName('group') };
  await createTopic(brokers, wiring.output);
  const [file, ...args] = program(wiring);
  const running = new Running(spawn(file, args));
  await running.said(/started|restored/);
  return [running, wiring];
}

/** From Linux's /proc: CPU time of all threads so far, and peak resident memory. */
function usage({ child: { pid } }: Running): { cpuSeconds: number; megabytes: number } {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
  const kilobytes = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
  return { cpuSeconds: (Number(user) + Number(system)) / 100, megabytes: Number(kilobytes) / 1024 };
}

export interface Drain {
  /** Wall and CPU microseconds per record, start-up aside. */
  wall: number;
  cpu: number;
  megabytes: number;
  output: string;
}

/** Runs a program on a topic of one partition until its group has committed all `records`. */
export function drain(program: Program, brokers: string, input: string, records: number): Promise<Drain> {
  return withAdmin(brokers, async (admin) => {
    const [running, { group, output }] = await launch(program, brokers, input);
    const [started, before] = [performance.now(), usage(running)];
    let [done, elapsed] = [0, 0];
    while (done < records && elapsed < LONGEST) {
      await sleep(25);
      const [{ partitions }] = await admin.fetchOffsets({ groupId: group, topics: [input] });
      const offset = Number(partitions[0].offset);
      if (offset > done) [done, elapsed] = [offset, performance.now() - started];
    }
    const { cpuSeconds, megabytes } = usage(running);
    await running.stop('SIGKILL');
    return {
      wall: (1e3 * elapsed) / done,
      cpu: (1e6 * (cpuSeconds - before.cpuSeconds)) / done,
      megabytes,
      output,
    };
  });
}

/**
 * The 99th percentile, in ms, from a tick falling due to its output being read as committed. Ticks are daily fixings
 * of four symbols, `perSecond` in all, so each gives one record. The first third of 12 seconds warms up.
 */
export async function latency(program: Program, brokers: string, perSecond: number): Promise<number> {
  const input = uniqueName('input');
  await createTopic(brokers, input);
  const [running, { output }] = await launch(program, brokers, input);
  const publisher = await TickPublisher.open(
    parseOptions(publisherOptions, { brokers, ticksTopic: input, ticksPerRecord: 1 }),
  );
  const total = Math.round(perSecond * 12);
  const start = performance.now() + 500;
  const dueAt = (index: number): number => start + (1000 * index) / perSecond;

  const send = async (): Promise<void> => {
    for (let index = 0; index < total; await sleep(2)) {
      const ticks = [];
      for (; index < total && dueAt(index) <= performance.now(); index++)
        ticks.push({
          symbol: `R${index % 4}`,
          time: 864e5 * (index >> 2),
          rate: 4 + Math.sin(index / 400) + Math.random() / 50,
        });
      await publisher.publish(ticks);
    }
  };
  const delays: number[] = [];
  const receive = async (): Promise<void> => {
    let last = 0;
    const options = parseOptions(estimatesTopicOptions, { brokers, estimatesTopic: output });
    for await (const { records } of readEstimates(options, { fromBeginning: true })) {
      const now = performance.now();
      for (const { json } of records) {
        const [, symbol, time] = /"symbol":"R(\d)","time":"([^"]+)"/.exec(json) ?? [];
        const index = (4 * Date.parse(time)) / 864e5 + Number(symbol);
        last = Math.max(last, index);
        if (index >= total / 3) delays.push(now - dueAt(index));
      }
      if (last === total - 1) return;
    }
  };
  await Promise.all([send(), receive()]);
  publisher.close();
  await running.stop('SIGKILL');
  return quantile(delays, 0.99);
}
