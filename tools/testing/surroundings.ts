// Prints what decides, outside the repository, which tests run and on what. Nx adds it to their cache key.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { browsers, findOnPath } from './programs.ts';

for (const names of [['java'], ['mvn'], ['kcat'], browsers]) console.log(findOnPath(names));

const data = process.env.DRIFTLINE_DATA;
for (const name of data ? [...readdirSync(data).sort(), '../reference/values.json'] : [])
  console.log(name, statSync(join(data ?? '', name), { throwIfNoEntry: false })?.mtimeMs);
