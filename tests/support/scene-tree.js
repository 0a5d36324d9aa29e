// A random tree of everything that a scene can hold, and random edits of it.
import * as GL from 'relume';
import { BLEND_MODES } from './compositing.js';
import { seededRandom } from './system.js';

const FILTERS = ['blur(1.5px)', 'blur(7px)', 'drop-shadow(3px 4px 2px #0008)', 'drop-shadow(-2.5px 0 9px navy)', 'sepia(0.8)', 'hue-rotate(70deg) opacity(0.8)', 'blur(3px) saturate(0.6)']; // prettier-ignore
const WORDS = ['Relume', 'Wafflé 42%', 'שלום עולם', 'مرحبا', 'jumpy fox'];

/** These magnify the difference of a level between two back ends, as any correct renderer's would. */
const STEEP_BLENDS = /dodge|burn|hue|saturation|^color$|luminosity/;

function dice(seed) {
  const random = seededRandom(seed);
  const below = (count) => Math.floor(random() * count);
  return {
    below,
    between: (low, high) => low + random() * (high - low),
    pick: (list) => list[below(list.length)],
    color: () => `#${((below(2 ** 32) | (below(2) ? 255 : 64)) >>> 0).toString(16).padStart(8, '0')}`,
  };
}

function blob({ between, below }, path = new GL.Path2D()) {
  const points = (count) => Array.from({ length: 2 * count }, () => between(-4, 74));
  path.moveTo(...points(1));
  for (let i = 2 + below(3); i > 0; i--) {
    if (below(2)) path.lineTo(...points(1));
    else path.bezierCurveTo(...points(3));
  }
  return path;
}

function style({ between, below, color, pick }, context) {
  const kind = below(7);
  if (kind > 3) return color();
  if (kind === 3) {
    const tile = GL.createCanvas(7, 5).getContext('2d');
    tile.fillStyle = color();
    tile.fillRect(1, 0, 4.5, 3);
    return context.createPattern(tile.canvas, pick(['repeat', 'repeat-x']));
  }
  const gradient = [
    () => context.createLinearGradient(between(0, 20), between(0, 70), between(50, 70), between(0, 70)),
    () => context.createRadialGradient(between(25, 45), 35, between(0, 5), 35, 35, between(25, 50)),
    () => context.createConicGradient(between(0, 6), -30, 35),
  ][kind]();
  const first = color();
  [first, color(), first].forEach((stop, i) => gradient.addColorStop(i / 2, stop));
  return gradient;
}

/** Text, paths, clips and shadows, in 70x70 points. */
export function randomPicture(seed, blends = BLEND_MODES) {
  const die = dice(seed);
  const { between, below, pick } = die;
  const context = GL.createCanvas(70, 70).getContext('2d');
  for (let count = 2 + below(5); count > 0; count--) {
    context.save();
    context.fillStyle = context.strokeStyle = style(die, context);
    if (!below(6)) context.clip(blob(die));
    if (!below(8)) context.globalCompositeOperation = pick(blends);
    if (!below(6)) Object.assign(context, { shadowColor: die.color(), shadowBlur: below(12), shadowOffsetX: 2 });
    if (!below(4)) context.setLineDash([5, 3]);
    Object.assign(context, {
      lineWidth: between(0.3, 5),
      lineJoin: pick(['round', 'miter']),
      font: `${8 + below(20)}px sans-serif`,
    });
    pick([
      () => context.fill(blob(die), pick(['nonzero', 'evenodd'])),
      () => context.stroke(blob(die)),
      () => context.fillText(pick(WORDS), between(-5, 20), between(10, 70)),
      () => context.strokeText(pick(WORDS), between(-5, 20), between(10, 70)),
      () => context.fillRect(between(0, 30), between(0, 30), between(1, 50), between(1, 50)),
    ])();
    context.restore();
  }
  return context.canvas.toPicture();
}

