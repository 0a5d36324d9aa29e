// Runs the C tests, with a compositor for those that open windows. The sanitizers run this file on their own builds.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { chooseFiles, makeStage, PROGRAMS } from './support/animation.js';
import { startSmallCompositor, startSway } from './support/compositor.js';
import { BUILD, eventually, ROOT, run, start } from './support/system.js';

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

test('listen.c, with devices and monitors that come and go', async (t) => {
  const small = await startSmallCompositor(t);
  const program = start(t, [join(BUILD, 'tests/listen')], { env: small.env });
  await program.printed(/ready/);
  const use = ['enter 1 1', 'button 272 1', 'scroll 0 1 0', 'touch 0 1 1', 'slide 0 2 2', 'focus', 'layout de'];
  for (let round = 1; round <= 3; round++) {
    await small.command(...use, `scale ${round}`, 'key 13 1', 'key 13 0', 'key 18 1', 'monitor 0', 'monitor 1');
    await program.printed(new RegExp(`(é[^]*){${round}}`));
    if (round === 3) break;
    await small.command('devices 0', 'devices 7');
    await eventually(() => assert.equal(small.heard('get_keyboard').length, round + 1));
  }
  await small.kill();
  assert.equal((await program.ended).status, 0, program.output);
});
