// A bad argument gets a coded error that names it, and harms nothing.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as GL from 'relume';
import { assertPixels, RED, solid } from './support/pixels.js';
import { open } from './support/renderers.js';

const [INVALID, LIMIT] = ['ERR_INVALID_ARGUMENT', 'ERR_LIMIT'];
const PIXEL = solid(1, 1, RED);

test('an async call rejects, and what is shown stays', async (t) => {
  const { display, surface, blender, textures, show } = await open(t);
  const id = await textures.fromColor(4, 4, 'red');
  await show((b) => b.addTexture(id, 0, 0));
  const critical = await blender.capture();
  const picture = await critical.sanitize();
  const connect = (...values) => GL.RenderHost.Connect(...values);
  for (const [call, code, message] of [
    [connect(7), INVALID, /name must be a string/],
    [connect('head\0less'), INVALID, /NUL/],
    [connect('headless', null), INVALID, /options must be an object/],
    [connect('headless', { backend: 'metal' }), INVALID, /one of 'auto', 'vulkan', 'cpu', not 'metal'/],
    [connect('headless', { threads: 0 }), INVALID, /threads/],
    [connect('headless', { memoryBudget: 0 }), INVALID, /memoryBudget/],
    [connect('headless', { wait: -1 }), INVALID, /wait/],
    [display.createSurface(), INVALID, /options/],
    [display.createSurface({ width: 0, height: 1 }), INVALID, /0x1/],
    [display.createSurface({ width: 1.5, height: 1 }), INVALID, /width must be a whole number, not 1.5/],
    [display.createSurface({ width: 16385, height: 1 }), LIMIT, /16384/],
    [display.createSurface({ width: 2 ** 32 + 1, height: 1 }), LIMIT, /16384/],
    [display.createSurface({ width: 1, height: 1, title: 'é'.repeat(1025) }), LIMIT, /title/],
    [blender.update(new GL.SceneBuilder()), INVALID, /build\(\)/],
    [blender.update(Object.create(GL.Scene.prototype)), INVALID, /build\(\)/],
    [textures.fromBitmap(), INVALID, /path/],
    [textures.fromBitmap('a\0b'), INVALID, /NUL/],
    [textures.fromAtfData('a.atf'), INVALID, /Uint8Array/],
    [textures.fromBitmapData({ ...PIXEL, width: 2 }), INVALID, /2x1 RGBA pixels take 8 bytes, but the data has 4/],
    [textures.fromBitmapData({ ...PIXEL, width: -1, height: -1 }), INVALID, /at least 1/],
    [textures.fromBitmapData({ ...PIXEL, data: RED }), INVALID, /Uint8Array/],
    [textures.fromBitmapData(PIXEL, { scale: 0 }), INVALID, /scale/],
    [textures.fromBitmapData(PIXEL, { mipmaps: 'yes' }), INVALID, /mipmaps/],
    [textures.fromBitmapData(PIXEL, { maxSize: { width: 0, height: 1 } }), INVALID, /maxSize.width/],
    [textures.fromColor(1, 1, 'redd'), INVALID, /redd/],
    [textures.fromColor(1e9, 1, 'red'), LIMIT, /16384/],
    [textures.update(id, null), INVALID, /pixels/],
    [textures.update(id, id), INVALID, /a path, .* pixels or a CkPicture, not \d/],
    [textures.update(id, GL.createCanvas(1, 1)), INVALID, /toPicture\(\)/],
    [textures.fromPicture(GL.createCanvas(1, 1)), INVALID, /toPicture\(\)/],
    [GL.encodeImage(blender.readPixels(), 'png'), INVALID, /await missing/],
    [connect({ backend: 'cpu' }), INVALID, /name must be a string, not \{ backend/],
    [textures.update(id, PIXEL, { x: 0.5, y: 0 }), INVALID, /at\.x/],
    [textures.info(Promise.resolve(id)), INVALID, /await missing/],
    [textures.fromColor(1, 1, 'red', { label: 7 }), INVALID, /label/],
    [textures.fromPicture(PIXEL), INVALID, /CkPicture/],
    [textures.fromPicture(critical), INVALID, /sanitize\(\)/],
    [textures.fromPicture(critical.sanitize()), INVALID, /await missing/],
    [textures.fromPicture(picture, { scale: 5000 }), LIMIT, /16384/],
    [textures.update(id, critical), INVALID, /sanitize/],
    [textures.draw(id, picture), INVALID, /build\(\)/],
    [textures.clone('1'), INVALID, /descriptor/],
    [surface.createBlender({ textures: display.createTextureManager() }), INVALID, /awaited/],
    [picture.toPixels({ scale: 0 }), INVALID, /scale/],
    [picture.toPixels({ scale: NaN }), INVALID, /scale/],
    [picture.toPixels(2), INVALID, /options/],
    [picture.toPixels({ scale: 1e300 }), LIMIT, /16384/],
    [GL.encodeImage(PIXEL, 'jpg'), INVALID, /'jpeg'/],
    [GL.encodeImage(PIXEL, 'jpeg', 0.8), INVALID, /quality/],
    [GL.encodeImage(PIXEL, 'jpeg', 101), INVALID, /1 to 100/],
    [GL.encodeImage(solid(16384, 1, RED), 'webp'), LIMIT, /16383/],
  ].map(([call, ...rest]) => [call.catch((error) => error), ...rest])) {
    const error = await call;
    assert.match(`${error?.message}`, message);
    assert.equal(error.code, code, error.message);
  }
  assertPixels(await blender.readPixels(), solid(4, 4, RED));
});

test('a builder throws at once, and carries on as it was', async (t) => {
  const { draw } = await open(t);
  const transforms = new Float32Array(6);
  const frame = await draw((b) => {
    b.addColor('red');
    for (const [call, message] of [
      [() => b.pop(), /no push/],
      [() => b.pushOffset(NaN, 0), /x must be a finite number, not NaN/],
      [() => b.pushTransform(1, 0, 0, 1), /e must be/],
      [() => b.pushSampling('cubic'), /'linear', 'nearest'/],
      [() => b.pushClipRect(0, 0, '1', 1), /width/],
      [() => b.pushOpacity(), /opacity/],
      [() => b.addColor(0xff0000), /string/],
      [() => b.addColor('#12'), /#12/],
      [() => b.addTexture('a.png', 0, 0), /descriptor/],
      [() => b.addTexture(1, 0, 0, 1, 1, { x: 0, y: 0, width: -1, height: 1 }), /negative/],
      [() => b.addSprites(1, { transforms: [1, 0, 0, 1, 0, 0] }), /Float32Array/],
      [() => b.addSprites(1, { transforms: new Float32Array(7) }), /need 12 numbers in transforms/],
      [() => b.addSprites(1, { transforms, tints: new Uint32Array(2) }), /tints/],
    ]) {
      assert.throws(call, { code: INVALID, message });
    }
    assert.throws(() => b.pushClipRect(0, 0, 1, 1, -1), { code: INVALID });
    for (let i = 0; i < 1024; i++) b.pushOffset(0, 0);
    assert.throws(() => b.pushOffset(0, 0), { code: LIMIT, message: /pop missing/ });
  });
  assertPixels(frame, solid(4, 4, RED));
});

test("an option that is spelt otherwise is refused, and an application's own fields are let be", async (t) => {
  const { display, surface, textures } = await open(t);
  for (const [call, message] of [
    [GL.RenderHost.Connect('headless', { memory_budget: 1 << 30 }), /no 'memory_budget'.*is it 'memoryBudget'/],
    [display.createSurface({ width: 4, height: 4, fullScreen: true }), /is it 'fullscreen'/],
    [surface.configure({ limits: { minwidth: 2 } }), /is it 'minWidth'/],
    [surface.configure({ cursor: { pixels: PIXEL, Scale: 2 } }), /is it 'scale'/],
    [surface.inject('key-down', { ctrlkey: true }), /is it 'ctrlKey'/],
    [surface.createBlender({ texture: textures }), /is it 'textures'/],
    [textures.fromBitmapData(PIXEL, { mipMap: true }), /is it 'mipmaps'/],
  ]) {
    await assert.rejects(call, { code: INVALID, message });
  }
  const sprites = { transforms: new Float32Array(6), tint: new Uint32Array(1) };
  assert.throws(() => new GL.SceneBuilder().addSprites(1, sprites), { code: INVALID, message: /is it 'tints'/ });
  const id = await textures.fromBitmapData(PIXEL, { scale: 2, scales: [1, 2], _label: 7, file: 'a.png' });
  assert.equal((await textures.info(id)).scale, 2);
});

test('an unknown signal is refused, however it is connected', async (t) => {
  const { surface } = await open(t);
  for (const method of ['connect', 'on', 'once', 'addListener', 'prependListener']) {
    assert.throws(() => surface[method]('resized', () => {}), { code: INVALID, message: /'resize'.*not 'resized'/ });
  }
});

test('objects cannot be made with new', () => {
  for (const Kind of [GL.Display, GL.Surface, GL.Blender, GL.TextureManager]) {
    assert.throws(() => new Kind({ handle: 1n }), { code: INVALID, message: /not by new/ });
  }
});
