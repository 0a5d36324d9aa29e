// Runs the C tests, with a compositor for those that open windows. The sanitizers run this file on their own builds.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { chooseFiles, makeStage, PROGRAMS } from './support/animation.js';
import { startSway } from './support/compositor.js';
import { BUILD, ROOT, run } from './support/system.js';

for (const name of readdirSync(join(ROOT, 'tests/c')).filter((file) => file.endsWith('_test.c'))) {
  test(name, async (t) => {
    const { env } = await startSway(t, 64, 48);
    const { status, output } = await run(t, [join(BUILD, 'tests', name.slice(0, -2))], { env, timeout: 300_000 });
    assert.equal(status, 0, output);
    assert.match(output, /PASSED {2}\] [1-9]/);
  });
}

test('animate.c', async (t) => {
  const play = await makeStage(t, await chooseFiles(t));
  for (const backend of ['cpu', 'vulkan'])
    assert.equal((await play(PROGRAMS.C, backend)).output, `shown: ${backend}\n`);
});
