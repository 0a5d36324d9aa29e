// Writes the two API pages from the C headers and the package's types. With --check it fails if they are out of date.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import ts from 'typescript';

const HEADERS = 'include/relume';
/** The others follow by name. */
const FIRST_HEADERS = ['host.h', 'display.h', 'textures.h', 'scene.h'];
/** The page lists these in the order that a program meets them, and then describes all by name. */
const FIRST_NAMES = [
  'RenderHost',
  'Display',
  'Surface',
  'Blender',
  'TextureManager',
  'SceneBuilder',
  'Canvas',
  'CanvasRenderingContext2D',
  'CriticalPicture',
  'CkPicture',
];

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

interface Declared {
  /** The statements that declare each export, and each name that those use. */
  statements: Map<string, Set<ts.Node>>;
  exported: Set<string>;
  /** The values of types that are computed from tables, by the types' text. */
  spelt: Map<string, string>;
}

/** Undefined unless the type is a choice of strings that its text does not show. */
function spellOut(node: ts.Node, checker: ts.TypeChecker): string | undefined {
  if (!ts.isIndexedAccessTypeNode(node) && !(ts.isTypeReferenceNode(node) && node.typeArguments)) return undefined;
  const type = checker.getTypeFromTypeNode(node);
  if (!type.isUnion() || !type.types.every((each) => each.isStringLiteral())) return undefined;
  return type.types.map((each) => `'${each.value}'`).join(' | ');
}

function findDeclarations(): Declared {
  const entry = resolve('dist/exports.d.ts');
  const program = ts.createProgram([entry], { module: ts.ModuleKind.Node16, types: [] });
  const checker = program.getTypeChecker();
  const exports = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)!)!);
  const found: Declared = {
    statements: new Map(),
    exported: new Set(exports.map(({ name }) => name)),
    spelt: new Map(),
  };
  const visit = (node: ts.Node): void => {
    const values = spellOut(node, checker);
    if (values) found.spelt.set(node.getText(), values);
    else if (ts.isIdentifier(node)) add(checker.getSymbolAtLocation(node));
    else ts.forEachChild(node, visit);
  };
  const add = (named?: ts.Symbol): void => {
    const symbol = named && named.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(named) : named;
    for (const declaration of symbol?.declarations ?? []) {
      const statement = ts.isVariableDeclaration(declaration) ? declaration.parent.parent : declaration;
      const { parent } = statement;
      if (!symbol || !parent || !ts.isSourceFile(parent) || !parent.fileName.startsWith(resolve('dist'))) continue;
      const statements = found.statements.get(symbol.name) ?? new Set();
      if (statements.has(statement)) continue;
      found.statements.set(symbol.name, statements.add(statement));
      visit(statement);
    }
  };
  exports.forEach(add);
  return found;
}

function describeDeclaration(name: string, { statements, exported, spelt }: Declared): string {
  const [first, ...others] = statements.get(name)!;
  const comment = first.getFullText().slice(0, first.getLeadingTriviaWidth()).trim();
  let code = [first.getText(), ...others.map((statement) => statement.getFullText().trim())]
    .join('\n')
    .replace(/^(export )?(declare )?/gm, '')
    .replace(/^ *#private;\n/gm, '');
  for (const [text, values] of spelt) code = code.replaceAll(text, values);
  const prose = `${exported.has(name) ? '' : 'Not exported. '}${toProse(comment)}`;
  return section(name, prose.trim(), 'ts', code);
}

function pageOfJavaScript(): string {
  const declared = findDeclarations();
  const names = [...declared.statements.keys()].sort((a, b) => a.localeCompare(b, 'en'));
  const index = FIRST_NAMES.map((name) => `[\`${name}\`](#${name.toLowerCase()})`).join(',\n');
  const sections = names.map((name) => describeDeclaration(name, declared));
  return `${preface('The JavaScript API', "the package's types")}\nStart with ${index}.\n${sections.join('')}`;
}

for (const [path, page] of Object.entries({ 'docs/api-c.md': pageOfC(), 'docs/api-js.md': pageOfJavaScript() })) {
  if (!process.argv.includes('--check')) {
    writeFileSync(path, page);
  } else if (readFileSync(path, 'utf8') !== page) {
    console.error(`${path} is out of date: run 'make docs'`);
    process.exitCode = 1;
  }
}
