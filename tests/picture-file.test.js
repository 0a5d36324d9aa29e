// Serialised pictures: their format, and what damage does.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as GL from 'relume';
import { randomBlocks, writeAtf } from './support/atf.js';
import {
  op,
  pictureFile,
  record,
  SAMPLE_BODY,
  SAMPLE_ROW,
  path,
  SHAPES_BODY,
  SHAPES_ROW,
  step,
  u32,
  u8,
} from './support/picture-file.js';
import { assertPixels, fromRows, noise, paint, pixelAt, RED } from './support/pixels.js';
import { build, open } from './support/renderers.js';
import { run, script, seededRandom, temporaryFolder } from './support/system.js';

const { deserialize } = GL.CkPicture;
const SAMPLE = pictureFile(SAMPLE_BODY);

function assertRefused(bytes, message, code = 'ERR_BAD_DATA') {
  assert.throws(() => deserialize(bytes), { code, message });
}

for (const [name, file, row] of [
  ['images', SAMPLE, SAMPLE_ROW],
  ['shapes, text and filters', pictureFile(SHAPES_BODY), SHAPES_ROW],
]) {
  test(`a file of version 1 with ${name}, written from the manual, draws what it says`, async () => {
    const picture = deserialize(file);
    assertPixels(await picture.toPixels(), fromRows(row));
    const again = picture.serialize();
    assertPixels(await deserialize(again).toPixels(), fromRows(row));
    assert.deepEqual(deserialize(again).serialize(), again);
    assert.deepEqual(again.subarray(24, 32), new Uint8Array(file.subarray(24, 32)), 'the bodies have one size');
  });
}

test('any changed byte of a body under a right checksum is refused, or draws', async () => {
  const outcomes = new Set();
  for (let at = 0; at < SHAPES_BODY.length; at++) {
    for (const flip of [0x01, 0x40, 0xff]) {
      try {
        await deserialize(pictureFile(SHAPES_BODY.map((byte, i) => (i === at ? byte ^ flip : byte)))).toPixels();
        outcomes.add('drawn');
      } catch (error) {
        outcomes.add(error.code);
      }
    }
  }
  assert.deepEqual([...outcomes].sort(), ['ERR_BAD_DATA', 'ERR_LIMIT', 'drawn']);
});

test('a frame captured on Vulkan replays in another process that has no host and no driver', async (t) => {
  const { blender, textures, draw } = await open(t, 'vulkan', { width: 40, height: 30 });
  const id = await textures.fromBitmapData(noise(seededRandom(1), 32, 32, true), { mipmaps: true, scale: 2 });
  const shown = await draw((scene) => scene.addColor('teal').addTexture(id, 1, 1, 32, 32).addTexture(id, 34, 0, 4, 4));
  const path = join(temporaryFolder(t), 'frame.rlm');
  writeFileSync(path, (await (await blender.capture()).sanitize()).serialize());

  const replay = async (GL, file) => {
    const { data } = await GL.CkPicture.deserialize((await import('node:fs')).readFileSync(file)).toPixels();
    console.log(Buffer.from(data).toString('hex'));
  };
  const { output } = await run(t, script(replay, path), { env: { VK_ICD_FILENAMES: '/dev/null' } });
  assertPixels({ data: Buffer.from(output.trim(), 'hex'), width: 40, height: 30 }, shown);
});

test('what a picture uses many times is stored once', async (t) => {
  const { blender, textures, show } = await open(t);
  const id = await textures.fromBitmapData(noise(seededRandom(2), 600, 600, true));
  const clone = await textures.clone(id);
  show((scene) => scene.addTexture(id, 0, 0));
  const inner = await (await blender.capture()).sanitize();
  show((scene) => scene.addPicture(inner).addPicture(inner, 1, 1).addTexture(id, 0, 0).addTexture(clone, 0, 0));
  const outer = await (await blender.capture()).sanitize();
  assert.ok(outer.serialize().length < inner.serialize().length + 1000);
});

