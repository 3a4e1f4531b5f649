// What importing the built client loads.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '@driftline/testing/command';
import { describe, expect, it } from 'vitest';

const { exports } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** The packages that a built file imports at load, and the workspaces whose code it holds, through all its chunks. */
function loadedBy(path) {
  const code = readFileSync(path, 'utf8');
  const workspaces = [...code.matchAll(/^\/\/#region packages\/(\w+)(.*)/gm)].map(([, name, file]) =>
    name === 'rates' && /\/record\/|\/(declarations?|view)\.ts$/.test(file) ? 'rates/record' : name,
  );
  const imports = [...code.matchAll(/^import (?:.* from )?"(.+)";$/gm)].flatMap(([, name]) =>
    name.startsWith('.') ? loadedBy(join(path, '..', name)) : name,
  );
  return [...new Set([...workspaces, ...imports])].sort();
}

describe('driftline/client', () => {
  it('holds no estimator, and leaves kafkajs until it is needed', () => {
    expect(loadedBy(join(root, exports['./client'].default))).toEqual([
      'client',
      'eventsource-parser',
      'kafka',
      'present',
      'rates/record',
      'rxjs',
      'schema',
      'zod',
    ]);
  });

  it('holds nothing of Kafka or Node in a browser', () => {
    expect(loadedBy(join(root, exports['./client'].browser))).toEqual([
      'client',
      'eventsource-parser',
      'present',
      'rates/record',
      'rxjs',
      'schema',
      'zod',
    ]);
  });
});
