import { randomLcg, randomNormal } from 'd3-random';

export interface MarketOptions {
  symbols: string[];
  /** Milliseconds between a symbol's ticks. */
  spacing: number;
  seed?: number;
  /** Each symbol's last tick of another feed, to go on from. */
  after?: string[];
}

/** An endless, seeded feed of mean-reverting rates: each call gives the next `rounds` ticks of every symbol, as JSON. */
export function market({
  symbols,
  spacing,
  seed = 1,
  after = [],
}: MarketOptions): (rounds: number) => string[] {
  const normal = randomNormal.source(randomLcg(seed))();
  const last = after.map((tick) => JSON.parse(tick) as { time: number; rate: number });
  const rates = symbols.map((_, index) => last.at(index)?.rate ?? 3 + (index % 5) / 2);
  const years = spacing / 31_536e6;
  let time = last.length > 0 ? last[0].time + spacing : Date.UTC(2020, 0, 1);
  return (rounds) => {
    const ticks: string[] = [];
    for (let round = 0; round < rounds; round++, time += spacing) {
      symbols.forEach((symbol, index) => {
        rates[index] += 2 * (4 - rates[index]) * years + Math.sqrt(years) * normal();
        ticks.push(JSON.stringify({ symbol, time, rate: Number(rates[index].toFixed(6)) }));
      });
    }
    return ticks;
  };
}

export const symbolNames = (count: number, prefix = 'R'): string[] =>
  Array.from({ length: count }, (_, index) => `${prefix}${index}`);

export const ndjson = (lines: string[]): string => `${lines.join('\n')}\n`;
