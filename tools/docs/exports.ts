import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import ts from 'typescript';
import { table } from './table.ts';

export interface Export {
  name: string;
  /** `type` for what does not exist at run time. */
  kind: string;
  /** The first sentence of its doc comment. */
  summary: string;
}

const root = join(import.meta.dirname, '../..');

/** The exports of each published subpath, as the compiler finds them in the build's entries. */
export async function publishedExports(): Promise<[string, Export[]][]> {
  const build = (await import(pathToFileURL(join(root, 'tsdown.config.ts')).href)) as {
    default: [{ entry: Record<string, string> }];
  };
  const entries = Object.entries(build.default[0].entry);
  const program = ts.createProgram(
    entries.map(([, file]) => join(root, file)),
    { module: ts.ModuleKind.Preserve, types: [] },
  );
  const checker = program.getTypeChecker();
  const describe = (symbol: ts.Symbol): Export => {
    const target = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    const comment = ts.displayPartsToString(target.getDocumentationComment(checker)).replace(/\s+/g, ' ');
    const isTypeOnly = symbol.declarations?.some(ts.isTypeOnlyExportDeclaration);
    const kind = isTypeOnly
      ? undefined
      : (['Class', 'Function', 'Variable'] as const).find((flag) => target.flags & ts.SymbolFlags[flag]);
    return {
      name: symbol.name,
      kind: kind?.replace('Variable', 'constant').toLowerCase() ?? 'type',
      summary: comment.split(/(?<=\.) (?=[A-Z`])/)[0],
    };
  };
  return entries.map(([subpath, file]) => {
    const module = checker.getSymbolAtLocation(program.getSourceFile(join(root, file)) as ts.Node);
    const found = checker.getExportsOfModule(module as ts.Symbol).map(describe);
    return [subpath, found.sort((a, b) => a.name.localeCompare(b.name, 'en'))];
  });
}

/** A table for each subpath. Types without a comment, such as a function's options, are only named. */
export function exportTables(subpaths: [string, Export[]][]): string[] {
  return subpaths.flatMap(([subpath, found]) => {
    const rows = found.map(({ name, kind, summary }) => [`\`${name}\``, kind, summary]);
    const bare = rows.filter(([, kind, summary]) => kind === 'type' && !summary);
    return [
      `## \`driftline/${subpath}\``,
      table(
        ['export', 'kind', 'summary'],
        rows.filter((row) => !bare.includes(row)),
      ),
      ...(bare.length ? [`Further types: ${bare.map(([name]) => name).join(', ')}.`] : []),
    ];
  });
}
