import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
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

/** Markup, quotes, line breaks, a forged event and terminal escapes. */
export const hostileSymbol =
  '</script><img src=x onerror="document.title=1"><!--\'\\$&\r\n\ndata: {}\n\n\u001b[31m\u009b2J\u2028\u202e/?#%';
