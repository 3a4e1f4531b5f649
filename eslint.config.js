import { existsSync, readdirSync, readFileSync } from 'node:fs';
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
  { sourceTag: 'present', onlyDependOnLibsWithTags: ['schema'], bannedExternalImports: portable },
  { sourceTag: 'estimator', onlyDependOnLibsWithTags: ['numerics', 'core'], bannedExternalImports: portable },
  {
    sourceTag: 'rates',
    onlyDependOnLibsWithTags: ['numerics', 'core', 'estimator', 'schema', 'present'],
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
    onlyDependOnLibsWithTags: ['schema', 'present', 'rates', 'transport'],
    bannedExternalImports: ['kafkajs'],
  },
  {
    sourceTag: 'app',
    onlyDependOnLibsWithTags: ['core', 'rates', 'schema', 'present', 'pipeline', 'transport', 'page'],
    bannedExternalImports: ['kafkajs'],
  },
  { sourceTag: 'testing', onlyDependOnLibsWithTags: [] },
  { sourceTag: 'tool', onlyDependOnLibsWithTags: ['*'] },
];

/** Every specifier that a workspace lists under `exports`. */
const entries = ['packages', 'apps', 'tools']
  .flatMap((folder) => readdirSync(`${import.meta.dirname}/${folder}`).map((name) => `${folder}/${name}`))
  .map((project) => `${import.meta.dirname}/${project}/package.json`)
  .filter((file) => existsSync(file))
  .map((file) => JSON.parse(readFileSync(file, 'utf8')))
  .flatMap(({ name, exports = {} }) => Object.keys(exports).map((subpath) => name + subpath.slice(1)));

const specifier = ':matches(ImportDeclaration, ImportExpression, ExportNamedDeclaration) > Literal.source';
const explicitExports = [
  { selector: 'ExportAllDeclaration', message: 'Name each export.' },
  {
    selector: `${specifier}[value=/^@driftline/]${entries.map((entry) => `[value!="${entry}"]`).join('')}`,
    message: "A deep import. Import one of the entries that the workspace's package.json lists.",
  },
];
const recordOnly = {
  selector: `${specifier}[value=/^@driftline.rates(?!.record$)/]`,
  message: 'This loads the estimators. Import @driftline/rates/record.',
};

const boundaries = (depConstraints) => ({
  '@nx/enforce-module-boundaries': [
    'error',
    { depConstraints, checkDynamicDependenciesExceptions: ['@driftline/**'] },
  ],
});

export default defineConfig(
  { ignores: ['**/dist', '.nx', '.cache'] },
  js.configs.recommended,
  typescript.configs.strict,
  { plugins: { '@nx': nx }, rules: { 'no-restricted-syntax': ['error', ...explicitExports] } },
  { files: ['**/*.js'], rules: { 'no-undef': 'off' } }, // tsc checks these
  {
    files: ['**/*.test.ts'],
    // A test may import from any layer, but not in a cycle, nor by a path into another project.
    rules: { '@typescript-eslint/no-non-null-assertion': 'off', ...boundaries([]) },
  },
  {
    files: ['**/*.ts'],
    ignores: ['**/*.test.ts', '*.config.ts'],
    extends: [typescript.configs.recommendedTypeCheckedOnly],
    // One program for the workspace: one for each project would check the shared packages many times over.
    languageOptions: { parserOptions: { project: 'tsconfig.json', tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      ...boundaries(depConstraints),
    },
  },
  {
    // The transports and the page.
    files: ['packages/{client,files,kafka}/**/*.ts', 'apps/dashboard/**/*.ts'],
    ignores: ['**/*.test.ts'],
    rules: { 'no-restricted-syntax': ['error', ...explicitExports, recordOnly] },
  },
  {
    files: ['packages/{numerics,core,kernel,gmm,em,rates,schema,present}/**/*.ts'],
    ignores: ['**/*.test.ts'],
    rules: {
      'no-restricted-imports': ['error', { patterns: [{ group: ['node:*'], message: 'Runs in browsers.' }] }],
      'no-restricted-globals': ['error', 'Buffer', 'process'],
    },
  },
);
