import { commonNotes, declarations, estimateSchema, windowNotes } from '@driftline/rates/record';
import { figureSchema } from '@driftline/schema';
import * as z from 'zod';
import { table } from './table.ts';

type Schema = z.core.JSONSchema.JSONSchema;

/** A value's type in words, and the fields inside it, by the rest of their paths. */
function shapeOf(schema: Schema): { type: string; inside?: [string, Schema][] } {
  const { anyOf, items, properties, additionalProperties } = schema;
  const within = (prefix: string, each: unknown, word: string): ReturnType<typeof shapeOf> => {
    const { type, inside } = shapeOf(each as Schema);
    return {
      type: `${word} ${type.includes(' or ') ? `(${type})` : type}`,
      inside: inside?.map(([path, field]) => [prefix + path, field]),
    };
  };
  if (anyOf) {
    const shapes = anyOf.map(shapeOf);
    return { type: shapes.map(({ type }) => type).join(' or '), inside: shapes[0].inside };
  }
  if (items) return within('[]', items, 'array of');
  if (additionalProperties) return within('.NAME', additionalProperties, 'map of');
  if (properties?.value && properties.low) return { type: 'figure' };
  if (properties) {
    const inside = Object.entries(properties as Record<string, Schema>);
    return {
      type: 'object',
      inside: inside.map(([name, field]) => [`.${name}`, optional(field, schema, name)]),
    };
  }
  return {
    type: schema.enum?.map((value) => `\`${value}\``).join(', ') ?? [schema.type].flat().join(' or '),
  };
}

function optional(field: Schema, parent: Schema, name: string): Schema {
  return { ...field, optional: !parent.required?.includes(name) };
}

function rowsOf(path: string, schema: Schema): string[][] {
  const { type, inside = [] } = shapeOf(schema);
  const meaning = schema.description === figureSchema.description ? '' : (schema.description ?? '');
  const rows = [[`\`${path}\``, schema.optional ? `${type}; optional` : type, meaning]];
  for (const row of inside.flatMap(([rest, field]) => rowsOf(path + rest, field))) {
    // Neighbours of one type whose names say it all share a row.
    const last = rows[rows.length - 1];
    if (last[1] === row[1] && !last[2] && !row[2]) last[0] += `, ${row[0]}`;
    else rows.push(row);
  }
  return rows;
}

const headingOf = (fields: object): string => `\`${Object.keys(fields).join('`, `')}\``;

/** The estimate's own fields, then each section's. */
export function fieldTables(): string[] {
  const record = z.toJSONSchema(estimateSchema);
  const fields = record.properties as Record<string, Schema>;
  const tableOf = (names: string[]): string =>
    table(
      ['field', 'type', 'meaning'],
      names.flatMap((name) => rowsOf(name, optional(fields[name], record, name))),
    );
  const own = Object.keys(fields).filter((name) => !declarations.some((section) => name in section.fields));
  return [
    '## The record',
    tableOf(own),
    ...declarations.flatMap((section) => [
      `## ${headingOf(section.fields)}`,
      tableOf(Object.keys(section.fields)),
    ]),
  ];
}

/** Every note code, under the section that gives it. */
export function noteTables(): string[] {
  const groups: [string, Record<string, string>][] = [
    ['Any section', commonNotes],
    ['`window`', windowNotes],
    ...declarations.map(({ fields, notes }): (typeof groups)[number] => [headingOf(fields), notes]),
  ];
  return groups.flatMap(([heading, notes]) => {
    const rows = Object.entries(notes).map(([code, meaning]) => [`\`${code}\``, meaning]);
    return rows.length ? [`## ${heading}`, table(['code', 'meaning'], rows)] : [];
  });
}
