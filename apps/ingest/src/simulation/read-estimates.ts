import { type Estimate, estimateSchema } from '@driftline/rates/record';
import { quote, UsageError } from '@driftline/schema';
import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';

/** The longest line, or JSON document over several lines. An estimate takes some thousands. */
const MOST_CHARACTERS = 20_000_000;

const heading = estimateSchema.pick({ version: true, symbol: true, time: true }).loose();

interface Found {
  line: number;
  value: unknown;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

async function* linesOf(source: Readable): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of source.setEncoding('utf8') as AsyncIterable<string>) {
    const lines = chunk.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() as string;
    if (rest.length > MOST_CHARACTERS) throw new Error(`a line is over ${MOST_CHARACTERS} characters long`);
    yield* lines;
  }
  yield rest;
}

/** The values of NDJSON, or of one JSON document over several lines. */
async function* valuesOf(source: Readable): AsyncGenerator<Found> {
  let [line, document] = [0, ''];
  for await (const untrimmed of linesOf(source)) {
    const text = untrimmed.trim();
    line++;
    if (document || text === '{' || text === '[') document += text;
    else if (text) yield { line, value: parsed(text) };
    if (document.length > MOST_CHARACTERS)
      throw new Error(`over ${MOST_CHARACTERS} characters, and not NDJSON`);
  }
  if (document) yield { line: 1, value: parsed(document) };
}

function notAnEstimate(line: number, { path, message }: { path: PropertyKey[]; message: string }): Error {
  return new Error(`line ${line} is not an estimate: ${path.length ? `${path.join('.')}: ` : ''}${message}`);
}

async function latestIn(source: Readable): Promise<Map<string, Found>> {
  const latest = new Map<string, Found & { time: number }>();
  for await (const { line, value: values } of valuesOf(source)) {
    if (values === undefined)
      throw new Error(`line ${line} is not JSON; give what replay prints with --format ndjson`);
    for (const value of [values].flat()) {
      const { data, error } = heading.safeParse(value);
      if (!data) throw notAnEstimate(line, error.issues[0]);
      const time = Date.parse(data.time);
      if (time >= (latest.get(data.symbol)?.time ?? time)) latest.set(data.symbol, { line, value, time });
    }
  }
  if (latest.size === 0) throw new Error('there is no estimate in it');
  return latest;
}

function validated({ line, value }: Found): Estimate {
  // A later release may add fields.
  const issue = estimateSchema
    .safeParse(value)
    .error?.issues.find(({ code }) => code !== 'unrecognized_keys');
  if (issue) throw notAnEstimate(line, issue);
  const estimate = value as Estimate;
  if (estimate.window.stepsPerYear > 0) return estimate;
  throw notAnEstimate(line, { path: ['window', 'stepsPerYear'], message: 'not positive' });
}

/** The latest estimate of each symbol in a file, or of those asked for. It holds one record for each at a time. */
export async function readEstimates(path: string, symbols?: string[]): Promise<Estimate[]> {
  try {
    const latest = await latestIn(path === '-' ? process.stdin : createReadStream(path));
    return (symbols ?? [...latest.keys()]).map((symbol) => {
      const found = latest.get(symbol);
      if (found) return validated(found);
      throw new Error(
        `there is no ${quote(symbol)}, only ${[...latest.keys()].slice(0, 10).map(quote).join(', ')}`,
      );
    });
  } catch (error) {
    throw new UsageError(`--like ${path}: ${(error as Error).message}`);
  }
}