test('a file holds nothing of what its source rectangles leave out, at any level', async (t) => {
  const { textures, snap } = await open(t, 'cpu', { width: 40, height: 30 });
  const isShown = (x, y) => (x >= 5 && x < 26 && y >= 3 && y < 14) || (x >= 20 && x < 37 && y >= 9 && y < 30);
  const shown = noise(seededRandom(3), 45, 33);
  const fileWith = async (secret) => {
    const pixels = paint(45, 33, (x, y) => pixelAt(isShown(x, y) ? shown : secret, x, y));
    const id = await textures.fromBitmapData(pixels, { mipmaps: true });
    const sprites = { transforms: Float32Array.of(1, 0, 0, 1, 9, 9), sources: Float32Array.of(20, 9, 17, 21) };
    const child = build((b) => b.addSprites(id, sprites));
    const source = { x: 5.5, y: 3, width: 20, height: 11 };
    const inner = await snap((b) => b.addTexture(id, 0, 0, 20, 11, source));
    return (await snap((b) => b.addPicture(inner).addScene(child))).serialize();
  };
  assert.deepEqual(await fileWith(noise(seededRandom(4), 45, 33)), await fileWith(noise(seededRandom(5), 45, 33)));
});

test('a picture of cropped pixels and blocks replays exactly, at any scale', async (t) => {
  const { textures, snap } = await open(t, 'cpu', { width: 48, height: 48 });
  const random = seededRandom(6);
  const blocks = (family, format) => {
    const face = [0, 1, 2, 3].map((i) => ({ [family]: randomBlocks(random, family, 64 >> i, 32 >> i, format === 5) }));
    return textures.fromAtfData(writeAtf({ width: 64, height: 32, format, faces: [face] }));
  };
  const ids = await Promise.all([
    textures.fromBitmapData(noise(random, 61, 35), { mipmaps: true }),
    ...['dxt', 'etc1', 'etc2'].flatMap((family) => [blocks(family, 3), blocks(family, 5)]),
  ]);
  const near = (most) => Math.floor(random() * most) + [0, 0, 0.5, -1e-4, 1e-4][Math.floor(random() * 5)];
  const side = (most) => (random() < 0.1 ? 5e-5 : near(most) + 1);
  for (let round = 0; round < 140; round++) {
    const picture = await snap((b) => {
      for (let i = 0; i < 4; i++) {
        const source = { x: near(66) - 4, y: near(36) - 4, width: side(40), height: side(30) };
        b.addTexture(ids[round % ids.length], (i % 2) * 24, (i >> 1) * 24, 1 + near(24), 1 + near(24), source);
      }
    });
    const replayed = deserialize(picture.serialize());
    for (const scale of [0.2, 1, 2.5]) {
      assertPixels(await replayed.toPixels({ scale }), await picture.toPixels({ scale }), 0, `round ${round}`);
    }
  }
});

test('an image that is both cropped and a pattern is stored whole', async () => {
  const image = await GL.loadImage(await GL.encodeImage(noise(seededRandom(7), 16, 16), 'png'));
  const canvas = GL.createCanvas(20, 20);
  const context = canvas.getContext('2d');
  context.drawImage(image, 0, 0, 2, 2, 0, 0, 2, 2);
  context.fillStyle = context.createPattern(image, 'repeat');
  context.fillRect(0, 2, 20, 18);
  const picture = canvas.toPicture();
  assertPixels(await deserialize(picture.serialize()).toPixels(), await picture.toPixels());
});

test('any flipped bit and any cut is ERR_BAD_DATA', () => {
  const file = deserialize(SAMPLE).serialize();
  for (let bit = 0; bit < file.length * 8; bit++) {
    assertRefused(
      file.map((byte, i) => (i === bit >> 3 ? byte ^ (1 << (bit & 7)) : byte)),
      /picture/,
    );
  }
  for (let length = 1; length < file.length; length++) assertRefused(file.subarray(0, length), /cut short/);
});

