// A turning galaxy: one atlas that is painted here, and one batch of tinted sprites.
import type * as GL from 'relume';
import { seededRandom } from './random.js';

export type Painter = (builder: GL.SceneBuilder, width: number, height: number, seconds: number) => void;

const CELL = 64;

/** The alpha of each of the atlas's white shapes, from -1 to 1 across its cell. */
const SHAPES = [
  (x: number, y: number) => Math.exp(-4 * (x * x + y * y)), // haze
  (x: number, y: number) => 1.4 * Math.exp(-9 * (x * x + y * y)), // star
  (x: number, y: number) => 1.5 * Math.exp(-40 * (x * x + y * y)) + Math.exp(-260 * Math.abs(x * y)), // sparkle
];
const [HAZE, STAR, SPARKLE] = SHAPES.keys();

interface Body {
  shape: number;
  radius: number;
  angle: number;
  /** Radians a second; 0 for the far stars, which are placed on the screen and not in the disc. */
  speed: number;
  size: number;
  tint: number;
}

function paintAtlas(): GL.Pixels {
  const width = CELL * SHAPES.length;
  const data = new Uint8ClampedArray(width * CELL * 4).fill(255);
  for (let i = 0; i < width * CELL; i++) {
    const x = (((i % CELL) + 0.5) * 2) / CELL - 1;
    const y = ((Math.floor(i / width) + 0.5) * 2) / CELL - 1;
    data[i * 4 + 3] = 255 * SHAPES[Math.floor((i % width) / CELL)](x, y) * Math.max(0, 1 - Math.hypot(x, y) ** 2);
  }
  return { data, width, height: CELL };
}

/** From gold at the core, through rose and violet, to blue at the rim. */
function tintAt(radius: number, whiteness: number, alpha: number): number {
  const stops = [
    [255, 214, 150],
    [255, 120, 150],
    [150, 100, 255],
    [60, 170, 255],
  ];
  const place = Math.min(radius * 3.4, 2.999);
  const [from, to] = stops.slice(Math.floor(place));
  const channels = from.map((value, i) => value + (to[i] - value) * (place % 1));
  return [...channels.map((value) => value + (255 - value) * whiteness), alpha * 255].reduce(
    (color, value) => color * 256 + Math.round(value),
    0,
  );
}

function makeBodies(): Body[] {
  const random = seededRandom(7);
  const spread = (): number => random() + random() + random() - 1.5;
  const inArm = (shape: number, scatter: number, size: number, whiteness: number, alpha: number): Body => {
    const radius = 0.03 + random() ** 1.25;
    const angle = Math.floor(random() * 3) * ((2 * Math.PI) / 3) - 5.2 * radius ** 0.7 + spread() * scatter;
    return { shape, radius, angle, speed: 0.12, size, tint: tintAt(radius, whiteness, alpha) };
  };
  const loose = (shape: number, radius: number, speed: number, size: number, tint: number): Body => {
    return { shape, radius, angle: random() * 2 * Math.PI, speed, size, tint };
  };
  const many = (count: number, make: () => Body): Body[] => Array.from({ length: count }, make);
  return [
    ...many(900, () => loose(STAR, Math.sqrt(random()), 0, 0.006 + 0.01 * random(), tintAt(1, 0.7, random()))),
    ...many(900, () => inArm(HAZE, 0.3, 0.1 + 0.2 * random(), 0, 0.075)),
    ...many(5000, () => inArm(STAR, 0.42, 0.006 + 0.016 * random() ** 3, 0.3 + 0.5 * random(), 0.4 + 0.6 * random())),
    ...many(14, () => loose(HAZE, 0, 0.1, 0.12 + 0.6 * random() ** 2, tintAt(0, 0.6, 0.2))),
    ...many(1100, () => loose(STAR, 0.3 * random() ** 1.5, 0.2 + 0.4 * random(), 0.008, tintAt(0, 0.8, 0.8))),
    ...many(86, () => inArm(SPARKLE, 0.6, 0.04 + 0.07 * random() ** 2, 0.8, 0.95)),
  ];
}

export async function loadGalaxy(textures: GL.TextureManager): Promise<Painter> {
  const atlas = await textures.fromBitmapData(paintAtlas(), { mipmaps: true });
  const bodies = makeBodies();
  const transforms = new Float32Array(bodies.length * 6);
  const sources = Float32Array.from(bodies.flatMap(({ shape }) => [shape * CELL, 0, CELL, CELL]));
  const tints = Uint32Array.from(bodies, ({ tint }) => tint);

  return (builder, width, height, seconds) => {
    const unit = Math.min(width * 0.5, height * 0.85);
    const farthest = Math.hypot(width, height) / 2;
    bodies.forEach(({ shape, radius, angle, speed, size }, i) => {
      const u = radius * Math.cos(angle + speed * seconds);
      const v = radius * Math.sin(angle + speed * seconds);
      const x = width / 2 + (speed ? (0.95 * u + 0.17 * v) * unit : u * farthest);
      const y = height / 2 + (speed ? (0.52 * v - 0.3 * u) * unit : v * farthest);
      const twinkles = shape === SPARKLE;
      const scale = ((size * unit) / CELL) * (twinkles ? 1 + 0.35 * Math.sin(3 * seconds + i) : 1);
      const turn = twinkles ? 0.3 * seconds + i : 0;
      const cos = scale * Math.cos(turn);
      const sin = scale * Math.sin(turn);
      transforms.set([cos, sin, -sin, cos, x - (CELL / 2) * (cos - sin), y - (CELL / 2) * (sin + cos)], i * 6);
    });
    builder.addColor('#070818').addSprites(atlas, { transforms, sources, tints });
  };
}
