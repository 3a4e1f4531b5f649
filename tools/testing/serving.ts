import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { PipelineState, resolvePipeline } from '@driftline/pipeline';
import { seededRandom } from '@driftline/core';
import type { Estimate } from '@driftline/rates/record';
import { startCommand } from './command.ts';

export interface Serving {
  url: string;
  process: ChildProcess;
  /** Signals the command, and gives its exit status. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

/** Starts a command that serves, and waits for the address that it prints. */
export async function startServing(args: string[], env?: NodeJS.ProcessEnv): Promise<Serving> {
  const child = startCommand(args, env);
  const closed = once(child, 'close');
  child.stdout.resume();
  const url = await new Promise<string>((resolve, reject) => {
    let printed = '';
    child.stderr.on('data', (chunk: Buffer) => {
      const [address] = /http:\/\/[\w.]+:\d+(?=\D)/.exec((printed += chunk.toString())) ?? [];
      if (address) resolve(address);
    });
    child.on('close', () => reject(new Error(`it ended without an address: ${printed}`)));
  });
  async function stop(signal?: NodeJS.Signals): Promise<number | null> {
    child.kill(signal);
    await closed;
    return child.exitCode;
  }
  return { url, process: child, stop };
}

const DAY = 864e5;
const START = Date.UTC(2020, 0, 1);
let template: Estimate | undefined;

function realEstimate(): Estimate {
  const state = new PipelineState(resolvePipeline({ unit: 'percent' }));
  const random = seededRandom(1);
  let rate = 4;
  const ticks = Array.from({ length: 1440 }, (_, day) => {
    rate += 0.01 * (4 - rate) + 0.05 * random.normal();
    return { symbol: 'A', time: START + (day - 1439) * DAY, rate };
  });
  state.estimate(state.observe({ ticks, rejects: [] }));
  state.estimate(state.observeEnd());
  return { ...state.estimateEnd().estimates[0], final: false };
}

/** A real estimate's figures under any symbol and sequence number, dated `sequence` days into 2020. */
export function sampleEstimate(symbol: string, sequence: number): Estimate {
  template ??= realEstimate();
  return { ...template, symbol, sequence, time: new Date(START + sequence * DAY).toISOString() };
}

/** Markup, quotes, line breaks, a forged event and terminal escapes. */
export const hostileSymbol =
  '</script><img src=x onerror="document.title=1"><!--\'\\$&\r\n\ndata: {}\n\n\u001b[31m\u009b2J\u2028\u202e/?#%';
