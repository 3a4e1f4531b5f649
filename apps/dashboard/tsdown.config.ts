import type { UserConfig } from 'tsdown';

const browser = { platform: 'browser', dts: false } as const;

/** One bundle for each page, because a page is one file with its script inside. */
function page(name: string): UserConfig {
  return {
    ...browser,
    entry: { [name]: `apps/dashboard/src/${name}.ts` },
    outDir: 'dist/page',
    minify: true,
    deps: { alwaysBundle: [/./], onlyBundle: false },
  };
}

/** Browser bundles; paths are relative to the workspace root. */
const bundles: UserConfig[] = [
  page('report'),
  page('backtest'),
  {
    ...page('live'),
    copy: [
      'apps/dashboard/src/body.html',
      'apps/dashboard/src/*.css',
      'node_modules/uplot/dist/uPlot.min.css',
    ],
  },
  { ...browser, entry: { 'client.browser': 'packages/client/src/browser.ts' }, outDir: 'dist/lib' },
];
export default bundles;
