// Floods, long runs and sudden ends. Each bound is a small part of what the fault in question would take.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startSway } from './support/compositor.js';
import { op, pictureFile, record } from './support/picture-file.js';
import { BACKENDS } from './support/renderers.js';
import { assertRuns, LONG, run, script, start } from './support/system.js';

const TIMEOUT = { timeout: LONG ? 3_600_000 : 120_000 };

/** The figures that a program prints last, as JSON. */
function figuresOf(t, { status, output }) {
  assert.equal(status, 0, output);
  const figures = output.trim().split('\n').at(-1);
  t.diagnostic(figures);
  return JSON.parse(figures);
}

/** Brings 2 GiB of scenes, pixels or drawing in a loop that never yields, and then sees what is left. */
async function flood(GL, socket, backend, kind) {
  const display = await GL.RenderHost.Connect(socket, { backend });
  const blender = await (await display.createSurface({ width: 320, height: 200 })).createBlender();
  const pixels = { data: new Uint8Array(2 ** 20).fill(128), width: 512, height: 512 };
  const id = await blender.textures.fromBitmapData(pixels);
  const transforms = new Float32Array(6 * 43_690).fill(-1e4);
  for (let i = 0; i < 40; i++) transforms.set([0.5, 0.05, 0, 1, i, i], 6 * i);
  // Every one of these is drawn, and still takes several times as long as sending it.
  if (kind === 'draw' || kind === 'picture') transforms.fill(-1e4, kind === 'draw' ? 6 : 36);
  const scene = () => new GL.SceneBuilder().addSprites(id, { transforms }).build();
  await blender.update(scene());
  const bytes = (await (await blender.capture()).sanitize()).serialize();
  console.log('shown');
  if (socket !== 'headless') await process.stdin[Symbol.asyncIterator]().next();

  const send = {
    scene: () => blender.update(scene()),
    picture: () => blender.textures.update(id, GL.CkPicture.deserialize(bytes)),
    update: () => blender.textures.update(id, { ...pixels, data: pixels.data.slice() }),
    draw: () => blender.textures.draw(id, scene()),
  }[kind];
  const before = process.memoryUsage.rss();
  let peak = 0;
  const calls = Array.from({ length: 2048 }, () => {
    peak = Math.max(peak, process.memoryUsage.rss() - before);
    return send();
  });
  const settled = (await Promise.all(calls)).length;
  console.log(JSON.stringify({ settled, peakMiB: peak >> 20 }));
  await display.close();
}

for (const backend of BACKENDS) {
  for (const state of ['visible', 'hidden']) {
    test(`a flood of scenes to a ${state} window does not pile up: ${backend}`, async (t) => {
      const sway = await startSway(t, 320, 200);
      const program = start(t, script(flood, sway.env.WAYLAND_DISPLAY, backend, 'scene'), {
        env: sway.env,
        ...TIMEOUT,
      });
      await program.printed(/shown/);
      if (state === 'hidden') await sway.command('workspace 2');
      program.child.stdin.end();
      const { settled, peakMiB } = figuresOf(t, await program.ended);
      assert.ok(settled === 2048 && peakMiB < 256);
    });
  }
}

for (const kind of ['update', 'draw', 'picture']) {
  test(`a flood of a texture's ${kind} does not pile up`, async (t) => {
    const { settled, peakMiB } = figuresOf(t, await run(t, script(flood, 'headless', 'cpu', kind), TIMEOUT));
    // Pictures wait for the garbage collector as well.
    assert.ok(settled === 2048 && peakMiB < (kind === 'picture' ? 512 : 256));
  });
}

