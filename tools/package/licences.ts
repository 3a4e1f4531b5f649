import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Rolldown } from 'tsdown';

/** A build plugin that gathers the licences of the packages inlined by any bundle, each text once, into `file`. */
export function gatherLicences(file: string): Rolldown.Plugin {
  const folders = new Set<string>();
  return {
    name: 'gather-licences',
    writeBundle(_, bundle) {
      for (const chunk of Object.values(bundle)) {
        for (const id of chunk.type === 'chunk' ? chunk.moduleIds : []) {
          const folder = /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0];
          if (folder) folders.add(folder);
        }
      }
      const packagesByText = new Map<string, string[]>();
      for (const folder of [...folders].sort()) {
        const names = readdirSync(folder).filter((name) => /^(licen[cs]e|notice)/i.test(name));
        const text = names.map((name) => readFileSync(join(folder, name), 'utf8').trim()).join('\n\n');
        packagesByText.set(text, [
          ...(packagesByText.get(text) ?? []),
          folder.replace(/^.*node_modules./, ''),
        ]);
      }
      const parts = [...packagesByText].map(([text, packages]) => `${packages.join('\n')}\n\n${text}\n`);
      mkdirSync(join(file, '..'), { recursive: true });
      writeFileSync(file, parts.join(`\n${'-'.repeat(80)}\n\n`));
    },
  };
}
