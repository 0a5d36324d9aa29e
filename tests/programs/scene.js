// The animation that animate.js plays. animate.c plays the same one.

export const WIDTH = 480;
export const HEIGHT = 320;
export const FRAMES = 10;
/** On the frame before this one, the patch goes into the first texture at (4, 4). */
export const PATCHED_FROM = 6;
export const PATCH = { data: new Uint8Array(8 * 8 * 4).fill(255), width: 8, height: 8 };

/** Every number is exact in single precision, so that the two programs cannot round differently. */
export function writeScene(builder, textures, frame) {
  builder.addColor('#203040ff');
  textures.forEach((texture, i) => {
    const turn = (frame - 3 * i) / 64;
    builder.pushTransform(1, turn, -turn, 1, 20 + 150 * (i % 3) + frame, 10 + 160 * Math.floor(i / 3));
    builder.pushClipRect(0, 0, 130, 130).addTexture(texture, 0, 0).pop().pop();
  });
  builder.pushOpacity(0.75).pushClipRect(330.5, 200, 140, 110).addColor('#c04020ff');
  builder.addSprites(textures[0], {
    transforms: Float32Array.of(2, 0, 0, 2, 340 + frame, 210, 1, 0.5, -0.5, 1, 420, 220 + frame),
    tints: Uint32Array.of(0xffffffff, 0x80ff80c0),
  });
  builder.pop().pop();
}
