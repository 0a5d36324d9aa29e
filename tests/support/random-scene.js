// Random scenes that use every operation, for any builder.
import { noise } from './pixels.js';
import { seededRandom } from './system.js';

export function randomTextures(seed) {
  const random = seededRandom(seed);
  const sizes = [[1, 1], [7, 5], [16, 16], [33, 18], [260, 9]]; // prettier-ignore
  return sizes.map(([width, height], i) => ({ pixels: noise(random, width, height), scale: i === 2 ? 2 : 1 }));
}

/** `handles` are what the builder calls the textures. A third of the scenes keep to whole pixels. */
export function writeRandomScene(builder, seed, size, textures, handles, { nearest = true } = {}) {
  const random = seededRandom(seed);
  const below = (count) => Math.floor(random() * count);
  const between = (low, high) => low + (seed % 3 ? random() * (high - low) : below(high - low));
  const place = () => [between(-12, size.width - 8), between(-12, size.height - 8)];
  const color = () => (below(2 ** 32) | (random() < 0.3 ? 255 : 0)) >>> 0;
  const css = () => `#${color().toString(16).padStart(8, '0')}`;
  const linear = () => {
    const angle = [0, 0, Math.PI / 2, random() * 7, random() * 7][below(5)];
    const [across, down] = random() < 0.4 ? [1, 1] : [0.6 + random(), (0.6 + random()) * (below(4) ? 1 : -1)];
    return [across * Math.cos(angle), across * Math.sin(angle), -down * Math.sin(angle), down * Math.cos(angle)];
  };
  const source = ({ pixels }) => {
    const [x, y] = [below(pixels.width), below(pixels.height)];
    return { x, y, width: 1 + below(pixels.width - x), height: 1 + below(pixels.height - y) };
  };

  const draws = [
    () => builder.addColor(css()),
    () => builder.pushClipRect(...place(), between(1, 40), between(1, 40)).addColor(css()).pop(), // prettier-ignore
    (i) => builder.addTexture(handles[i], ...place()),
    (i) => builder.addTexture(handles[i], ...place(), between(-40, -2), between(2, 40)),
    (i) => builder.addTexture(handles[i], ...place(), between(2, 40), between(2, 40), source(textures[i])),
    (i) => {
      const each = (make) => [0, 1, 2].flatMap(make);
      builder.addSprites(handles[i], {
        transforms: Float32Array.from(each(() => [...linear(), ...place()])),
        sources: below(2) ? Float32Array.from(each(() => Object.values(source(textures[i])))) : undefined,
        tints: below(2) ? Uint32Array.from(each(color)) : undefined,
      });
    },
  ];
  const pushes = [
    () => builder.pushOffset(between(-9, 9), between(-9, 9)),
    () => builder.pushTransform(...linear(), between(0, size.width / 2), between(0, size.height / 2)),
    () => builder.pushSampling(nearest && below(3) ? 'nearest' : 'linear'),
    () => builder.pushClipRect(...place(), between(9, size.width), between(9, size.height)),
    () => builder.pushOpacity([0, 1, random(), random(), random()][below(5)]),
  ];
  const write = (depth) => {
    for (let count = depth ? 1 + below(3) : 7; count > 0; count--) {
      if (depth < 4 && random() < 0.5) {
        pushes[below(pushes.length)]();
        write(depth + 1);
        builder.pop();
      } else {
        draws[below(9) ? 1 + below(draws.length - 1) : 0](below(textures.length));
      }
    }
  };
  write(0);
}
