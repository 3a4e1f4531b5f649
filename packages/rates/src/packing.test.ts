import { afterEach, expect, it, vi } from 'vitest';
import { pack, unpack } from './packing.ts';

afterEach(() => vi.unstubAllGlobals());

it("packs and unpacks every bit without Node's Buffer, as in a browser", () => {
  const data = { single: [1, -0, 0.5], parts: [{ double: [0.1, 5e-324, NaN] }], none: [], name: 'a' };
  const single = Buffer.from(Float32Array.from(data.single).buffer).toString('base64');
  vi.stubGlobal('Buffer', undefined);
  const packed = pack(data);
  const restored = unpack(JSON.parse(JSON.stringify(packed)));
  vi.unstubAllGlobals();
  expect(packed).toMatchObject({ single: { f32: single } });
  expect(restored).toEqual(data);
});