test('calls whose every reference is dropped and collected still end, with a result or a coded error', (t) =>
  assertRuns(
    t,
    async (GL) => {
      const pixels = () => ({ data: new Uint8Array(4 * 700 * 700).fill(255), width: 700, height: 700 });
      const begin = async (disposes) => {
        const display = await GL.RenderHost.Connect('headless', { backend: 'vulkan' });
        const blender = await (await display.createSurface({ width: 700, height: 700 })).createBlender();
        const [id, file] = [await blender.textures.fromBitmapData(pixels()), await GL.encodeImage(pixels(), 'png')];
        await blender.update(new GL.SceneBuilder().addTexture(id, 0, 0).build());
        const bytes = (await (await blender.capture()).sanitize()).serialize();
        const picture = () => GL.CkPicture.deserialize(bytes);
        const isWhite = ({ data }) => data.every((byte) => byte === 255);
        const read = (made) => blender.textures.readPixels(made).then(isWhite);
        const calls = [
          picture().toPixels().then(isWhite),
          GL.encodeImage(pixels(), 'png').then((encoded) => encoded.equals(file)),
          blender
            .capture()
            .then((critical) => critical.sanitize())
            .then((each) => each.toPixels())
            .then(isWhite),
          blender.textures.fromBitmap(Buffer.from(file)).then(read),
          blender.textures.fromPicture(picture()).then(read),
          blender.textures.draw(id, new GL.SceneBuilder().addPicture(picture()).build()).then(() => read(id)),
        ];
        if (disposes) GL.RenderHost.Dispose();
        return calls.map((each) => each.catch(({ code }) => code));
      };
      for (const disposes of [false, true]) {
        const calls = await begin(disposes);
        globalThis.gc();
        const timer = setInterval(globalThis.gc, 1);
        console.log((await Promise.all(calls)).join());
        clearInterval(timer);
      }
      GL.RenderHost.Dispose();
    },
    /^true,true,true,true,true,true\ntrue,true(,ERR_CLOSED){4}\n$/,
  ));

test('workers may be terminated with calls of every kind pending, and leave no thread or file', (t) =>
  assertRuns(
    t,
    async (_, count) => {
      const [{ Worker }, { once }, { readdirSync, readFileSync }] = await Promise.all(
        ['node:worker_threads', 'node:events', 'node:fs'].map((name) => import(name)),
      );
      const work = async () => {
        const [GL, { parentPort, workerData }] = [await import('relume'), await import('node:worker_threads')];
        const display = await GL.RenderHost.Connect('headless', { backend: workerData % 10 ? 'cpu' : 'vulkan' });
        const blender = await (await display.createSurface({ width: 300, height: 300 })).createBlender();
        const { textures } = blender;
        const id = await textures.fromColor(300, 300, 'red');
        for (;;) {
          const [pixels, critical] = await Promise.all([blender.readPixels(), blender.capture()]);
          const picture = await critical.sanitize();
          critical.setCollectionCallback(() => {
            parentPort.postMessage('collecting');
            while (workerData % 4 === 1);
          });
          GL.encodeImage(pixels, 'png');
          picture.toPixels();
          textures.fromBitmapData(pixels).then((made) => textures.delete(made));
          textures.draw(id, new GL.SceneBuilder().addPicture(picture).addTexture(id, 1, 1).build());
          display.loseContext();
          if (workerData % 4 === 1) GL.RenderHost.CollectCriticalSharedResources();
          parentPort.postMessage('working');
        }
      };
      let files;
      for (let first = 0; first < count; first += 4) {
        const workers = [0, 1, 2, 3].map((i) => new Worker(`(${work})()`, { eval: true, workerData: first + i }));
        await Promise.all(workers.map((worker) => once(worker, 'message').then(() => worker.terminate())));
        files ??= readdirSync('/proc/self/fd').length;
      }
      const names = readdirSync('/proc/self/task').map((id) => readFileSync(`/proc/self/task/${id}/comm`, 'utf8'));
      console.log(names.filter((name) => /^(relume|llvmpipe)/.test(name)).length, 'threads left');
      console.log(readdirSync('/proc/self/fd').length - files, 'more files');
    },
    /^0 threads left\n0 more files\n$/,
    { values: [200], ...TIMEOUT },
  ));

test('workers may be terminated in the middle of a batch of drawing calls', (t) =>
  assertRuns(
    t,
    async () => {
      const [{ Worker }, { once }] = await Promise.all(
        ['node:worker_threads', 'node:events'].map((name) => import(name)),
      );
      const work = async () => {
        const [GL, { parentPort, workerData }] = [await import('relume'), await import('node:worker_threads')];
        const context = GL.createCanvas(9, 9).getContext('2d');
        const images = [GL.createCanvas(4, 4), GL.createCanvas(4, 4)];
        const patterns = images.map((image) => context.createPattern(image, 'repeat'));
        const child = new GL.SceneBuilder().addColor('red').build();
        const draw = [
          (i) => context.drawImage(images[i % 2], 1, 1),
          (i) => Object.assign(context, { fillStyle: patterns[i % 2] }).fillRect(0, 0, 5, 5),
          () => {
            const builder = new GL.SceneBuilder();
            for (let i = 0; i < 2000; i++) builder.addScene(child);
            new GL.SceneBuilder().addScene(builder.build());
          },
        ][workerData % 3];
        parentPort.postMessage('working');
        for (let i = 0; ; i++) draw(i);
      };
      for (let i = 0; i < 30; i++) {
        const worker = new Worker(`(${work})()`, { eval: true, workerData: i });
        await once(worker, 'message');
        await new Promise((resolve) => setTimeout(resolve, 10));
        await worker.terminate();
      }
    },
    /^$/,
    TIMEOUT,
  ));

