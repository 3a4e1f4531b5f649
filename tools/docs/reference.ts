import { flagsOf } from '@driftline/ingest/cli/flags';
import { commands } from '@driftline/ingest/commands/index';
import { pipelineOptions } from '@driftline/pipeline';
import type { OptionGroup } from '@driftline/schema';

const cell = (text: string): string => text.replaceAll('|', '\\|');

function table(group: OptionGroup): string {
  const rows = flagsOf(group).map(
    ({ usage, help }) => `| \`${cell(usage.replace(/[<>]/g, ''))}\` | ${cell(help)} |`,
  );
  return ['| option | meaning |', '| --- | --- |', ...rows].join('\n');
}

/** docs/reference/options.md, from the declarations. Options that several commands share are listed once. */
export function optionsPage(): string {
  const groups = new Map<string, OptionGroup>();
  for (const { options } of commands) {
    for (const [name, type] of Object.entries(options)) {
      const users = commands
        .filter((command) => command.options[name] === type)
        .map((command) => `\`${command.name}\``);
      groups.set(users.join(', '), { ...groups.get(users.join(', ')), [name]: type });
    }
  }
  const estimating = commands.filter(({ estimates }) => estimates).map(({ name }) => `\`${name}\``);
  const parts = [
    '# Options',
    '<!-- Made from the declarations by `npm run docs`. -->',
    '[Commands](commands.md) tells how to give these as flags, as variables or in a file.',
    `## Estimation: ${estimating.join(', ')}`,
    table(pipelineOptions),
    ...[...groups].flatMap(([users, group]) => [`## ${users}`, table(group)]),
  ];
  return `${parts.join('\n\n')}\n`;
}