test('the usual accidents are named', () => {
  assertRefused(new Uint8Array(), /is empty/);
  assertRefused(Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), /not a serialised picture/);
  assertRefused(Buffer.from(SAMPLE.toString('utf8')), /as text/);
  assertRefused(Buffer.from(SAMPLE.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'), /as text/);
  assertRefused(Buffer.concat([SAMPLE, u8(10)]), /other bytes follow/);
  assertRefused('frame.rlm', /Uint8Array/, 'ERR_INVALID_ARGUMENT');
});

test('the bytes may lie anywhere in a buffer, and are not needed afterwards', async () => {
  const bytes = Buffer.concat([u8(1), SAMPLE, u8(2)]).subarray(1, -1);
  const picture = deserialize(bytes);
  bytes.fill(0);
  assertPixels(await picture.toPixels(), fromRows(SAMPLE_ROW));
});

test('a newer version is ERR_UNSUPPORTED, whatever its body holds', () => {
  assertRefused(pictureFile([], { version: 2, frame: u8(1, 2, 3) }), /version 2.*upgrade/, 'ERR_UNSUPPORTED');
});

test('a body that is wrong under a right checksum is refused by name', () => {
  const color = record.color(1, 1, 0);
  const drawing = (...operations) => [color, record.picture(1, 1, [[0, 1]], ...operations)];
  for (const [message, body, options] of [
    [/does not end with a picture/, []],
    [/does not end with a picture/, [drawing(), color]],
    [/unknown record/, [u8(5), u32(1, 1)]],
    [/size is out of range/, record.picture(0, 1, [])],
    [/size is out of range/, record.color(16385, 1, 0)],
    [/runs past its end/, record.image(16384, 16384, 0, 1, u32(0))],
    [/count of levels/, record.image(1, 1, 0, 1, u32(0), u32(0))],
    [/count of levels/, record.image(1, 1, 0, 1)],
    [/unknown value/, record.image(1, 1, 6, 1, u32(0))],
    [/missing image/, record.picture(1, 1, [[0, 1]])],
    [/scale is not a positive/, [color, record.picture(1, 1, [[0, NaN]])]],
    [/missing texture/, drawing(op.texture(1, [0, 0, 1, 1]))],
    [/missing picture/, drawing(op.picture(0, 0, 0))],
    [/missing picture/, drawing(op.picture(1, 0, 0))],
    [/pop has no push/, drawing(op.pop)],
    [/not finite/, drawing(op.transform(1, 0, 0, 1, Infinity, 0))],
    [/unknown operation/, drawing(u8(17))],
    [/runs past its end/, drawing(u8(8), u32(0), u8(0), u32(1e6))],
    [/missing picture/, drawing(op.scene(0))],
    [/missing glyph/, drawing(op.text([1, 0, 0, 1, 0, 0], 0xff, [0, 0, 0]))],
    [/path/, drawing(op.shape(0xff, path([1], 0, 0)))],
    [/path/, drawing(op.shape(0xff, path([0, 3], 0, 0, 1, 1)))],
    [/filter/, drawing(op.filter(step(0, { sigma: NaN })))],
    [/count of sprites/, drawing(op.sprites(0, []))],
    [/shorter than its header/, drawing(), { bodySize: 1000 }],
    [/longer than its header/, [drawing(), color], { bodySize: 39 }],
    [/cannot be decompressed/, drawing(), { frame: u8(1, 2, 3, 4, 5, 6, 7, 8) }],
  ]) {
    assertRefused(pictureFile(body, options), message);
  }
});

test('a small file that stands for an endless job is refused at once', () => {
  const chain = (count, times) =>
    Array.from({ length: count }, (_, i) =>
      record.picture(1, 1, [], i ? Array(times).fill(op.picture(i - 1, 0, 0)) : op.color(0xff)),
    );
  assertRefused(pictureFile(chain(100, 2)), /1 GiB/, 'ERR_LIMIT');
  assertRefused(pictureFile(chain(1026, 1)), /nested more than 1024/, 'ERR_LIMIT');
  assertRefused(pictureFile([], { bodySize: 2 ** 32 + 1 }), /4 GiB/, 'ERR_LIMIT');
});

test('pictures nested as deep as is allowed draw, and are written again', async () => {
  const chain = Array.from({ length: 1025 }, (_, i) =>
    record.picture(1, 1, [], i ? [op.color(0x0000ff80), op.picture(i - 1, 0, 0)] : op.color(0xff0000ff)),
  );
  assertPixels(await deserialize(deserialize(pictureFile(chain)).serialize()).toPixels(), fromRows([RED]));
});

test('stored colour above its alpha is limited, and spills into no other channel', async () => {
  const body = [
    record.color(1, 1, 0x00ff00ff),
    record.image(1, 1, 0, 1, u32(0x00ff00ff)),
    record.picture(
      2,
      1,
      [
        [0, 1],
        [1, 1],
      ],
      op.color(0xff0000ff),
      op.texture(0, [0, 0, 1, 1]),
      op.texture(1, [1, 0, 1, 1]),
    ),
  ];
  assertPixels(await deserialize(pictureFile(body)).toPixels(), fromRows([RED, RED]));
});
