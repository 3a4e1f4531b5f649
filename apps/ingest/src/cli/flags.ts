import { flagOf, type OptionGroup, optionHelp } from '@driftline/schema';
import { Option } from 'commander';

/** A declared option as help and docs show it. */
export interface Flag {
  name: string;
  /** `--window <SPAN>`, or just `--weekdays`. */
  usage: string;
  help: string;
  repeatable: boolean;
}

export function flagsOf(group: OptionGroup): Flag[] {
  return Object.entries(group).map(([name, type]) => {
    const { value, help = '', repeatable = false } = optionHelp.get(type) ?? {};
    const fallback: unknown = type.safeParse(undefined).data;
    const shown = (typeof fallback === 'string' || typeof fallback === 'number') && !help.includes('default');
    const extras = [...(repeatable ? ['repeatable'] : []), ...(shown ? [`default: ${fallback}`] : [])];
    return {
      name,
      usage: value ? `${flagOf(name)} <${value}>` : flagOf(name),
      help: extras.length ? `${help} (${extras.join('; ')})` : help,
      repeatable,
    };
  });
}

/** Commander only gathers the text; the declarations validate it. */
export function commanderOption({ usage, help, repeatable }: Flag): Option {
  const option = new Option(usage, help);
  return repeatable ? option.argParser((value, earlier?: string[]) => [...(earlier ?? []), value]) : option;
}
