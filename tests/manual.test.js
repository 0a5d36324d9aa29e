// The manual: each of its programs runs and prints what it says, and each of its links leads somewhere.
import assert from 'node:assert/strict';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { encodeImage } from 'relume';
import { decodeElsewhere } from './support/files.js';
import { pixelAt } from './support/pixels.js';
import { ROOT, run, temporaryFolder } from './support/system.js';

const PAGES = readdirSync(join(ROOT, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
const read = (page) => readFileSync(join(ROOT, page), 'utf8');

const TEAL = [0, 128, 128, 255];
/** What the programs of a page write: a file, and a teal pixel in it. */
const WRITTEN = {
  'docs/canvas.md': [['hello.png', 280, 60]],
  'docs/getting-started.md': [['frame.png', 20, 20]],
  'docs/libraries.md': [
    ['chart.png', 300, 150],
    ['stage.png', 200, 150],
  ],
};

/** A project with the packages and the files that the programs name. */
async function makeProject(t, page) {
  const folder = temporaryFolder(t);
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(ROOT, join(folder, 'node_modules/relume'));
  for (const name of ['chart.js', 'konva'])
    symlinkSync(join(ROOT, 'node_modules', name), join(folder, 'node_modules', name));
  const font = execFileSync('fc-match', ['--format=%{file}', 'Liberation Sans'], { encoding: 'utf8' });
  for (const [name] of read(page).matchAll(/fonts\/[\w-]+\.\w+(?=')/g)) cpSync(font, join(folder, name));
  if (read(page).includes("'photo.jpg'")) {
    const photograph = { data: Buffer.alloc(6000 * 4000 * 4, 255), width: 6000, height: 4000 };
    writeFileSync(join(folder, 'photo.jpg'), await encodeImage(photograph, 'jpeg'));
  }
  return folder;
}

/** One that imports nothing goes on from the first of its page. */
function programsOf(page) {
  const blocks = [...read(page).matchAll(/```js\n([^]*?)```/g)].map(([, code]) => code);
  const programs = blocks.map((code) => (code.includes('import ') ? code : `${blocks[0]}${code}`));
  return programs.map((code) => (/\bdisplay\b/.test(code) ? `${code}await display.close();` : code));
}

for (const page of PAGES.filter((each) => programsOf(each).length)) {
  test(`the programs of ${page} do what it says`, async (t) => {
    const cwd = await makeProject(t, page);
    for (const program of programsOf(page)) {
      const output = [...program.matchAll(/\/\/ prints (.*\n)/g)].map(([, line]) => line).join('');
      assert.deepEqual(await run(t, [process.execPath, '--input-type=module', '--eval', program], { cwd }), {
        status: 0,
        output,
      });
    }
    for (const [file, x, y] of WRITTEN[page] ?? []) {
      const pixels = await decodeElsewhere(readFileSync(join(cwd, file)));
      assert.deepEqual([pixelAt(pixels, x, y), pixelAt(pixels, 1, 1)], [TEAL, [0, 0, 0, 0]], file);
    }
  });
}

test('every link leads to a file and a heading, and the README lists every page', () => {
  const anchorsOf = (path) =>
    [...readFileSync(path, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  for (const page of ['README.md', 'CONTRIBUTING.md', 'CHANGELOG.md', ...PAGES]) {
    const prose = read(page).replace(/```[^]*?```/g, '');
    for (const [link, file, anchor] of prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const path = file ? join(ROOT, dirname(page), file) : join(ROOT, page);
      assert.ok(existsSync(path) && (!anchor || anchorsOf(path).includes(anchor)), `${page}: ${link}`);
    }
  }
  assert.deepEqual(
    PAGES.filter((page) => !read('README.md').includes(`(${page})`)),
    [],
  );
});
