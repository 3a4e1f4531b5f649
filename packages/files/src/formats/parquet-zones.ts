// Parquet stores a zone-aware time as an instant. Arrow's writers, which pandas and Polars use, note its zone apart.
import type { FileMetaData } from 'hyparquet';
import { type Cell, toCell } from '../cells/cell.ts';

type Converter = (value: unknown) => Cell;

/** A converter for each column that has a zone other than UTC, by the column's name. */
export async function zonedColumns({
  key_value_metadata: notes,
}: FileMetaData): Promise<Map<string, Converter>> {
  const converters = new Map<string, Converter>();
  const schema = notes?.find(({ key }) => key === 'ARROW:schema')?.value;
  if (!schema) return converters;
  const { tableFromIPC } = await import('@uwdata/flechette');
  for (const { name, type } of tableFromIPC(Buffer.from(schema, 'base64')).schema.fields) {
    if ('timezone' in type && type.timezone && type.timezone !== 'UTC')
      converters.set(name, await midnightsIn(type.timezone));
  }
  return converters;
}

/** Gives local midnights as a CSV would write them, which makes them dates. From the first other time, all are instants. */
async function midnightsIn(zoneName: string): Promise<Converter> {
  const { DateTime } = await import('luxon');
  const zone = /^[-+]/.test(zoneName) ? `UTC${zoneName}` : zoneName;
  let [daily, lastTime, lastText] = [true, NaN, ''];
  return (value) => {
    if (!daily || !(value instanceof Date)) return toCell(value);
    if (value.getTime() !== lastTime) {
      lastTime = value.getTime();
      lastText = DateTime.fromJSDate(value, { zone }).toFormat("yyyy-MM-dd'T'HH:mm:ss.SSSZZ");
      daily = lastText.includes('T00:00:00.000');
    }
    return daily ? lastText : value;
  };
}
