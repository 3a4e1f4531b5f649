// Why there is nothing to show of a symbol.
import { formatMoment } from '@driftline/present';
import { quote } from '@driftline/schema';

export const unknownSymbol = (symbol: string): string => `There is no estimate for ${quote(symbol)} here.`;

export const beforeFirst = (symbol: string, first: number | string): string =>
  `${quote(symbol)} has no estimate as early as that. The first that is held is for ${formatMoment(first, ' UTC')}.`;
