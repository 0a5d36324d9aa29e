// Loses the device at each call that can lose it, in turn, with faults injected from outside.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { chooseFiles, INTERFACE, makeStage, PROGRAMS } from './support/animation.js';
import { needs, temporaryFolder, VKFAULT } from './support/system.js';

async function sweep(t, command, { headless = false, faults = [], scale = 0.5 } = {}) {
  // Lavapipe and the validation layer take time by the pixels. At a quarter, each frame is redrawn whole.
  const play = await makeStage(t, await chooseFiles(t), { headless, scale });
  const path = join(temporaryFolder(t), 'report.json');
  const playWith = async (...options) => {
    const result = await play(
      [VKFAULT, '--validate', '--quiet', '--report', path, ...options, '--', ...command],
      'vulkan',
    );
    const report = JSON.parse(readFileSync(path));
    const { leaked_images, leaked_buffers, leaked_memory_objects, main_thread_used } = report;
    assert.deepEqual([leaked_images, leaked_buffers, leaked_memory_objects, main_thread_used], [0, 0, 0, false]);
    assert.equal(report.devices_destroyed, report.devices_created);
    assert.doesNotMatch(result.output, /Validation Error/);
    return { ...result, report };
  };

  const unharmed = await playWith();
  let at = 1;
  for (; ; at++) {
    const lose = () => playWith('--lose-at', `${at}`, ...faults);
    const first = await lose();
    // An idle device is probed every second, so on a busy machine the loss can come just as the program is told to end.
    const cameTooLate = first.report.losable_calls >= at && !first.told.includes('lost');
    const { frames, output, report } = cameTooLate ? await lose() : first;
    if (report.losable_calls < at) break;
    const events = output.replace('shown: vulkan\n', '');
    assert.match(events, /^lost: VK_ERROR_DEVICE_LOST in vk\w+\ncreated: vulkan\n$/, `call ${at}:\n${output}`);
    assert.ok(frames.equals(unharmed.frames), `the frames differ after a loss at call ${at}`);
  }
  assert.ok(at > (headless ? 40 : 100), `there were only ${at - 1} losable calls`);
  t.diagnostic(`${at - 1} losable calls`);
}

describe('the same frames come after a loss at any call', { ...needs(VKFAULT), concurrency: 2 }, () => {
  const faults = ['--waits-succeed'];
  test('in a window, from JavaScript, with text, paths, clips and filters', (t) => sweep(t, INTERFACE));
  test('in a window, from C', (t) => sweep(t, PROGRAMS.C, { scale: 0.25 }));
  test('in a window, when waits succeed on the lost device', (t) => sweep(t, PROGRAMS.C, { faults, scale: 0.25 }));
  test('headless', (t) => sweep(t, PROGRAMS.JavaScript, { headless: true }));
  test('headless, when waits succeed on the lost device', (t) => sweep(t, PROGRAMS.C, { headless: true, faults }));
});
