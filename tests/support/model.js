// What a scene should look like, worked out the slow way: exact areas, in double precision. It shares nothing with the
// renderer. It takes SceneBuilder's calls, with `{ pixels, scale }` in place of a descriptor, and knows no mipmaps.
import { premultiply } from './pixels.js';

/** What rounding to 8 bits may cost: sampling takes more steps than a colour or a group does. */
const SAMPLE_ROUNDING = 2;
const ROUNDING = 1;
/** A slanted edge fades along a straight ramp, which is up to 4.3% away from the exact area. */
const SLANT = 12;

function apply([a, b, c, d, e, f], x, y) {
  return [a * x + c * y + e, b * x + d * y + f];
}

function multiply(outer, [a, b, c, d, e, f]) {
  const linear = [...outer.slice(0, 4), 0, 0];
  return [...apply(linear, a, b), ...apply(linear, c, d), ...apply(outer, e, f)];
}

function invert([a, b, c, d, e, f]) {
  return [d, -b, -c, a, c * f - d * e, b * e - a * f].map((value) => value / (a * d - b * c));
}

function signedArea(polygon) {
  const twice = polygon.reduce((sum, [x, y], i) => sum + polygon.at(i - 1)[0] * y - polygon.at(i - 1)[1] * x, 0);
  return twice / 2;
}

function makeShape(matrix, x, y, width, height) {
  const corners = [0, 1, 3, 2].map((i) => apply(matrix, x + width * (i & 1), y + height * (i >> 1)));
  if (signedArea(corners) < 0) corners.reverse();
  const slanted = corners.some(([u, v], i) => Math.abs((u - corners.at(i - 1)[0]) * (v - corners.at(i - 1)[1])) > 1e-9);
  return { corners, slanted };
}

/** The part of a convex polygon that lies inside a shape. */
function cut(polygon, { corners }) {
  return corners.reduce((points, [x1, y1], edge) => {
    const [x0, y0] = corners.at(edge - 1);
    const side = ([x, y]) => (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0);
    if (points.every((point) => side(point) > 0)) return points;
    return points.flatMap((to, i) => {
      const from = points.at(i - 1);
      const t = side(from) / (side(from) - side(to));
      const crossing = side(from) > 0 === side(to) > 0 ? [] : [from.map((value, k) => value + t * (to[k] - value))];
      return side(to) > 0 ? [...crossing, to] : crossing;
    });
  }, polygon);
}

/** How much of a pixel lies inside a shape. Only one that an edge crosses needs cutting. */
function areaOfPixel(x, y, shape) {
  let [isCrossed, from] = [false, shape.corners[3]];
  for (const to of shape.corners) {
    const across = to[0] - from[0];
    const down = to[1] - from[1];
    const middle = across * (y + 0.5 - from[1]) - down * (x + 0.5 - from[0]);
    const reach = (Math.abs(across) + Math.abs(down)) / 2;
    if (middle <= -reach) return 0;
    isCrossed ||= middle <= reach;
    from = to;
  }
  if (!isCrossed) return 1;
  const pixel = [0, 1, 3, 2].map((i) => [x + (i & 1), y + (i >> 1)]);
  return signedArea(cut(pixel, shape));
}

function fromRgba(color) {
  const [red, green, blue, alpha] = [24, 16, 8, 0].map((shift) => ((color >>> shift) & 255) / 255);
  return [red * alpha, green * alpha, blue * alpha, alpha];
}

export class Model {
  #stack = [];
  #state;
  /** The levels by which a right picture may differ, in each pixel. Infinity where nothing is promised. */
  allowed;

  constructor(width, height) {
    Object.assign(this, { width, height, allowed: new Float64Array(width * height).fill(0.51) });
    this.#state = { matrix: [1, 0, 0, 1, 0, 0], clips: [], data: new Float64Array(width * height * 4) };
  }

  /** Premultiplied, and not rounded. */
  get data() {
    return this.#state.data;
  }

