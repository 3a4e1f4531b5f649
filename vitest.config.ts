import { defineConfig } from 'vitest/config';

// Nx forces colour on its tasks, and the programs that tests start and read would inherit that.
delete process.env.FORCE_COLOR;

export default defineConfig({
  test: {
    include: ['{packages,apps,tools}/**/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 300_000,
    maxWorkers: 2,
  },
});
