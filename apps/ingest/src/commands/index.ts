import type { Command } from '../command.ts';
import { backtest } from './backtest.ts';
import { demo } from './demo.ts';
import { ingest } from './ingest.ts';
import { publish } from './publish.ts';
import { replay } from './replay.ts';
import { serve } from './serve.ts';
import { simulate } from './simulate.ts';
import { tail } from './tail.ts';

export const commands: Command[] = [demo, replay, backtest, ingest, publish, tail, serve, simulate];
