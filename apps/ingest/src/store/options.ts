import { option, type OptionsOut, parsedBy } from '@driftline/schema';
import * as z from 'zod';

function parseSize(text: string): number | undefined {
  const [, amount, unit] = /^(\d{1,6}(?:\.\d+)?) ?([MG])B$/i.exec(text) ?? [];
  const bytes = Math.round(Number(amount) * (unit?.toUpperCase() === 'G' ? 1e9 : 1e6));
  return bytes >= 1e6 ? bytes : undefined;
}

export const formatSize = (bytes: number): string =>
  bytes >= 1e9 ? `${Number((bytes / 1e9).toFixed(2))}GB` : `${Number((bytes / 1e6).toFixed(1))}MB`;

export const storeOptions = {
  store: option(z.string().min(1).optional(), {
    value: 'FILE',
    help: "keep the estimates' history in this database (default: a temporary one, while serving)",
  }),
  storeSize: option(parsedBy(parseSize, 'expected a size of 1MB or more, such as 500MB or 20GB').optional(), {
    value: 'SIZE',
    help: 'the most that the history may take, before the oldest estimates go (default: as last given for the store, else 2GB)',
  }),
};

export type StoreOptions = Partial<OptionsOut<typeof storeOptions>>;
