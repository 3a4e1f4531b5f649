// What the docs' generator and the benchmark take from the command, which itself starts in main.ts.
export { flagsOf } from './cli/flags.ts';
export { commands } from './commands/index.ts';
export { serveEstimates } from './http/estimate-server.ts';
export { httpOptions } from './http/options.ts';
