// What the application hears of a loss, and the ladder from a new device down to the CPU and back.
import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { startSway } from './support/compositor.js';
import { assertPixels, noise, paint, RED, BLUE } from './support/pixels.js';
import { BACKENDS, open } from './support/renderers.js';
import { eventually, needs, script, seededRandom, start, temporaryFolder, VKFAULT } from './support/system.js';

for (const backend of BACKENDS) {
  test(`loseContext on ${backend} signals the loss, then the new context, and the picture is back`, async (t) => {
    const picture = noise(seededRandom(1), 300, 30, true);
    const { display, textures, blender, show } = await open(t, backend, picture);
    const seen = [];
    for (const name of ['context-lost', 'context-created']) display.connect(name, (value) => seen.push([name, value]));
    const id = await textures.fromBitmapData(picture);
    const updating = show((b) => b.addTexture(id, 0, 0));
    await display.loseContext();
    assert.deepEqual(seen, [
      ['context-lost', { reason: 'loseContext was called' }],
      ['context-created', { backend, device: display.device }],
    ]);
    assert.deepEqual(await updating, { dropped: false });
    assertPixels(await blender.readPixels(), picture);
  });
}

describe('with faults injected from outside', { ...needs(VKFAULT), concurrency: true }, () => {
  const PICTURE = paint(64, 64, (x) => (x < 32 ? RED : BLUE));

  /** Shows one scene, then only prints what it hears until its input ends. */
  async function showStill(GL) {
    const display = await GL.RenderHost.Connect(undefined, { backend: 'vulkan' });
    display.connect('context-lost', () => console.log('lost'));
    display.connect('context-created', ({ backend }) => console.log(backend));
    const blender = await (await display.createSurface({ width: 64, height: 64 })).createBlender();
    const id = await blender.textures.fromBitmapData({ data: Uint8Array.of(255, 0, 0, 255), width: 1, height: 1 });
    await blender.update(new GL.SceneBuilder().addColor('blue').addTexture(id, 0, 0, 32, 64).build());
    console.log('shown');
    process.stdin.resume().on('end', () => display.close());
  }

  /** `fault` is an option of the injector. One that takes a file gets `trigger`. */
  async function startStill(t, fault, value) {
    const sway = await startSway(t, 64, 64);
    const [trigger, path] = ['trigger', 'report'].map((name) => join(temporaryFolder(t), name));
    const command = [VKFAULT, '--quiet', '--report', path, fault, value ?? trigger, '--', ...script(showStill)];
    const program = start(t, command, { env: sway.env });
    const reaches = async (pattern) => {
      await program.printed(pattern);
      await eventually(async () => assertPixels(await sway.screenshot(), PICTURE));
    };
    const report = () => JSON.parse(readFileSync(path));
    const finish = async () => {
      program.child.stdin.end();
      assert.equal((await program.ended).status, 0, program.output);
      return report();
    };
    await reaches(/shown/);
    return { trigger, reaches, report, finish };
  }

  test('an application that draws nothing is repainted without its help', async (t) => {
    const { trigger, reaches, report, finish } = await startStill(t, '--lose-file');
    writeFileSync(trigger, '');
    await reaches(/^shown\nlost\nvulkan\n$/);
    const presentsAtLoss = report().presents;
    assert.equal((await finish()).presents, presentsAtLoss + 1);
  });

  test('the CPU draws while the GPU is away, and hands back when it returns', async (t) => {
    const { trigger, reaches, finish } = await startStill(t, '--gone-file');
    writeFileSync(trigger, '');
    await reaches(/^shown\nlost\ncpu\n$/);
    rmSync(trigger);
    await reaches(/^shown\nlost\ncpu\nvulkan\n$/);
    const report = await finish();
    assert.equal(report.devices_destroyed, report.devices_created);
  });

  test('when every device dies in its first frame the CPU takes over, with no tight loop', async (t) => {
    const { reaches, finish } = await startStill(t, '--lose-every', '3');
    await reaches(/^(lost\nvulkan\n){2}lost\ncpu\nshown\n$/);
    assert.ok((await finish()).devices_created < 12);
  });

  test('a device that hangs counts as lost', async (t) => {
    const { trigger, reaches, finish } = await startStill(t, '--hang-file');
    writeFileSync(trigger, '');
    await reaches(/^shown\nlost\nvulkan\n$/);
    assert.equal((await finish()).devices_hung, 1);
  });

  test('a device with no memory to spare leaves the drawing to the CPU', async (t) => {
    const { reaches, finish } = await startStill(t, '--memory-cap', '1');
    await reaches(/cpu\nshown\n$/);
    assert.equal((await finish()).leaked_memory_objects, 0);
  });
});