  #push(change) {
    this.#stack.push(this.#state);
    this.#state = { ...this.#state, alpha: undefined, ...change };
    return this;
  }

  pushOffset(x, y) {
    return this.pushTransform(1, 0, 0, 1, x, y);
  }

  pushTransform(...matrix) {
    return this.#push({ matrix: multiply(this.#state.matrix, matrix) });
  }

  pushSampling(mode) {
    return this.#push({ nearest: mode === 'nearest' });
  }

  pushClipRect(...rect) {
    return this.#push({ clips: [...this.#state.clips, makeShape(this.#state.matrix, ...rect)] });
  }

  pushOpacity(alpha) {
    return this.#push({ alpha, data: new Float64Array(this.data.length) });
  }

  pop() {
    const { alpha, data } = this.#state;
    this.#state = this.#stack.pop();
    for (let i = 0; alpha !== undefined && i < this.allowed.length; i++) {
      if (data[i * 4 + 3] > 0) this.#blend(i, data.subarray(i * 4, i * 4 + 4), alpha, ROUNDING, true);
    }
    return this;
  }

  /** The colour must be #rrggbbaa. */
  addColor(css) {
    const color = fromRgba(parseInt(css.slice(1), 16)).map((value) => value * 255);
    this.#fill(makeShape([1, 0, 0, 1, 0, 0], -9, -9, this.width + 18, this.height + 18), ROUNDING, () => color);
    return this;
  }

  addTexture(texture, x, y, width, height, source = { x: 0, y: 0, ...texture.pixels }) {
    const across = width === undefined ? 1 / (texture.scale ?? 1) : width / source.width;
    const down = height === undefined ? 1 / (texture.scale ?? 1) : height / source.height;
    this.#image(texture, [across, 0, 0, down, x, y], [source.x, source.y, source.width, source.height], 0xffffffff);
    return this;
  }

  addSprites(texture, { transforms, sources, tints }) {
    const { pixels, scale = 1 } = texture;
    for (let i = 0; i < transforms.length / 6; i++) {
      const matrix = multiply([...transforms.subarray(i * 6, i * 6 + 6)], [1 / scale, 0, 0, 1 / scale, 0, 0]);
      const source = sources?.subarray(i * 4, i * 4 + 4) ?? [0, 0, pixels.width, pixels.height];
      this.#image(texture, matrix, source, tints?.[i] ?? 0xffffffff);
    }
    return this;
  }

  #image(texture, own, [left, top, width, height], tint) {
    const matrix = multiply(this.#state.matrix, own);
    const inverse = invert(matrix);
    const { data } = (texture.premultiplied ??= premultiply(texture.pixels));
    const factors = fromRgba(tint);
    const texel = (u, v, channel) => {
      const [x, y] = [left + Math.max(0, Math.min(u, width - 1)), top + Math.max(0, Math.min(v, height - 1))];
      return data[(y * texture.pixels.width + x) * 4 + channel];
    };
    this.#fill(makeShape(matrix, 0, 0, width, height), SAMPLE_ROUNDING, (x, y, index) => {
      const at = apply(inverse, x + 0.5, y + 0.5);
      if (this.#state.nearest) {
        if (at.some((value) => Math.abs(value - Math.round(value)) < 0.002)) this.allowed[index] = Infinity;
        return factors.map((factor, channel) => factor * texel(Math.floor(at[0]), Math.floor(at[1]), channel));
      }
      const [u, v] = at.map((value) => Math.floor(value - 0.5));
      const [s, t] = [at[0] - 0.5 - u, at[1] - 0.5 - v];
      const row = (w, channel) => texel(u, w, channel) * (1 - s) + texel(u + 1, w, channel) * s;
      return factors.map((factor, channel) => factor * (row(v, channel) * (1 - t) + row(v + 1, channel) * t));
    });
  }

  #fill(shape, rounding, colorAt) {
    const shapes = [shape, ...this.#state.clips];
    const slantedCorners = shapes.flatMap((each) => (each.slanted ? each.corners : []));
    const range = (axis, size) => {
      const values = shape.corners.map((corner) => corner[axis]);
      return [Math.max(0, Math.floor(Math.min(...values))), Math.min(size, Math.max(...values))];
    };
    const [[left, right], [top, bottom]] = [range(0, this.width), range(1, this.height)];
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) {
        const index = y * this.width + x;
        const areas = shapes.map((each) => areaOfPixel(x, y, each));
        if (slantedCorners.some((at) => (at[0] - x) ** 2 + (at[1] - y) ** 2 < 3.5 ** 2)) this.allowed[index] = Infinity;
        if (areas.some((area) => area < 1e-9)) continue;
        // Where two edges share a pixel, or a slanted clip fades a whole group, more than one answer is right.
        const edges = shapes.filter((_, i) => areas[i] < 1 - 1e-9);
        const open = edges.length > 1 || (edges[0]?.slanted && edges[0] !== shape);
        const slack = open ? Infinity : rounding + (edges.length && (shape.slanted ? SLANT : ROUNDING));
        this.#blend(index, colorAt(x, y, index), Math.min(...areas), slack, this.#inGroup());
      }
    }
  }

  #inGroup() {
    return this.#stack.length > 0 && this.#stack[0].data !== this.data;
  }

  /** Outside a group, a draw also hides its share of the doubt about what was under it. */
  #blend(index, color, coverage, slack, inGroup) {
    const rest = 1 - (color[3] * coverage) / 255;
    for (let i = 0; i < 4; i++) this.data[index * 4 + i] = this.data[index * 4 + i] * rest + color[i] * coverage;
    this.allowed[index] = this.allowed[index] * (inGroup ? 1 : Math.max(rest, 1e-9)) + slack;
  }
}
