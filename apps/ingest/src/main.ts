#!/usr/bin/env node
import { printable, UsageError } from '@driftline/schema';
import { CommanderError } from 'commander';
import { buildProgram } from './cli/program.ts';
import { commands } from './commands/index.ts';

function fail(error: unknown): never {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : 2); // commander has said why
  const message = error instanceof Error ? error.message : String(error);
  console.error(process.env.DRIFTLINE_DEBUG ? error : `driftline: ${printable(message)}`);
  process.exit(error instanceof UsageError ? 2 : 1);
}

// A reader that has seen enough, such as `head`, is no failure.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) =>
    error.code === 'EPIPE' ? process.exit(0) : fail(error),
  );
}
process.on('uncaughtException', fail);

buildProgram(commands).parseAsync().catch(fail);
