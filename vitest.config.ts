import { defaultExclude, defineConfig } from 'vitest/config';

// Nx forces colour on its tasks, and the programs that tests start and read would inherit that.
delete process.env.FORCE_COLOR;

const CLUSTER_TESTS = '{packages,apps,tools}/**/*.cluster.test.ts';

// Tests of a cluster's faults take minutes, so only `npm run test:cluster` runs them.
export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === 'cluster' ? CLUSTER_TESTS : '{packages,apps,tools}/**/*.test.ts'],
    exclude: mode === 'cluster' ? defaultExclude : [...defaultExclude, CLUSTER_TESTS],
    testTimeout: mode === 'cluster' ? 300_000 : 120_000,
    hookTimeout: 300_000,
    maxWorkers: 2,
  },
}));
