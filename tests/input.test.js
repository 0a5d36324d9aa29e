// Pointers, touch screens and keyboards: on sway, on the small compositor for what sway lacks, and injected.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { startSmallCompositor, startSway } from './support/compositor.js';
import { BLUE, pixelAt, RED } from './support/pixels.js';
import { BACKENDS, build, open, recordValues } from './support/renderers.js';
import { eventually, seededRandom, temporaryFolder } from './support/system.js';
import { plugMouse } from './support/virtual-pointer.js';

const SIZE = { width: 200, height: 100 };
const POINTER = ['x', 'y', 'button', 'buttons'];
const MOUSE = {
  'pointer-leave': [],
  'pointer-down': POINTER,
  'pointer-move': POINTER,
  'pointer-up': [...POINTER, 'cancelled'],
};
const KEYS = { 'key-down': ['key', 'code'], 'key-up': ['key', 'code'], text: [] };
const KEY = { 1: 1, y: 21, e: 18, q: 16, a: 30, acute: 13, enter: 28, control: 29, shift: 42, rightShift: 54, f13: 183, alt: 56, space: 57, f11: 87, keypad7: 71, numLock: 69, altGr: 100, up: 103, logo: 125 }; // prettier-ignore

const tap = (code) => [`key ${code} 1`, `key ${code} 0`];
const chord = (modifier, code) => [`key ${modifier} 1`, ...tap(code), `key ${modifier} 0`];
const block = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

async function openOn(t, compositor, backend = 'cpu') {
  const window = await open(t, backend, { ...SIZE, socket: compositor.socket, window: { decorated: false } });
  await window.show((b) => b.addColor('blue'));
  return window;
}

async function openSmall(t, ...options) {
  const small = await startSmallCompositor(t, ...options);
  return { small, ...(await openOn(t, small)) };
}

/** Sway tells of a pointer only once it moves, and the window must have taken up the new device by then. */
async function enter(t, sway, surface, size = SIZE) {
  const mouse = await plugMouse(t, sway, size.width, size.height);
  let place;
  const slot = surface.connect('pointer-move', ({ x }) => (place = x));
  for (let x = 1; place === undefined; x = 3 - x) await sleep(20, mouse.move(x, 1));
  mouse.move(5, 5);
  await eventually(() => assert.equal(place, 5));
  surface.disconnect(slot);
  return mouse;
}

