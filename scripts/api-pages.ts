// Writes the two API pages from the C headers and the package's types. With --check it fails if they are out of date.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import ts from 'typescript';

const HEADERS = 'include/relume';
/** The others follow by name. */
const FIRST_HEADERS = ['host.h', 'display.h', 'textures.h', 'scene.h'];

const preface = (title: string, source: string): string =>
  `# ${title}\n\n\`make docs\` writes this page from ${source}. [Using Relume](using.md) has the rules that all calls share.\n`;
const section = (title: string, prose: string, language: string, code: string): string =>
  `\n## ${title}\n\n${prose && `${prose}\n\n`}\`\`\`${language}\n${code}\n\`\`\`\n`;
const toProse = (comment: string): string => comment.replace(/^\/\*+|\*\/$|^ \*(?: |$)/gm, '').trim();

function describeHeader(name: string): string {
  const text = readFileSync(`${HEADERS}/${name}`, 'utf8');
  const end = text.indexOf('*/') + 2;
  const code = text
    .slice(end)
    .replace(/^#ifdef __cplusplus\n#define RELUME_API[^]*?#endif\n/m, '')
    .replace(/^#(ifndef RELUME_\w+_H|define RELUME_\w+_H|include .*)\n|#endif\n$(?!\n)/gm, '')
    .replace(/^RELUME_API (.*[^;]\n)((?: +.*\n)*)/gm, (_, first: string, rest: string) => {
      return first + rest.replace(/^ {11}(?= {4})/gm, '');
    })
    .replace(/^RELUME_API /gm, '');
  return section(name, toProse(text.slice(0, end)), 'c', code.trim());
}

function pageOfC(): string {
  const others = readdirSync(HEADERS).filter((name) => name !== 'relume.h' && !FIRST_HEADERS.includes(name));
  const sections = [...FIRST_HEADERS, ...others.sort()].map(describeHeader);
  return preface('The C API', 'the headers, all of which `<relume/relume.h>` includes') + sections.join('');
}

/** The statements that declare the exports, and those that they name. */
function findDeclarations(): Map<string, Set<ts.Node>> {
  const entry = resolve('dist/exports.d.ts');
  const program = ts.createProgram([entry], { module: ts.ModuleKind.Node16, types: [] });
  const checker = program.getTypeChecker();
  const found = new Map<string, Set<ts.Node>>();
  const visit = (node: ts.Node): void => {
    if (ts.isIdentifier(node)) add(checker.getSymbolAtLocation(node));
    ts.forEachChild(node, visit);
  };
  const add = (named?: ts.Symbol): void => {
    const symbol = named && named.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(named) : named;
    for (const declaration of symbol?.declarations ?? []) {
      const statement = ts.isVariableDeclaration(declaration) ? declaration.parent.parent : declaration;
      const { parent } = statement;
      if (!symbol || !parent || !ts.isSourceFile(parent) || !parent.fileName.startsWith(resolve('dist'))) continue;
      const statements = found.get(symbol.name) ?? new Set();
      if (statements.has(statement)) continue;
      found.set(symbol.name, statements.add(statement));
      visit(statement);
    }
  };
  const module = checker.getSymbolAtLocation(program.getSourceFile(entry)!)!;
  checker.getExportsOfModule(module).forEach(add);
  return found;
}

function describeDeclaration([name, [first, ...others]]: [string, Set<ts.Node>]): string {
  const comment = first.getFullText().slice(0, first.getLeadingTriviaWidth()).trim();
  const code = [first.getText(), ...others.map((statement) => statement.getFullText().trim())]
    .join('\n')
    .replace(/^(export )?(declare )?/gm, '');
  return section(name, toProse(comment), 'ts', code.replace(/^ *#private;\n/gm, ''));
}

function pageOfJavaScript(): string {
  const declarations = [...findDeclarations()].sort(([a], [b]) => a.localeCompare(b, 'en'));
  return preface('The JavaScript API', "the package's types") + declarations.map(describeDeclaration).join('');
}

for (const [path, page] of Object.entries({ 'docs/api-c.md': pageOfC(), 'docs/api-js.md': pageOfJavaScript() })) {
  if (!process.argv.includes('--check')) {
    writeFileSync(path, page);
  } else if (readFileSync(path, 'utf8') !== page) {
    console.error(`${path} is out of date: run 'make docs'`);
    process.exitCode = 1;
  }
}
