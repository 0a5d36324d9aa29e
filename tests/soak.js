// Animates in a window under random faults of every kind, checks the pixels, and looks for a slope.
//
//     make soak [SECONDS=1200] [SEED=1]
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { underFaults } from './support/faults.js';
import { start, temporaryFolder, VKFAULT } from './support/system.js';

async function soak(tools, seconds, seed, injects) {
  const { assert, assertPixels, build, eventually, fault, GL, held, once, pattern, same, sleep, stage, startSway, t } =
    tools;
  const SIDE = 320;
  const random = tools.seededRandom(seed);
  const below = (count) => Math.floor(random() * count);
  let sway = await startSway(t, SIDE, SIDE);
  // The textures are twice the budget.
  const { display, surface, blender, textures, show } = await stage('vulkan', {
    socket: sway.socket,
    memoryBudget: 12 << 20,
  });

  /** Each kind of texture. `number` is that of the pattern which it must show. */
  const make = async (kind, number) => {
    const pixels = pattern(number, SIDE);
    const id = await (kind === 0
      ? textures.fromBitmap(await GL.encodeImage(pixels, 'png'))
      : textures.fromBitmapData(pixels, { handleLostContext: kind !== 1 }));
    const entry = { id, kind, number };
    if (kind === 2) await textures.restoreOnLostContext(id, () => pattern(entry.number, SIDE));
    return entry;
  };
  const entries = await Promise.all(Array.from({ length: 60 }, (_, i) => make(i % 5, i)));
  // Patterns pack too well to reach the disk.
  const grain = (number) => tools.noise(tools.seededRandom(number), SIDE, SIDE, true);
  const spilled = await Promise.all(Array.from({ length: 12 }, (_, i) => textures.fromBitmapData(grain(i))));
  const turnOverSpill = async (index) => {
    assert.ok(same(await textures.readPixels(spilled[index]), grain(index)));
    await textures.update(spilled[index], grain(index));
  };
  const lost = new Set();
  textures.connect('texture-lost', (id) => lost.add(id));
  let shown = entries[0];
  let frames = 0;
  surface.connect('frame', () =>
    show((b) =>
      b
        .addColor('black')
        .addTexture(shown.id, frames++ % 7, 0)
        .addTexture(shown.id, 0, 0),
    ),
  );
  surface.requestNextFrame();

  const change = async () => {
    const index = below(entries.length);
    const [old, other] = [entries[index], entries[below(entries.length / 5) * 5]];
    if (old.kind === 3) {
      await textures.draw(
        old.id,
        build((b) => b.addTexture(other.id, 0, 0)),
      );
      old.number = other.number;
    } else if (old.kind === 4) {
      await textures.update(old.id, pattern((old.number = below(60_000)), SIDE), { x: 0, y: 0 });
    } else {
      entries[index] = await make(old.kind, below(60_000));
      if (shown === old) shown = entries[index];
      lost.delete(old.id);
      await textures.delete(old.id);
    }
  };
  const check = async (entry) => {
    shown = entry;
    const [, frame] = await Promise.all([show((b) => b.addTexture(entry.id, 0, 0)), blender.readPixels()]);
    const expected = tools.crop(pattern(entry.number, SIDE), 0, 0, frame.width, frame.height);
    assert.ok(same(frame, expected) || lost.has(entry.id), `the frame of a texture of kind ${entry.kind} is wrong`);
  };

  const recovered = async () => {
    for (let wait = 0; display.stats().surfaces[0].backend !== 'vulkan'; wait++)
      assert.ok(await sleep(100, wait < 600), 'the GPU stays away');
  };
  const lose = (name) => Promise.all([fault(name), once(display, 'context-created')]);
  const during = async (name, meanwhile) => {
    const end = fault(name);
    await meanwhile();
    end();
  };
  const restart = async () => {
    await sway.kill();
    await sleep(below(500));
    sway = await sway.restart();
  };
  const faults = {
    rehearsal: () => display.loseContext(),
    suspend: () => lose('suspend'),
    restart,
    resize: () => sway.command(`output * resolution ${SIDE - below(99)}x${SIDE - below(99)}`),
    hide: () =>
      sway
        .command('workspace 2')
        .then(() => sleep(700))
        .then(() => sway.command('workspace 1')),
    'refused device': () => Promise.all([fault('refuse-create'), display.loseContext()]),
    'slow device': () => during('stuck-create', () => Promise.all([void display.loseContext(), sleep(2500)])),
    ...(injects && {
      loss: () => lose('lose'),
      'GPU gone': () => during('gone', () => sleep(200 + below(1000))),
      'GPU and compositor gone': () => during('gone', restart),
      // As a kernel would, it then resets the GPU.
      hang: () => lose('hang').then(() => during('gone', () => sleep(1200))),
    }),
    'stuck present': () => during('stuck-present', () => once(display, 'context-lost')),
  };
  const names = Object.keys(faults).flatMap((name) => Array(/hang|stuck/.test(name) ? 1 : 8).fill(name));

  const [counts, looks] = [{}, []];
  const begun = performance.now();
  while (looks.length < 10) {
    const name = names[below(names.length)];
    counts[name] = (counts[name] ?? 0) + 1;
    await recovered();
    const striking = faults[name]();
    for (let i = 0; i < 8; i++) await change().then(() => check(entries[below(entries.length)]));
    await turnOverSpill(below(spilled.length));
    await striking;
    if (performance.now() - begun < (looks.length + 1) * seconds * 100) continue;
    await recovered().then(() => sleep(2500));
    looks.push(held());
    console.log(
      JSON.stringify({
        seconds: Math.round((performance.now() - begun) / 1000),
        frames,
        losses: display.stats().losses,
        ...looks.at(-1),
      }),
    );
  }
  console.log(JSON.stringify(counts));

  await sway.command(`output * resolution ${SIDE}x${SIDE}`);
  for (const entry of entries) await check(entry);
  await check(entries[0]);
  await eventually(async () => assertPixels(await sway.screenshot(), pattern(shown.number, SIDE), 0, 'the screen'));
  // The least of three looks, once the first two have let the allocators warm up.
  const least = (from, name) => Math.min(...looks.slice(from, from + 3).map((look) => look[name]));
  for (const [name, allowed] of [
    ['residentMiB', 32],
    ['files', 0],
    ['threads', 0],
  ]) {
    assert.ok(least(7, name) - least(2, name) <= allowed, `${name} has a slope`);
  }
  await display.close();
}

test('a soak ends with right pixels and no slope', async (t) => {
  const injects = existsSync(VKFAULT);
  if (!injects) t.diagnostic(`without ${VKFAULT} there are no lost, gone or hung devices`);
  const values = [Number(process.env.RELUME_SOAK_SECONDS ?? 1200), Number(process.env.RELUME_SOAK_SEED ?? 1), injects];
  // The validation layer's own memory would hide Relume's.
  const [command, { env }] = underFaults(temporaryFolder(t), soak, {
    injects,
    values,
    env: { VK_INSTANCE_LAYERS: '' },
  });
  const program = start(t, command, { env, timeout: (values[0] + 300) * 1000 });
  program.child.stdout.pipe(process.stdout);
  const { status, output } = await program.ended;
  assert.equal(status, 0, output);
});
