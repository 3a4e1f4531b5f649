import { startCommand } from './command.ts';
import { Running } from './running.ts';

/** Starts a command that serves, and waits for the address that it prints. */
export async function startServing(
  args: string[],
  env?: NodeJS.ProcessEnv,
): Promise<{ url: string; process: Running['child']; stop: Running['stop'] }> {
  const running = new Running(startCommand(args, env));
  running.child.stdout.resume();
  const url = await running.said(/http:\/\/[\w.]+:\d+/);
  return { url, process: running.child, stop: (signal) => running.stop(signal) };
}

/** Markup, quotes, line breaks, a forged event and terminal escapes. */
export const hostileSymbol =
  '</script><img src=x onerror="document.title=1"><!--\'\\$&\r\n\ndata: {}\n\n\u001b[31m\u009b2J\u2028\u202e/?#%';
