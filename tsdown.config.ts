import { resolve } from 'node:path';
import { defineConfig, type UserConfig } from 'tsdown';
import page from './apps/dashboard/tsdown.config.ts';
import manifest from './package.json' with { type: 'json' };
import { gatherLicences } from './tools/package/licences.ts';

const subpaths = Object.keys(manifest.exports)
  .filter((subpath) => subpath !== './package.json')
  .map((subpath) => subpath.slice(2));

/** The estimate's schema is made of the sections' declarations, so its public entry lives with them. */
const entries: Partial<Record<string, string>> = { schema: 'packages/rates/src/record/schema.ts' };

const shared = {
  fixedExtension: false,
  clean: false,
  logLevel: 'warn',
  checks: { pluginTimings: false },
  // Inlined packages repeat their licence in every file; it is kept once, beside the bundles.
  outputOptions: { comments: { legal: false } },
  plugins: [gatherLicences('dist/THIRD-PARTY-LICENCES.txt')],
} satisfies UserConfig;

export default defineConfig([
  {
    ...shared,
    entry: Object.fromEntries(
      subpaths.map((name) => [name, entries[name] ?? `packages/${name}/src/index.ts`]),
    ),
    outDir: 'dist/lib',
    // Most of the libraries run in browsers too, so the chunks that they share must not load Node's modules.
    platform: 'neutral',
    inputOptions: { resolve: { mainFields: ['module', 'main'] } },
    dts: process.env.DRIFTLINE_SKIP_TYPES ? false : { eager: true },
    deps: { onlyBundle: false, neverBundle: [/^node:/] },
  },
  {
    ...shared,
    entry: {
      driftline: 'apps/ingest/src/main.ts',
      'shard-thread': 'apps/ingest/src/threads/shard-thread.ts',
    },
    dts: false,
    outputOptions: { comments: false },
    // Scanning the indentation takes 15 ms at every start. Names stay, for stack traces.
    minify: { compress: false, mangle: false },
    // Their Node entries are CommonJS, from which nothing unused can be dropped.
    alias: {
      rxjs: resolve('node_modules/rxjs/dist/esm/index.js'),
      'ml-matrix': resolve('node_modules/ml-matrix/src/index.js'),
    },
    // What every run loads is inlined: resolving these file by file takes longer than replaying 70 years.
    deps: {
      alwaysBundle: [
        /^(rxjs|zod|commander|ml-matrix|udsv|papaparse|d3-random|pure-rand|encoding-sniffer|@exodus\/bytes)(\/|$)/,
      ],
      onlyBundle: false,
    },
  },
  ...page.map((config) => ({ ...shared, ...config })),
]);
