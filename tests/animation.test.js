// The whole job, from each language: load files of every format and animate them in a window.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chooseFiles, makeStage, modelLastFrame, PROGRAMS } from './support/animation.js';
import { assertAgreement, assertPixels, differences } from './support/pixels.js';

test('both programs put the right picture on screen, on both back ends', async (t) => {
  const files = await chooseFiles(t);
  const [play, model] = [await makeStage(t, files), modelLastFrame(files)];
  const pictures = [];
  for (const backend of ['cpu', 'vulkan']) {
    const [js, c] = [await play(PROGRAMS.JavaScript, backend), await play(PROGRAMS.C, backend)];
    assert.deepEqual([js.output, c.output], Array(2).fill(`shown: ${backend}\n`));
    assert.ok(js.frames.equals(c.frames), 'C and JavaScript drew different frames');
    // Decoders of lossy formats may differ by a level or two.
    assertPixels(
      js.last,
      model,
      model.allowed.map((allowed) => allowed + 2),
    );
    pictures.push(js.last);
  }
  t.diagnostic(assertAgreement(differences(...pictures), 'the last frame'));
});
