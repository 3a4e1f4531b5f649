import { defineConfig } from 'tsdown';
import page from './apps/dashboard/tsdown.config.ts';
import manifest from './package.json' with { type: 'json' };

const subpaths = Object.keys(manifest.exports)
  .filter((subpath) => subpath !== './package.json')
  .map((subpath) => subpath.slice(2));

const shared = { fixedExtension: false, clean: false, logLevel: 'warn' } as const;

export default defineConfig([
  {
    ...shared,
    entry: Object.fromEntries(subpaths.map((name) => [name, `packages/${name}/src/index.ts`])),
    outDir: 'dist/lib',
    dts: process.env.DRIFTLINE_SKIP_TYPES ? false : { eager: true },
    deps: { onlyBundle: false },
  },
  {
    ...shared,
    entry: { driftline: 'apps/ingest/src/main.ts' },
    dts: false,
    // What every run loads is inlined: resolving these file by file takes longer than replaying 70 years.
    deps: {
      alwaysBundle: [/^(rxjs|zod|commander|ml-matrix|udsv|papaparse|d3-random|pure-rand)(\/|$)/],
      onlyBundle: false,
    },
  },
  ...page.map((config) => ({ ...shared, ...config })),
]);
