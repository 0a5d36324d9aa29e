// The examples, run as a user runs them.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { startSway } from './support/compositor.js';
import { decodeElsewhere, writeSamples } from './support/files.js';
import { assertPixels, differences } from './support/pixels.js';
import { BUILD, eventually, ROOT, run, start, temporaryFolder } from './support/system.js';

const DEMO = [process.execPath, join(BUILD, 'programs/examples/demo/main.js')];

function countColors({ data }) {
  return new Set(new Uint32Array(data.buffer, data.byteOffset, data.length / 4)).size;
}

async function assertAnimatesUntilClosed(t, command, awaited) {
  const sway = await startSway(t, 640, 360);
  const program = start(t, command, { env: sway.env });
  await eventually(async () => {
    const [first, second] = [await sway.screenshot(), await sway.screenshot()];
    assert.ok(countColors(first) > 1000 && differences(first, second).some(Boolean));
  });
  await program.printed(awaited);
  await sway.command('kill');
  assert.equal((await program.ended).status, 0, program.output);
}

test('with no compositor the demo says so, and writes the frames around a loss', async (t) => {
  const cwd = temporaryFolder(t);
  const { status, output } = await run(t, DEMO, { cwd });
  assert.equal(status, 0, output);
  assert.match(output, /runs headless[^]*picture back in [\d.]+ ms[^]* 0 of 921600 pixels differ/);
  const [before, after] = await Promise.all(
    ['before', 'after'].map((when) => decodeElsewhere(readFileSync(join(cwd, `demo-${when}.png`)))),
  );
  assertPixels(after, before);
  assert.ok(countColors(before) > 1000);
});

test('the demo shows the files that it can, and names those that it cannot', async (t) => {
  const cwd = temporaryFolder(t);
  const files = (await writeSamples(cwd)).map(({ path }) => path);
  const some = await run(t, [...DEMO, ...files, 'absent.png'], { cwd });
  assert.equal(some.status, 0);
  assert.match(some.output, /absent\.png.*No such file[^]* 0 of \d+ pixels differ/);
  assert.equal((await run(t, [...DEMO, 'absent.png'], { cwd })).status, 1);
});

test('in a window the demo animates, loses its context and ends when it is closed', (t) =>
  assertAnimatesUntilClosed(t, DEMO, /picture back in/));

test('the slideshow animates its files and ends when it is closed', async (t) => {
  const files = (await writeSamples(temporaryFolder(t))).map(({ path }) => path);
  await assertAnimatesUntilClosed(t, [join(BUILD, 'slideshow'), ...files], /^$/);
});

test('the dashboard animates its charts and ends when it is closed', (t) =>
  assertAnimatesUntilClosed(t, [process.execPath, 'examples/dashboard.js'], /^$/));

test('the badge is drawn and saved with no compositor', async (t) => {
  const path = join(temporaryFolder(t), 'badge.png');
  assert.deepEqual(await run(t, [join(BUILD, 'badge'), path, 'Text']), { status: 0, output: '' });
  assert.ok(countColors(await decodeElsewhere(readFileSync(path))) > 500);
});

test("the README's program animates and ends when it is closed", (t) => {
  const [, program] = /```js\n([^]*?)```/.exec(readFileSync(join(ROOT, 'README.md'), 'utf8'));
  return assertAnimatesUntilClosed(t, [process.execPath, '--input-type=module', '--eval', program], /^$/);
});

const [OPENING, ...EXAMPLES] = [
  ...readFileSync(join(ROOT, 'docs/ownership.md'), 'utf8').matchAll(/```js\n([^]*?)```/g),
].map(([, code]) => code);

test('the examples on ownership print what they say', async (t) => {
  assert.ok(EXAMPLES.length >= 4);
  for (const example of EXAMPLES) {
    const output = [...example.matchAll(/\/\/ prints (.*\n)/g)].map(([, line]) => line).join('');
    const program = `${OPENING}${example}await display.close();`;
    assert.deepEqual(await run(t, [process.execPath, '--input-type=module', '--eval', program]), { status: 0, output });
  }
});

test("the manual's test of recovery passes", async (t) => {
  const [, program] = /```js\n([^]*?)```/.exec(readFileSync(join(ROOT, 'docs/recovery.md'), 'utf8'));
  assert.deepEqual(await run(t, [process.execPath, '--input-type=module', '--eval', program]), {
    status: 0,
    output: '1\n',
  });
});
