// When frames come, what a still or hidden window costs, and clocks and counters that wrap.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import * as GL from 'relume';
import { startSmallCompositor, startSway } from './support/compositor.js';
import { withFaults } from './support/faults.js';
import { BACKENDS, build, open, record } from './support/renderers.js';
import { eventually } from './support/system.js';

/** The times of so many frames of an animation. */
async function animate({ surface, show }, count) {
  const times = [];
  while (times.length < count) {
    const [[time], { dropped }] = await Promise.all([
      once(surface, 'frame'),
      show((b) => b.addColor(`rgb(${times.length} 0 0)`)),
    ]);
    assert.equal(dropped, false);
    times.push(time);
  }
  return times;
}

const gapsOf = (times) => times.slice(1).map((time, i) => time - times[i]);
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

test('headless frames fall on the beat of the rate that was asked for', async (t) => {
  for (const refreshRate of [undefined, 24, 144]) {
    const stage = await open(t, 'cpu', { refreshRate });
    const beats = gapsOf(await animate(stage, 12)).map((gap) => (gap * (refreshRate ?? 60)) / 1000);
    assert.ok(
      beats.every((beat) => beat > 0.99 && Math.abs(beat - Math.round(beat)) < 1e-3),
      `${beats}`,
    );
    assert.deepEqual([Math.round(Math.min(...beats)), stage.display.monitors[0].refreshRate], [1, refreshRate ?? 60]);
  }
  for (const refreshRate of [0, 0.5, 1001, '60']) {
    await assert.rejects(GL.RenderHost.Connect('headless', { refreshRate }), {
      code: 'ERR_INVALID_ARGUMENT',
      message: /refresh/,
    });
  }
});

test("a window's frames follow its monitor, on Node's monotonic clock", async (t) => {
  const sway = await startSway(t, 64, 64);
  const stage = await open(t, 'cpu', { socket: sway.socket });
  for (const rate of [10, 25]) {
    await sway.command(`output * mode --custom 64x64@${rate}Hz`);
    await animate(stage, 2);
    const before = Number(process.hrtime.bigint()) / 1e6;
    const times = await animate(stage, 10);
    assert.ok(times[1] > before && times.at(-1) < Number(process.hrtime.bigint()) / 1e6);
    assert.equal(Math.round((median(gapsOf(times)) * rate) / 1000), 1);
  }
});

for (const backend of BACKENDS) {
  test(`an animation leaves a timer and a server their turns, and a still scene wakes no thread: ${backend}`, (t) =>
    withFaults(
      t,
      async ({ assert, once, sleep, stage, startSway, t }, backend) => {
        const [{ createServer, get }, { readdirSync, readFileSync }] = await Promise.all([
          import('node:http'),
          import('node:fs'),
        ]);
        const { surface, show, display } = await stage(backend, { socket: (await startSway(t, 640, 360)).socket });
        const server = createServer((_, response) => response.end())
          .listen(0, '127.0.0.1')
          .unref();
        await once(server, 'listening');
        let [frames, ticks, answers] = [0, 0, 0];
        const timer = setInterval(() => ticks++, 10).unref();
        const slot = surface.connect('frame', () =>
          show((b) => b.pushFilter('blur(9px)').pushClipRect(++frames, 0, 500, 300).addColor('red')),
        );
        for (surface.requestNextFrame(); frames < 40; answers++) {
          await once(
            (await once(get({ host: '127.0.0.1', port: server.address().port, agent: false }), 'response'))[0].resume(),
            'end',
          );
        }
        assert.ok(ticks >= frames && answers >= frames, `${ticks} ticks and ${answers} answers in ${frames} frames`);
        surface.disconnect(slot);
        clearInterval(timer);
        server.close();

        const wakes = () =>
          readdirSync('/proc/self/task')
            .map((id) => readFileSync(`/proc/self/task/${id}/status`, 'utf8'))
            .filter((status) => status.startsWith('Name:\trelume'))
            .reduce((sum, status) => sum + Number(/\nvoluntary_ctxt_switches:\s+(\d+)/.exec(status)[1]), 0);
        await sleep(1500);
        // A probe passes between several threads, so what counts is how often any of them stirs.
        let [stirs, stirredAt] = [0, -Infinity];
        for (let last = wakes(), end = performance.now() + 2900; performance.now() < end; await sleep(20)) {
          const now = wakes();
          if (now !== last && performance.now() > stirredAt + 150) [stirs, stirredAt] = [stirs + 1, performance.now()];
          last = now;
        }
        assert.ok(stirs <= (backend === 'cpu' ? 0 : 3), `its threads stirred ${stirs} times`);
        await display.close();
      },
      { values: [backend], injects: false },
    ));

  test(`of two windows, a hidden one leaves the other its rate, and closes at once: ${backend}`, async (t) => {
    const sway = await startSway(t, 64, 64);
    await sway.command('output * mode --custom 64x64@20Hz');
    const shown = await open(t, backend, { socket: sway.socket });
    await animate(shown, 2);
    const hidden = await shown.display.createSurface({ width: 64, height: 64, title: 'Hidden' });
    const blender = await hidden.createBlender();
    const update = () => blender.update(build((b) => b.addColor('blue')));
    await update();
    await eventually(() => sway.command('[title="Hidden"] move to workspace 2'));
    await eventually(async () => assert.ok((await update()).dropped));
    const flood = setInterval(update, 5);
    assert.equal(Math.round(median(gapsOf(await animate(shown, 12))) / 50), 1);
    clearInterval(flood);

    const frames = record(shown.surface, 'frame');
    shown.surface.connect('frame', () => shown.show(() => {}));
    shown.surface.requestNextFrame();
    const [{ dropped }] = await Promise.all([update(), hidden.close()]);
    assert.ok(dropped && frames.length < 5, `closing took ${frames.length} frames`);
  });
}

test("the compositor's serials and times may wrap", async (t) => {
  const small = await startSmallCompositor(t);
  const stage = await open(t, 'cpu', { socket: small.socket, window: { decorated: false } });
  assert.ok(gapsOf(await animate(stage, 30)).every((gap) => gap > 0 && gap < 10_000));
  await small.command('configure 5 5 0', 'configure 6 6 0', 'enter 1 1', 'configure 7 7 0');
  await eventually(() => {
    assert.deepEqual(
      small.heard('ack_configure').map((line) => Number(line.split(' ')[1])),
      [2 ** 32 - 3, 2 ** 32 - 2, 2 ** 32 - 1, 1],
    );
    assert.match(small.heard('set_cursor')[0], /^set_cursor 0 1/);
    assert.equal(stage.surface.width, 7);
  });
});

for (const [name, ms] of [
  ['2^31 ms', 2 ** 31],
  ['2^32 ms', 2 ** 32],
  ['2^53 ns', Math.floor(2 ** 53 / 1e6)],
]) {
  test(`time goes on past ${name} of uptime`, async (t) =>
    withFaults(
      t,
      async ({ assert, once, stage }, wrap, socket) => {
        const { surface, show, display } = await stage('vulkan', { socket });
        const times = [];
        while (!(times.at(-1) > wrap + 300))
          times.push((await Promise.all([once(surface, 'frame'), show((b) => b.addColor('red'))]))[0][0]);
        assert.ok(times[0] < wrap && times.every((time, i) => !i || time > times[i - 1]));
        assert.deepEqual([display.stats().losses, display.stats().surfaces[0].hidden], [0, false]);
      },
      {
        values: [ms, (await startSway(t, 64, 64)).socket],
        env: { BAD_DRIVER_UPTIME: `${Math.floor(ms / 1000) - 3}` },
        injects: false,
      },
    ));
}