/** Each node is a seed, which says what it draws or pushes, with an offset and perhaps children. */
export class SceneTree {
  #die;
  #size;
  #blends;
  #root;
  #pictures = new Map();

  constructor(seed, size, { steep = true } = {}) {
    this.#die = dice(seed);
    this.#size = size;
    this.#blends = BLEND_MODES.filter((mode) => steep || !STEEP_BLENDS.test(mode));
    this.#root = { children: Array.from({ length: 9 }, () => this.#grow(0)) };
    this.#root.background = this.#die.below(4) ? this.#die.color().slice(0, 7) : 'transparent';
  }

  #grow(depth) {
    const { below } = this.#die;
    const [x, y] = depth
      ? [below(30) - 10, below(30) - 10]
      : [below(this.#size.width) - 35, below(this.#size.height) - 35];
    const children =
      depth < 3 && below(2) ? Array.from({ length: 1 + below(3) }, () => this.#grow(depth + 1)) : undefined;
    return { seed: below(2 ** 31), x, y, children };
  }

  edit() {
    const { below, between, pick } = this.#die;
    const walk = (parent, depth) =>
      (parent.children ?? []).flatMap((node) => [{ node, parent, depth }, ...walk(node, depth + 1)]);
    const { node, parent, depth } = pick(walk(this.#root, 0));
    const [siblings, index] = [parent.children, parent.children.indexOf(node)];
    pick([
      () => (node.seed = below(2 ** 31)),
      () => (node.x += below(21) - 10),
      () => (node.y += below(65) - 32),
      () => (node.x += between(-1, 1)),
      () => siblings.splice(index, 0, this.#grow(depth)),
      () => siblings.length > 1 && siblings.splice(index, 1),
      () => siblings.push(...siblings.splice(index, 1)),
      () => siblings.push({ ...structuredClone(node), x: node.x + 40 }) && siblings.shift(),
    ])();
  }

  #draw(builder, seed, textures) {
    const { between, below, color, pick } = dice(seed);
    const picture = () => {
      if (!this.#pictures.has(seed)) this.#pictures.set(seed, randomPicture(seed, this.#blends));
      builder.addPicture(this.#pictures.get(seed));
    };
    pick([
      picture,
      picture,
      picture,
      () => builder.pushClipRect(0, 0, between(5, 60), between(5, 60), pick([0, 9])).addColor(color()),
      () => builder.addTexture(pick(textures), 0, 0, ...(below(2) ? [between(9, 70), between(9, 70)] : [])),
      () => builder.pushClipRect(0, 0, 50, between(20, 50), pick([0, 12])).addBackdropFilter(pick(FILTERS)),
    ])();
  }

  #push(builder, seed) {
    const die = dice(seed);
    const { between, pick } = die;
    const [angle, scale] = [between(-1, 1), between(0.6, 1.6)];
    const [cos, sin] = [scale * Math.cos(angle), scale * Math.sin(angle)];
    pick([
      () => builder.pushTransform(cos, sin, -sin, cos, 0, 0),
      () => builder.pushClipRect(between(0, 9), 0, 70, between(30, 80), pick([0, 15])),
      () => builder.pushClipPath(blob(die)),
      () => builder.pushOpacity(between(0.3, 1.1)),
      () => builder.pushClipRect(0, 0, 80, between(60, 80)).pushBlend(pick(this.#blends)),
      () => builder.pushFilter(pick(FILTERS)),
      () => builder.pushFilter(pick(FILTERS)),
    ])();
  }

  /** A scene of its own ends the node's pushes, however many it has. */
  #build(node, textures) {
    const builder = new GL.SceneBuilder();
    if (node.background) builder.addColor(node.background);
    else builder.pushOffset(node.x, node.y);
    if (!node.children) this.#draw(builder, node.seed, textures);
    else if (!node.background) this.#push(builder, node.seed);
    for (const child of node.children ?? []) builder.addScene(this.#build(child, textures));
    return builder.build();
  }

  write(builder, textures) {
    builder.addScene(this.#build(this.#root, textures));
  }
}
