import { pipelineOptions } from '@driftline/pipeline';
import type { OptionGroup, OptionsOut } from '@driftline/schema';

/** What a command is started with. */
export interface Invocation<Group extends OptionGroup> {
  /** The command's. */
  name: string;
  args: string[];
  /** Its own options, validated, from flags, `DRIFTLINE_*` variables and the config file. */
  options: OptionsOut<Group>;
  /** The pipeline's options as given, with events read, for `resolvePipeline`. Empty unless the command `estimates`. */
  pipeline: Record<string, unknown>;
  /** Every option of the command and the pipeline that was set, as it was given. Some are secrets. */
  given: Record<string, unknown>;
  /** The files that the events came from, which no output may overwrite. */
  eventFiles: string[];
}

/** A subcommand of `driftline`. Load heavy libraries inside `run`, so that other commands start fast. */
export interface Command<Group extends OptionGroup = OptionGroup> {
  name: string;
  summary: string;
  /** In commander's syntax: `['<file...>', 'what they are']`. */
  argument?: [syntax: string, help: string];
  options: Group;
  /** Whether it also takes the pipeline's options, or which of them. */
  estimates?: boolean | (keyof typeof pipelineOptions)[];
  examples: string[];
  /** A UsageError exits 2 and any other error 1, each with its message on one line. */
  run(invocation: Invocation<Group>): Promise<void>;
}

/** Those of the pipeline's options that a command takes. */
export function pipelineOptionsOf({ estimates }: Command): OptionGroup {
  if (estimates === true) return pipelineOptions;
  return Object.fromEntries((estimates || []).map((name) => [name, pipelineOptions[name]]));
}

export function defineCommand<Group extends OptionGroup>(command: Command<Group>): Command<Group> {
  return command;
}
