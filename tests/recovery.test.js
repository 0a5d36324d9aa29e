// What the application hears of a loss, and the ladder from a new device down to the CPU and back.
import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { startSway } from './support/compositor.js';
import { assertPixels, noise, paint, RED, BLUE } from './support/pixels.js';
import { BACKENDS, open } from './support/renderers.js';
import { eventually, needs, run, script, seededRandom, start, temporaryFolder, VKFAULT } from './support/system.js';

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
    const presents = () => display.stats().surfaces[0];
    let before;
    display.connect('context-lost', () => console.log('lost'));
    display.connect('context-created', ({ backend }) =>
      console.log(before && presents().frames <= before.frames ? 'not drawn' : backend),
    );
    const blender = await (await display.createSurface({ width: 64, height: 64 })).createBlender();
    const id = await blender.textures.fromBitmapData({ data: Uint8Array.of(255, 0, 0, 255), width: 1, height: 1 });
    await blender.update(new GL.SceneBuilder().addColor('blue').addTexture(id, 0, 0, 32, 64).build());
    await new Promise((resolve) => setTimeout(resolve, 200));
    before = presents();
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
    return { trigger, reaches, finish };
  }

  test('an application that draws nothing is repainted without its help', async (t) => {
    const { trigger, reaches, finish } = await startStill(t, '--lose-file');
    writeFileSync(trigger, '');
    await reaches(/^shown\nlost\nvulkan\n$/);
    await finish();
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

  test('Dispose does not wait out the deadline of a device that hangs', async (t) => {
    const body = async (GL, trigger) => {
      const [{ writeFileSync: write }, { setTimeout: sleep }] = [
        await import('node:fs'),
        await import('node:timers/promises'),
      ];
      const display = await GL.RenderHost.Connect('headless', { backend: 'vulkan' });
      const blender = await (await display.createSurface({ width: 9, height: 9 })).createBlender();
      write(trigger, '');
      blender.update(new GL.SceneBuilder().build()).catch(({ code }) => console.log(code));
      await sleep(500);
      GL.RenderHost.Dispose();
    };
    const [trigger, path] = ['trigger', 'report'].map((name) => join(temporaryFolder(t), name));
    const command = [VKFAULT, '--quiet', '--report', path, '--hang-file', trigger, '--', ...script(body, trigger)];
    assert.deepEqual(await run(t, command), { status: 0, output: 'ERR_CLOSED\n' });
    const { devices_created, devices_hung } = JSON.parse(readFileSync(path));
    assert.deepEqual([devices_created, devices_hung], [1, 1]); // after the deadline it would have made another
  });

  test('a loseContext that waits for the GPU ends when the compositor dies', async (t) => {
    const body = async (GL, trigger) => {
      const display = await GL.RenderHost.Connect(undefined, { backend: 'vulkan' });
      display.connect('context-created', ({ backend }) => console.log(backend));
      (await import('node:fs')).writeFileSync(trigger, '');
      await display.loseContext();
      await display.close();
    };
    const [sway, trigger] = [await startSway(t, 64, 64), join(temporaryFolder(t), 'trigger')];
    const program = start(t, [VKFAULT, '--quiet', '--gone-file', trigger, '--', ...script(body, trigger)], sway);
    await program.printed(/cpu/);
    await sway.kill();
    assert.deepEqual(await program.ended, { status: 0, output: 'cpu\n' });
  });

  for (const meanwhile of ['drawing', 'idle']) {
    test(`the layers of groups that are gone leave the device while it is ${meanwhile}`, async (t) => {
      const body = async (GL, how) => {
        const display = await GL.RenderHost.Connect('headless', { backend: 'vulkan' });
        display.connect('context-lost', ({ reason }) => console.log(reason));
        const blender = await (await display.createSurface({ width: 512, height: 512 })).createBlender();
        const builder = new GL.SceneBuilder();
        for (let i = 0; i < 60; i++) builder.pushOpacity(0.9).addColor('#f008');
        await blender.update(builder.build());
        if (how === 'idle') await new Promise((resolve) => setTimeout(resolve, 3500));
        else for (let i = 0; i < 250; i++) await blender.update(builder.build());
        const id = await blender.textures.fromBitmapData({ data: new Uint8Array(32 << 20), width: 4096, height: 2048 });
        await blender.update(builder.addTexture(id, 0, 0).build());
        await display.close();
      };
      const command = [VKFAULT, '--quiet', '--memory-cap', '80', '--', ...script(body, meanwhile)];
      assert.deepEqual(await run(t, command), { status: 0, output: '' });
    });
  }

  test('a device with no memory to spare leaves its frames to the CPU, and is not lost', async (t) => {
    const { reaches, finish } = await startStill(t, '--memory-cap', '1');
    await reaches(/^shown\n$/);
    assert.equal((await finish()).leaked_memory_objects, 0);
  });
});