test('10,000 pictures and scenes made in a loop that never yields do not pile up', async (t) => {
  const file = pictureFile([
    record.image(256, 256, 0, 1, Buffer.alloc(2 ** 18, 255)),
    record.picture(256, 256, [[0, 1]], op.texture(0, [0, 0, 256, 256])),
  ]);
  const bytes = [...(await import('relume')).CkPicture.deserialize(file).serialize()];
  const make = (GL, numbers) => {
    const before = process.memoryUsage.rss();
    let peak = 0;
    for (let i = 0; i < 10_000; i++) {
      new GL.SceneBuilder().addPicture(GL.CkPicture.deserialize(Uint8Array.from(numbers))).build();
      peak = Math.max(peak, process.memoryUsage.rss() - before);
    }
    console.log(JSON.stringify({ peakMiB: Math.round(peak / 2 ** 20) }));
  };
  assert.ok(figuresOf(t, await run(t, script(make, bytes), TIMEOUT)).peakMiB < 400); // of 2,500
});

for (const backend of BACKENDS) {
  test(`a long run of small frames, draws and captures leaves no slope: ${backend}`, async (t) => {
    const animate = async (GL, backend, frames) => {
      const { readdirSync } = await import('node:fs');
      const display = await GL.RenderHost.Connect('headless', { backend });
      const blender = await (await display.createSurface({ width: 16, height: 16 })).createBlender();
      const { textures } = blender;
      const pixels = { data: new Uint8Array(4 * 32 * 32).fill(200), width: 32, height: 32 };
      const canvas = await textures.fromColor(32, 32, 'white');
      const looks = [];
      for (let frame = 1; frame <= frames; frame++) {
        const brush = await textures.fromBitmapData(pixels);
        textures.draw(canvas, new GL.SceneBuilder().addTexture(brush, frame % 32, 0, 3, 3).build());
        const shown = blender.update(new GL.SceneBuilder().addTexture(canvas, 0, 0).addTexture(brush, 8, 8).build());
        (await blender.capture()).discardOwnership();
        await Promise.all([shown, textures.delete(brush)]);
        if (frame % (frames / 4)) continue;
        globalThis.gc();
        const { deviceBytes, backupBytesInMemory, resources } = await GL.RenderHost.TraceResources();
        const held = [backupBytesInMemory, resources.length, readdirSync('/proc/self/fd').length].join();
        looks.push({ held, deviceMiB: deviceBytes >> 20, residentMiB: process.memoryUsage.rss() >> 20 });
      }
      console.log(JSON.stringify(looks));
      await display.close();
    };
    const frames = LONG ? 1_000_000 : backend === 'cpu' ? 20_000 : 6_000;
    // The layer's synchronisation checks leak.
    const [, second, , last] = figuresOf(
      t,
      await run(t, script(animate, backend, frames), { env: { VK_LAYER_ENABLES: '' }, ...TIMEOUT }),
    );
    assert.equal(last.held, second.held);
    assert.ok(last.deviceMiB <= second.deviceMiB + 4, 'by more than an atlas');
    assert.ok(last.residentMiB - second.residentMiB < 12);
  });
}

for (const ending of ['exit', 'throw', 'terminate']) {
  test(`hours of toPixels hold up neither files nor the end: ${ending}`, async (t) => {
    const file = pictureFile(record.picture(4096, 4096, [], Array(50_000).fill(op.color(0x00000010))));
    const bytes = [...(await import('relume')).CkPicture.deserialize(file).serialize()];
    const body = async (_, numbers, how) => {
      const { Worker } = await import('node:worker_threads');
      const begin = async (list) => {
        const picture = (await import('relume')).CkPicture.deserialize(Uint8Array.from(list));
        for (let i = 0; i < 30; i++) picture.toPixels();
        await (await import('node:fs/promises')).stat('.');
        (await import('node:worker_threads')).parentPort?.postMessage('begun');
      };
      if (how === 'terminate') {
        const worker = new Worker(`(${begin})([${numbers}])`, { eval: true });
        return worker.on('message', () => worker.terminate());
      }
      await begin(numbers);
      if (how === 'exit') process.exit(0);
      throw new Error('on purpose');
    };
    await assertRuns(t, body, ending === 'throw' ? /on purpose/ : /^$/, {
      values: [bytes, ending],
      status: +(ending === 'throw'),
    });
  });
}
