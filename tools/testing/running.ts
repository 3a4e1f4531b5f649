import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

/** A command that is left running, with what it has written to standard error. */
export class Running {
  readonly log: string[] = [];
  /** Its exit status, or null if a signal ended it. */
  readonly exited: Promise<number | null>;

  constructor(readonly child: ChildProcessWithoutNullStreams) {
    const kill = (): boolean => child.kill('SIGKILL');
    process.setMaxListeners(0).once('exit', kill);
    createInterface(child.stderr).on('line', (line) => this.log.push(line));
    this.exited = once(child, 'close').then(() => (process.off('exit', kill), child.exitCode));
  }

  /** Waits for a line of its log that matches, and gives the match. It throws if the command ends first. */
  async said(pattern: RegExp): Promise<string> {
    for (; ; await sleep(2)) {
      const [found] = pattern.exec(this.log.join('\n')) ?? [];
      if (found) return found;
      if (this.child.stderr.closed) throw new Error(`it ended before ${pattern}: ${this.log.join('\n')}`);
    }
  }

  /** Its JSON log lines with this message. */
  logged<Line>(message: string): Line[] {
    return this.log
      .filter((line) => line.includes(`"msg":"${message}"`))
      .map((line) => JSON.parse(line) as Line);
  }

  stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    this.child.kill(signal);
    return this.exited;
  }
}
