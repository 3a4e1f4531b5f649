import { pipelineOptions } from '@driftline/pipeline';
import { parseOptions, printable } from '@driftline/schema';
import { Command as Commander } from 'commander';
// eslint-disable-next-line @nx/enforce-module-boundaries -- the version has one home
import { description, version } from '../../../../package.json' with { type: 'json' };
import { type Command, pipelineOptionsOf } from '../command.ts';
import { withEventsRead } from './event-files.ts';
import { commanderOption, flagsOf } from './flags.ts';
import { fromConfigFile, fromEnvironment, layered, pick, variableOf } from './option-sources.ts';

const examplesOf = (examples: string[]): string =>
  `\nExamples:\n${examples.map((line) => `  ${line}`).join('\n')}`;

export function buildProgram(commands: Command[]): Commander {
  const program = new Commander('driftline')
    .description(description)
    .version(version)
    .exitOverride()
    .configureOutput({
      outputError: (text, write) =>
        write(
          `driftline: ${printable(
            text
              .trim()
              .replace(/^error: /, '')
              .replace('\n(Did', ' (did'),
          )}\n`,
        ),
    })
    .addHelpText('after', examplesOf(commands.map(({ examples }) => examples[0])));
  const known = new Set([
    'baskets',
    ...[pipelineOptions, ...commands.map(({ options }) => options)].flatMap(Object.keys),
  ]);
  for (const command of commands) addCommand(program, command, known);
  return program;
}

function addCommand(program: Commander, command: Command, known: Set<string>): void {
  const own = Object.keys(command.options);
  const estimating = Object.keys(pipelineOptionsOf(command));
  const subcommand = program.command(command.name).description(command.summary);
  if (command.argument) subcommand.argument(...command.argument);

  // Only the command that runs needs its flags.
  const addFlags = (): void => {
    for (const flag of flagsOf(command.options)) subcommand.addOption(commanderOption(flag));
    subcommand.option(
      '--config <FILE>',
      'a JSON file of options, with "symbols" for single symbols, and "baskets"',
    );
    for (const flag of flagsOf(pipelineOptionsOf(command))) {
      subcommand.addOption(commanderOption(flag).helpGroup('Estimation:'));
    }
  };
  if (process.argv.includes(command.name)) addFlags();

  subcommand
    .addHelpText('after', `\nEvery option is also a variable: --half-life is ${variableOf('halfLife')}.`)
    .addHelpText('after', examplesOf(command.examples))
    .action(async () => {
      const flags = subcommand.opts<{ config?: string }>();
      const config = flags.config ?? process.env[variableOf('config')];
      const given = layered(
        config ? fromConfigFile(config, known) : {},
        fromEnvironment([...own, ...estimating]),
        flags,
      );
      const shaping = command.estimates ? [...estimating, 'symbols', 'baskets'] : [];
      await command.run({
        name: command.name,
        args: subcommand.args,
        options: parseOptions(command.options, pick(given, own)),
        given: pick(given, [...own, ...shaping]),
        ...(await withEventsRead(pick(given, shaping))),
      });
    });
}
