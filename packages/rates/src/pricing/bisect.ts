/** The last point on the way from `inside` to `outside` at which `holds` is true, to 2⁻⁴⁸ of the way. */
export function bisect(holds: (point: number) => boolean, inside: number, outside: number): number {
  for (let halving = 0; halving < 48; halving++) {
    const middle = (inside + outside) / 2;
    if (holds(middle)) inside = middle;
    else outside = middle;
  }
  return inside;
}
