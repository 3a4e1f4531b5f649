import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

const portable = ['rxjs', 'rxjs/*', 'kafkajs'];

/** Which layers each layer may import. docs/architecture.md draws the same picture. */
const depConstraints = [
  { sourceTag: 'numerics', onlyDependOnLibsWithTags: [], bannedExternalImports: portable },
  { sourceTag: 'core', onlyDependOnLibsWithTags: ['numerics'], bannedExternalImports: portable },
  { sourceTag: 'schema', onlyDependOnLibsWithTags: [], bannedExternalImports: portable },
  { sourceTag: 'estimator', onlyDependOnLibsWithTags: ['numerics', 'core'], bannedExternalImports: portable },
  {
    sourceTag: 'rates',
    onlyDependOnLibsWithTags: ['numerics', 'core', 'estimator', 'schema'],
    bannedExternalImports: portable,
  },
  {
    sourceTag: 'pipeline',
    onlyDependOnLibsWithTags: ['core', 'rates', 'schema'],
    bannedExternalImports: ['kafkajs'],
  },
  { sourceTag: 'transport', onlyDependOnLibsWithTags: ['schema', 'rates', 'transport'] },
  {
    sourceTag: 'page',
    onlyDependOnLibsWithTags: ['schema', 'rates', 'transport'],
    bannedExternalImports: ['kafkajs'],
  },
  {
    sourceTag: 'app',
    onlyDependOnLibsWithTags: ['core', 'rates', 'schema', 'pipeline', 'transport', 'page'],
    bannedExternalImports: ['kafkajs'],
  },
  { sourceTag: 'tool', onlyDependOnLibsWithTags: ['*'] },
];

export default defineConfig(
  { ignores: ['**/dist', '.nx', '.cache'] },
  js.configs.recommended,
  typescript.configs.strict,
  { files: ['**/*.js'], rules: { 'no-undef': 'off' } }, // tsc checks these
  { files: ['**/*.test.ts'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  {
    files: ['**/*.ts'],
    ignores: ['**/*.test.ts', '*.config.ts'],
    extends: [typescript.configs.recommendedTypeCheckedOnly],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { '@nx': nx },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@nx/enforce-module-boundaries': [
        'error',
        {
          depConstraints,
          checkDynamicDependenciesExceptions: ['@driftline/**'],
        },
      ],
    },
  },
  {
    files: ['packages/{numerics,core,kernel,gmm,em,rates,schema}/**/*.ts'],
    ignores: ['**/*.test.ts'],
    rules: {
      'no-restricted-imports': ['error', { patterns: [{ group: ['node:*'], message: 'Runs in browsers.' }] }],
    },
  },
);
