/** How many of `count` ascending numbers, which lie `stride` apart in their array, are below `limit`. */
export function countBelow(numbers: Float64Array, limit: number, count = numbers.length, stride = 1): number {
  let low = 0;
  for (let high = count; low < high;) {
    const middle = (low + high) >> 1;
    if (numbers[middle * stride] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