describe('on sway', () => {
  for (const backend of BACKENDS) {
    test(`a click lands where it is drawn, at any scale: ${backend}`, async (t) => {
      const sway = await startSway(t, 400, 200);
      await sway.command('output * scale 2');
      const { surface, show } = await openOn(t, sway, backend);
      surface.connect('pointer-down', ({ x, y }) =>
        show((b) =>
          b
            .addColor('blue')
            .pushClipRect(x - 30, y - 20, 1, 1)
            .addColor('red'),
        ),
      );
      const mouse = await enter(t, sway, surface);
      mouse.move(150, 60);
      mouse.press('left');
      await eventually(async () => {
        const screen = await sway.screenshot();
        assert.deepEqual(
          [239, 240, 241, 242].map((x) => pixelAt(screen, x, 81)),
          [BLUE, RED, RED, BLUE],
        );
      });
    });
  }

  test('a mouse moves, presses and scrolls, and lets go when it is unplugged', async (t) => {
    const sway = await startSway(t, SIZE.width, SIZE.height);
    const { surface } = await openOn(t, sway);
    const entered = once(surface, 'pointer-enter');
    const mouse = await enter(t, sway, surface);
    assert.equal((await entered)[0].pointerType, 'mouse');
    const { expect } = recordValues(surface, { ...MOUSE, wheel: ['x', 'y', 'deltaX', 'deltaY', 'smooth'] });
    mouse.press('right');
    mouse.move(50, 25);
    for (const button of ['middle', 'side']) mouse.press(button);
    for (const button of ['right', 'side']) mouse.release(button);
    mouse.turn(-2);
    await expect(
      ['pointer-down', 5, 5, 2, 2],
      ['pointer-move', 50, 25, -1, 2],
      ['pointer-down', 50, 25, 1, 6],
      ['pointer-down', 50, 25, 3, 14],
      ['pointer-up', 50, 25, 2, 12, false],
      ['pointer-up', 50, 25, 3, 4, false],
      ['wheel', 50, 25, 0, -240, false],
    );
    await mouse.unplug();
    await expect(['pointer-up', 50, 25, 1, 0, true], ['pointer-leave']);
    await enter(t, sway, surface);
  });

  test('a keyboard comes, types in any script, and goes', async (t) => {
    const sway = await startSway(t, SIZE.width, SIZE.height);
    const { surface } = await openOn(t, sway);
    const { expect } = recordValues(surface, { 'key-down': ['key', 'ctrlKey'], text: [], focus: [], blur: [] });
    for (let visit = 0; visit < 2; visit++) {
      await sway.type('aÑ語😀', '-k', 'Left', '-M', 'ctrl', 'c', '-m', 'ctrl').ended;
      const typed = [...'aÑ語😀'].flatMap((character) => [
        ['key-down', character, false],
        ['text', character],
      ]);
      await expect(['focus'], ...typed, ['key-down', 'ArrowLeft', false], ['key-down', 'c', true], ['blur']);
    }
  });

  test('a held key repeats, and is released when another window takes the keyboard', async (t) => {
    const sway = await startSway(t, SIZE.width, SIZE.height);
    const { display, surface } = await openOn(t, sway);
    const { seen } = recordValues(surface, { 'key-down': ['repeat'], 'key-up': ['key'], blur: [] });
    sway.type('-P', 'x', '-s', '50000');
    await eventually(() =>
      assert.deepEqual(
        seen.slice(0, 3),
        [false, true, true].map((repeat) => ['key-down', repeat]),
      ),
    );
    assert.equal(surface.focused, true);
    const other = await display.createSurface(SIZE);
    await Promise.all([once(other, 'focus'), (await other.createBlender()).update(build((b) => b.addColor('red')))]);
    await sleep(150);
    assert.deepEqual([seen.slice(-2), surface.focused, other.focused], [[['key-up', 'x'], ['blur']], false, true]);
  });

  test('what is held when the compositor dies is released before that is told, and input works on the next', async (t) => {
    const sway = await startSway(t, SIZE.width, SIZE.height);
    const { display, surface } = await openOn(t, sway);
    const mouse = await enter(t, sway, surface);
    await Promise.all([once(surface, 'pointer-down'), mouse.press('left')]);
    await Promise.all([once(surface, 'key-down'), sway.type('-P', 'w', '-s', '50000')]);
    const { seen } = recordValues(surface, {
      'pointer-up': ['cancelled'],
      'pointer-leave': [],
      'key-up': ['key'],
      blur: [],
    });
    await Promise.all([once(display, 'disconnected'), sway.kill()]);
    assert.deepEqual(seen, [['pointer-up', true], ['pointer-leave'], ['key-up', 'w'], ['blur']]);
    const [next] = await Promise.all([sway.restart(), once(display, 'reconnected')]);
    await eventually(async () => assert.equal((await next.titles()).length, 1));
    assert.equal((await Promise.all([once(surface, 'text'), next.type('k')]))[0][0], 'k');
  });
});

