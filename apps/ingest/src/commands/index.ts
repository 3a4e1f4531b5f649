import type { Command } from '../command.ts';
import { demo } from './demo.ts';
import { replay } from './replay.ts';
import { serve } from './serve.ts';
import { simulate } from './simulate.ts';

export const commands: Command[] = [demo, replay, serve, simulate];
