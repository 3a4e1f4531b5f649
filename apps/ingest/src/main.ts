#!/usr/bin/env node
import { printable, UsageError } from '@driftline/schema';
import { CommanderError } from 'commander';
import { buildProgram } from './cli/program.ts';
import { commands } from './commands/index.ts';
import { watchStandardStreams } from './output/standard-output.ts';

function fail(error: unknown): never {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : 2); // commander has said why
  const message = error instanceof Error ? error.message : String(error);
  console.error(process.env.DRIFTLINE_DEBUG ? error : `driftline: ${printable(message)}`);
  process.exit(error instanceof UsageError ? 2 : 1);
}

watchStandardStreams(fail);
process.on('uncaughtException', fail);

buildProgram(commands).parseAsync().catch(fail);