describe('on the small compositor', () => {
  test('keys have the names of the web: by meaning, and by place in any layout', async (t) => {
    const { small, surface } = await openSmall(t);
    const { expect } = recordValues(surface, { 'key-down': KEYS['key-down'], text: [] });
    await small.command(
      'focus',
      ...[1, 'space', 'enter', 'up', 'f11', 'keypad7', 'numLock', 'keypad7'].flatMap((name) => tap(KEY[name])),
    );
    await expect(
      ['key-down', 'Escape', 'Escape'],
      ['key-down', ' ', 'Space'],
      ['text', ' '],
      ['key-down', 'Enter', 'Enter'],
      ['key-down', 'ArrowUp', 'ArrowUp'],
      ['key-down', 'F11', 'F11'],
      ['key-down', 'Home', 'Numpad7'],
      ['key-down', 'NumLock', 'NumLock'],
      ['key-down', '7', 'Numpad7'],
      ['text', '7'],
    );
    await small.command(
      'layout de',
      ...tap(KEY.y),
      ...chord(KEY.altGr, KEY.q),
      'layout ru',
      ...tap(KEY.q),
      ...tap(600),
    );
    await expect(
      ['key-down', 'z', 'KeyY'],
      ['text', 'z'],
      ['key-down', 'AltGraph', 'AltRight'],
      ['key-down', '@', 'KeyQ'],
      ['text', '@'],
      ['key-down', 'й', 'KeyQ'],
      ['text', 'й'],
      ['key-down', 'Unidentified', 'Unidentified'],
    );
  });

  test('modifiers count from their own key down, also for the pointer, and all but Shift stop text', async (t) => {
    const { small, surface } = await openSmall(t);
    const flags = ['shiftKey', 'ctrlKey', 'altKey', 'metaKey'];
    const { expect } = recordValues(surface, {
      'key-down': ['key', ...flags],
      'key-up': ['key', ...flags],
      text: [],
      'pointer-down': flags,
    });
    await small.command('focus', 'enter 1 1');
    for (const [index, [code, name]] of [
      [KEY.shift, 'Shift'],
      [KEY.control, 'Control'],
      [KEY.alt, 'Alt'],
      [KEY.logo, 'Meta'],
    ].entries()) {
      const [held, letter] = [flags.map((_, i) => i === index), index ? 'a' : 'A'];
      await small.command(`key ${code} 1`, ...tap(KEY.a), 'button 272 1', 'button 272 0', `key ${code} 0`);
      await expect(
        ['key-down', name, ...held],
        ['key-down', letter, ...held],
        ...(index ? [] : [['text', 'A']]),
        ['key-up', letter, ...held],
        ['pointer-down', ...held],
        ['key-up', name, false, false, false, false],
      );
    }
  });

  test('a dead key composes with the next, through Shift, and not across a blur or a shortcut', async (t) => {
    const { small, surface } = await openSmall(t);
    const { expect } = recordValues(surface, { 'key-down': ['key'], text: [] });
    await small.command('layout de', 'focus', ...tap(KEY.acute), ...chord(KEY.shift, KEY.e), ...tap(KEY.e));
    await expect(
      ['key-down', 'Dead'],
      ['key-down', 'Shift'],
      ['key-down', 'É'],
      ['text', 'É'],
      ['key-down', 'e'],
      ['text', 'e'],
    );
    await small.command(...tap(KEY.acute), 'blur', 'focus', ...tap(KEY.a));
    await expect(['key-down', 'Dead'], ['key-down', 'a'], ['text', 'a']);
    await small.command(...tap(KEY.acute), ...chord(KEY.control, KEY.q), ...tap(KEY.e));
    await expect(['key-down', 'Dead'], ['key-down', 'Control'], ['key-down', 'q'], ['key-down', 'e'], ['text', 'e']);
  });

  test('Shift holds until both its keys are up, and F13 has its name', async (t) => {
    const { small, surface } = await openSmall(t);
    const { expect } = recordValues(surface, { 'key-up': ['key', 'shiftKey'] });
    await small.command('focus', ...chord(KEY.shift, KEY.rightShift), ...tap(KEY.f13));
    await expect(['key-up', 'Shift', true], ['key-up', 'Shift', false], ['key-up', 'F13', false]);
  });

  test('repeat follows the compositor, types, and does not pile up behind a busy application', async (t) => {
    const { small, surface } = await openSmall(t);
    const { seen } = recordValues(surface, { 'key-down': ['key', 'repeat'], 'key-up': ['key'], text: [] });
    await small.command('focus', `key ${KEY.q} 1`);
    await sleep(700);
    assert.equal(seen.splice(0).length, 2, 'a rate of 0 is no repeat');
    await small.command('repeat 500 10', `key ${KEY.a} 1`, `key ${KEY.q} 0`, `key ${KEY.shift} 1`);
    await eventually(() =>
      assert.deepEqual(seen.slice(-2), [
        ['key-down', 'A', true],
        ['text', 'A'],
      ]),
    );
    seen.length = 0;
    block(600);
    small.send(`key ${KEY.a} 0`);
    block(200);
    await sleep(100);
    assert.ok(seen.length < 30, `${seen.length} signals waited`);
    assert.deepEqual(seen.at(-1), ['key-up', 'A']);
  });

  test('touches keep their own ids, also when the compositor reuses its numbers, and may be cancelled', async (t) => {
    const { small, surface } = await openSmall(t);
    const fields = ['pointerId', 'x', 'y', 'buttons'];
    const first = once(surface, 'pointer-down');
    await small.command('touch 0 1 1', 'lift 0');
    const [{ pointerId: id, pointerType, button }] = await first;
    assert.deepEqual([pointerType, button], ['touch', 0]);
    await sleep(50);
    const { expect } = recordValues(surface, {
      'pointer-down': fields,
      'pointer-move': fields,
      'pointer-up': [...fields, 'cancelled'],
      'pointer-leave': [],
    });
    await small.command(
      'touch 0 10.5 20',
      'touch 7 30 40',
      'slide 7 31 41.25',
      'lift 0',
      'lift 9',
      'cancel',
      'touch 0 5 6',
      'devices 3',
    );
    await expect(
      ['pointer-down', id + 1, 10.5, 20, 1],
      ['pointer-down', id + 2, 30, 40, 1],
      ['pointer-move', id + 2, 31, 41.25, 1],
      ['pointer-up', id + 1, 10.5, 20, 0, false],
      ['pointer-up', id + 2, 31, 41.25, 0, true],
      ['pointer-down', id + 3, 5, 6, 1],
      ['pointer-up', id + 3, 5, 6, 0, true],
    );
  });

  test('a fine wheel gives parts of a notch, a touchpad points, and an old seat what it has', async (t) => {
    for (const [options, command, expected] of [
      [[], 'scroll 0 2.5 30', [0, 30, false]],
      [[], 'scroll 1 -3.25 0', [-3.25, 0, true]],
      [['wl_seat=1'], 'scroll 0 10 0', [0, 10, true]],
    ]) {
      const { small, surface } = await openSmall(t, ...options);
      const { expect } = recordValues(surface, { wheel: ['deltaX', 'deltaY', 'smooth'] });
      await small.command('enter 1 1', command);
      await expect(['wheel', ...expected]);
    }
  });

  test('a busy application gets merged motion, and every press and release where it happened', async (t) => {
    const { small, surface } = await openSmall(t);
    await Promise.all([once(surface, 'pointer-enter'), small.command('focus', 'enter 0 0', 'touch 0 0 0')]);
    await sleep(50);
    const { seen } = recordValues(surface, {
      'pointer-move': ['pointerType', 'x'],
      'pointer-down': ['x'],
      'pointer-up': ['x'],
      wheel: ['deltaY'],
      'key-up': ['key'],
    });
    const drag = (from) =>
      Array.from({ length: 100 }, (_, i) => [
        `move ${from + i + 1} 0`,
        `slide 0 ${from + i + 1} 9`,
        'scroll 0 1 0',
      ]).flat();
    const sent = join(temporaryFolder(t), 'sent');
    small.send(...drag(0), 'button 272 1', ...drag(100), 'button 272 0', ...drag(200), ...tap(KEY.a), `save ${sent}`);
    for (let waited = 0; !existsSync(sent); waited += 10) {
      assert.ok(waited < 30000, 'the compositor did not get through its commands');
      block(10);
    }
    block(300);
    await eventually(() => assert.deepEqual(seen.at(-1), ['key-up', 'a']));
    const merged = (x) => [
      ['pointer-move', 'mouse', x],
      ['pointer-move', 'touch', x],
      ['wheel', 100],
    ];
    assert.deepEqual(seen, [
      ...merged(100),
      ['pointer-down', 100],
      ...merged(200),
      ['pointer-up', 200],
      ...merged(300),
      ['key-up', 'a'],
    ]);
  });

  test('a seat that goes releases all that it holds, and a window may close while it is held', async (t) => {
    const { small, surface, display } = await openSmall(t);
    const hold = ['focus', 'repeat 100 10', 'enter 1 1', 'button 272 1', 'touch 0 2 2', `key ${KEY.a} 1`];
    const other = await display.createSurface({ ...SIZE, decorated: false });
    await Promise.all([once(other, 'key-down'), small.command(...hold)]);
    await other.close();
    const { expect } = recordValues(surface, {
      'pointer-up': ['pointerType', 'cancelled'],
      'key-up': ['code'],
      blur: [],
    });
    await display.createSurface({ ...SIZE, decorated: false }).then((last) => last.close());
    await eventually(() => assert.equal(small.heard('set_title').length, 3));
    await sleep(50);
    await small.command('slide 0 3 3', 'lift 0', 'button 272 0', ...hold, 'unplug');
    await expect(['pointer-up', 'mouse', true], ['pointer-up', 'touch', true], ['key-up', 'KeyA'], ['blur']);
  });
});

