import { type Estimate, estimateSchema } from '@driftline/rates/record';
import { printable } from '@driftline/schema';
import Papa from 'papaparse';
import * as z from 'zod';

interface Column {
  /** The field's path in an estimate, joined by dots. A figure's value takes the figure's own name. */
  name: string;
  read: (estimate: Estimate) => unknown;
}

/** Those of daily and of intraday symbols, which one run may mix. */
const HORIZONS = [1, 2, 4, 5, 8, 16, 21, 32, 64, 128];
const USUAL_PARAMS = ['alpha', 'beta', 'sigma', 'gamma'];
/** A spreadsheet takes text that starts so for a formula. */
const FORMULA = /^\s*[=+\-@]/;

/**
 * Estimates as CSV: a header, then a row for each. The columns follow from the sections and models that the first
 * estimate was asked for, never from its figures, so a null is an empty cell and the header holds for the whole run.
 */
export class EstimateCsv {
  private columns?: Column[];

  /** `paramsOf` gives the names of a model's parameters, which an estimate does not show while the model is null. */
  constructor(private readonly paramsOf: (model: string) => string[] = () => USUAL_PARAMS) {}

  /** The estimate's line, after the header if it is the first. */
  format(estimate: Estimate): string {
    const rows: unknown[][] = [];
    if (!this.columns) {
      this.columns = this.columnsFor(estimate);
      rows.push(this.columns.map(({ name }) => name));
    }
    rows.push(this.columns.map(({ read }) => cellOf(read(estimate))));
    return `${Papa.unparse(rows, { newline: '\n', escapeFormulae: FORMULA })}\n`;
  }

  private columnsFor(first: Estimate): Column[] {
    const { shape } = estimateSchema;
    const special: Partial<Record<string, () => Column[]>> = {
      // The grid moves with the window, so a curve's points would mean something else in each row.
      curve: () =>
        flatten(
          shape.curve.unwrap().pick({ bandwidth: true, driftBandwidth: true, densityBandwidth: true }),
          'curve',
          ({ curve }) => curve,
        ),
      volByHorizon: () =>
        HORIZONS.map((horizon) => ({
          name: `volByHorizon.${horizon}`,
          read: ({ volByHorizon }) => volByHorizon.find(({ steps }) => steps === horizon)?.vol,
        })),
      models: () =>
        Object.keys(first.models).flatMap((model) => {
          const names = new Set([...this.paramsOf(model), ...Object.keys(first.models[model]?.params ?? {})]);
          const { params, ...tests } = shape.models.valueType.unwrap().shape;
          const flat = z.object({
            ...Object.fromEntries([...names].map((name) => [name, params.valueType])),
            ...tests,
          });
          return flatten(flat, `models.${model}`, ({ models }) => ({
            ...models[model],
            ...models[model]?.params,
          }));
        }),
      regimes: () => {
        const { components, ...whole } = shape.regimes.unwrap().shape;
        const { name, ...fields } = components.element.shape;
        const each = name.options.flatMap((regime) =>
          flatten(z.object(fields), `regimes.${regime}`, ({ regimes }) =>
            regimes?.components.find((component) => component.name === regime),
          ),
        );
        return [...each, ...flatten(z.object(whole), 'regimes', ({ regimes }) => regimes)];
      },
      notes: () => [
        { name: 'notes', read: ({ notes }) => notes.map(({ field, code }) => `${field}:${code}`).join(' ') },
      ],
    };
    const columns = Object.entries(shape)
      .filter(([field]) => field in first || field === 'volWithClosures')
      .flatMap(
        ([field, type]) =>
          special[field]?.() ?? flatten(type, field, (estimate) => estimate[field as keyof Estimate]),
      );
    return [...columns, { name: 'other', read: (estimate) => beyond(first, estimate) }];
  }
}

/** The sections and models that have no columns, as when a symbol has options of its own. */
function beyond(first: Estimate, estimate: Estimate): object | undefined {
  const others: (readonly [string, unknown])[] = [
    ...Object.entries(estimate).filter(([field]) => !(field in first) && field !== 'volWithClosures'),
    ...Object.entries(estimate.models)
      .filter(([model]) => !(model in first.models))
      .map(([model, fit]) => [`models.${model}`, fit] as const),
  ];
  return others.length > 0 ? Object.fromEntries(others) : undefined;
}

/** A column for each field of nested objects. Anything else, a list included, is one column. */
function flatten(type: z.core.$ZodType, name: string, read: Column['read']): Column[] {
  if (type instanceof z.ZodNullable || type instanceof z.ZodOptional)
    return flatten(type.unwrap(), name, read);
  if (!(type instanceof z.ZodObject)) return [{ name, read }];
  return Object.entries<z.core.$ZodType>(type.shape).flatMap(([field, inner]) =>
    flatten(
      inner,
      field === 'value' ? name : `${name}.${field}`,
      (estimate) => (read(estimate) as Record<string, unknown> | null | undefined)?.[field],
    ),
  );
}

function cellOf(value: unknown): unknown {
  if (typeof value === 'string') return printable(value);
  return typeof value === 'object' && value !== null ? printable(JSON.stringify(value)) : value;
}
