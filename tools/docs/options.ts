import { commands, flagsOf } from '@driftline/ingest';
import { pipelineOptions } from '@driftline/pipeline';
import { flagOf, type OptionGroup } from '@driftline/schema';
import { table } from './table.ts';

function tableOf(group: OptionGroup): string {
  const rows = flagsOf(group).map(({ usage, help }) => [`\`${usage.replace(/[<>]/g, '')}\``, help]);
  return table(['option', 'meaning'], rows);
}

/** The commands' options. Those that several commands share are listed once. */
export function optionTables(): string[] {
  const groups = new Map<string, OptionGroup>();
  for (const { options } of commands) {
    for (const [name, type] of Object.entries(options)) {
      const users = commands
        .filter((command) => command.options[name] === type)
        .map((command) => `\`${command.name}\``);
      groups.set(users.join(', '), { ...groups.get(users.join(', ')), [name]: type });
    }
  }
  const estimating = commands.filter(({ estimates }) => estimates === true).map(({ name }) => `\`${name}\``);
  const partly = commands.flatMap(({ name, estimates }) =>
    Array.isArray(estimates)
      ? `Of these, \`${name}\` takes ${estimates.map((each) => `\`${flagOf(each)}\``).join(', ')}.`
      : [],
  );
  return [
    `## Estimation: ${estimating.join(', ')}`,
    tableOf(pipelineOptions),
    ...partly,
    ...[...groups].flatMap(([users, group]) => [`## ${users}`, tableOf(group)]),
  ];
}