describe('injected', () => {
  test('each signal arrives whole, before its promise settles', async (t) => {
    const { surface } = await open(t);
    const modifiers = { ctrlKey: false, shiftKey: true, altKey: false, metaKey: true };
    const pointer = { x: 1.5, y: -2, pointerId: 2 ** 40, pointerType: 'mouse', cancelled: false, ...modifiers };
    for (const [name, value] of [
      ['pointer-enter', { ...pointer, button: -1, buttons: 0 }],
      ['pointer-down', { ...pointer, button: 2, buttons: 2 }],
      ['pointer-move', { ...pointer, button: -1, buttons: 2 }],
      ['pointer-up', { ...pointer, button: 2, buttons: 0 }],
      ['pointer-leave', { ...pointer, button: -1, buttons: 0 }],
      ['wheel', { x: 1, y: 2, deltaX: 3, deltaY: -4, smooth: true, ...modifiers }],
      ['focus'],
      ['key-down', { key: 'é', code: 'KeyE', repeat: true, ...modifiers }],
      ['key-up', { key: 'e', code: 'KeyE', repeat: false, ...modifiers }],
      ['text', '"$(語)" %s\n'],
      ['blur'],
      ['resize', { width: 7, height: 9, scale: 1.5 }],
      ['close-requested'],
    ]) {
      const seen = [];
      surface.once(name, (...values) => seen.push(values));
      await surface.inject(name, value);
      assert.deepEqual(seen, [value === undefined ? [] : [value]], name);
    }
  });

  test('whatever comes, no up lacks its down, and a blur and a leave end all that is held', async (t) => {
    const { surface } = await open(t);
    const held = new Set();
    const identify = ({ code, pointerId, button }) => code ?? `${pointerId} ${button}`;
    let faults = 0;
    for (const device of ['key', 'pointer']) {
      surface.connect(`${device}-down`, (input) => held.add(identify(input)));
      surface.connect(`${device}-up`, (input) => (faults += !held.delete(identify(input))));
    }
    const random = seededRandom(1);
    const pick = (...list) => list[Math.floor(random() * list.length)];
    let most = 0;
    for (let i = 0; i < 2000; i++, most = Math.max(most, held.size)) {
      const name = pick(
        ...Array(5).fill(['key-down', 'key-up', 'pointer-down', 'pointer-up']).flat(),
        'pointer-move',
        'pointer-leave',
        'blur',
        'focus',
      );
      await surface.inject(name, {
        code: pick('KeyA', 'KeyB', 'KeyC'),
        pointerId: pick(1, 2),
        button: pick(0, 1, 2, 15),
      });
    }
    await Promise.all([
      surface.inject('blur'),
      ...[1, 2].map((pointerId) => surface.inject('pointer-leave', { pointerId })),
    ]);
    assert.deepEqual([faults, [...held], most > 5], [0, [], true]);
  });

  test('bad input is refused by name, and so is a real window', async (t) => {
    const { surface } = await open(t);
    for (const [name, value, message, code = 'ERR_INVALID_ARGUMENT'] of [
      ['frame', 1, /injected signal/],
      ['pointer-down', { x: NaN }, /x must/],
      ['pointer-down', { button: 16 }, /button/],
      ['pointer-up', { pointerId: -1 }, /pointerId/],
      ['pointer-move', { pointerType: 'pen' }, /pointerType/],
      ['key-down', 'a', /object/],
      ['key-down', { key: 'k'.repeat(64) }, /key/, 'ERR_LIMIT'],
      ['text', undefined, /text/],
      ['resize', { scale: 0 }, /scale/],
      ['resize', { width: 16385 }, /16384|16,384/, 'ERR_LIMIT'],
    ]) {
      await assert.rejects(surface.inject(name, value), { code, message });
    }
    await assert.rejects((await openSmall(t)).surface.inject('focus'), {
      code: 'ERR_UNSUPPORTED',
      message: /headless/,
    });
  });
});

test('an injected size counts again after the application has set another', async (t) => {
  const { surface } = await open(t, 'cpu', SIZE);
  for (let i = 0; i < 2; i++) {
    await surface.inject('resize', { width: 30, height: 20 });
    assert.deepEqual([surface.width, surface.height], [30, 20]);
    await surface.configure(SIZE);
    assert.equal(surface.width, SIZE.width);
  }
});
