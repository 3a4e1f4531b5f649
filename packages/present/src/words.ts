/** `1,440`. */
export const formatCount = (value: number): string => value.toFixed().replace(/\B(?=(\d{3})+$)/g, ',');

/** `3m`, or `10y`. */
export const formatTenor = (years: number): string =>
  years < 1 ? `${Number((12 * years).toPrecision(2))}m` : `${Number(years.toFixed(2))}y`;

/** A time in UTC, followed by `zone`; at midnight, the date alone. */
export function formatMoment(time: number | string, zone = ''): string {
  const [date, clock] = new Date(time).toISOString().split('T');
  return clock === '00:00:00.000Z' ? date : `${date} ${clock.slice(0, 8)}${zone}`;
}

/** `1,440 observations, 252 a year`. */
export function formatSample(observations: number, perYear: number): string {
  return `${formatCount(observations)} observation${observations === 1 ? '' : 's'}, ${formatCount(perYear)} a year`;
}

/** With a capital first letter, if that is a Latin one: β stays β. */
export const capitalised = (text: string): string => text.replace(/^[a-z]/, (first) => first.toUpperCase());
