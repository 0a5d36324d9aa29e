// Scenes and their builder. Calls are written to a typed array, and cross into C together when a scene is shown.
import { types } from 'node:util';
import { BLENDS, type BlendMode } from './blends.js';
import { snapshotPath, type Path2D } from './canvas/path2d.js';
import * as check from './check.js';
import { parseColor } from './color.js';
import { relumeError } from './errors.js';
import { native, type Attachment } from './native.js';
import { Share, shareOf, type CkPicture } from './picture.js';
import type { TextureId } from './textures.js';

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Sprites {
  /** Six numbers for each sprite, as in pushTransform. */
  transforms: Float32Array;
  /** Four for each: x, y, width and height in the texture's pixels. Default: the whole texture. */
  sources?: Float32Array;
  /** 0xRRGGBBAA for each, multiplied in. */
  tints?: Uint32Array;
}

/** addon/scene.c has the same codes. */
const enum Op {
  Transform, // a, b, c, d, e, f
  Sampling, // RelumeSampling
  ClipRect, // x, y, width, height, radius
  Opacity, // alpha
  Pop,
  Color, // 0xRRGGBBAA
  Texture, // id, x, y, width, height; NaN for the source's own size
  TexturePart, // the same, then the source
  Sprites, // id, and the index of three arrays: transforms, sources, tints
  Picture, // its index, x, y
  Blend, // RelumeBlend
  Filter, // the index of its text
  Backdrop, // the same
  Scene, // its index
  ClipPath, // the index of its snapshot, RelumeFillRule
}

interface Recording {
  numbers: Float64Array;
  attachments: readonly Attachment[];
  shares: Share[];
  /** The native scene, once another has added this one. It is among the shares. */
  compiled?: Share;
}

const SAMPLINGS = ['linear', 'nearest'];
const SPRITE_FIELDS = ['transforms', 'sources', 'tints'];
const FILL_RULES = ['nonzero', 'evenodd'];
const MAX_NESTING = native.maxNesting;
const NO_NUMBERS = new Float64Array(0);
const DISPOSED: Recording = { numbers: NO_NUMBERS, attachments: [], shares: [] };
const { finite } = check;

let createScene: (recording: Recording) => Scene;
/** @internal */
export let recordingOf: (scene: unknown) => Recording;

/**
 * An immutable list of drawing operations, from a SceneBuilder. Any Blender that knows its textures may show it, any
 * number of times. It keeps its pictures, but not its textures. It stays on the JavaScript thread that made it; the
 * garbage collector frees it, or `using` does at once.
 */
export class Scene implements Disposable {
  #recording: Recording | undefined;

  private constructor() {
    // Only SceneBuilder gives one a recording.
  }

  static {
    createScene = (recording) => {
      const scene = new Scene();
      scene.#recording = recording;
      return scene;
    };
    recordingOf = (scene) => {
      const recording = typeof scene === 'object' && scene !== null && #recording in scene && scene.#recording;
      if (recording === DISPOSED) throw relumeError('ERR_CLOSED', 'the scene has been disposed of');
      if (!recording) throw check.invalid('the scene', "the result of a SceneBuilder's build()", scene);
      return recording;
    };
  }

  /**
   * Lets go of its pictures now, and not when the garbage collector comes. Calls that were given it go on, and it stays
   * shown, but any later use fails with ERR_CLOSED.
   */
  [Symbol.dispose](): void {
    for (const share of this.#recording?.shares ?? []) share.leave();
    this.#recording = DISPOSED;
  }
}

function compile(recording: Recording): Share {
  if (!recording.compiled) {
    recording.compiled = new Share(native.compileScene(recording.numbers, recording.attachments));
    recording.shares.push(recording.compiled);
  }
  return recording.compiled;
}

function checkFilter(filter: string): void {
  native.checkFilter(check.text(filter, 'the filter'));
}

function checkLength(array: ArrayLike<number>, name: string, each: number, count: number): void {
  if (array.length !== each * count) {
    const message = `${count} sprites need ${each * count} numbers in ${name}, but it has ${array.length}`;
    throw relumeError('ERR_INVALID_ARGUMENT', message);
  }
}

/**
 * Writes scenes, in points with y pointing down. Each push lasts until its `pop`. A call that throws leaves the builder
 * as it was. It needs no host. It stays on the JavaScript thread that made it, and the garbage collector frees it.
 */
export class SceneBuilder {
  #numbers = NO_NUMBERS;
  #length = 0;
  #attachments: Attachment[] = [];
  #shares: Share[] = [];
  #depth = 0;

  /** Writes an operation's code, and returns where its `count` numbers go. */
  #begin(op: Op, count: number): number {
    const at = this.#length;
    if (at + 1 + count > this.#numbers.length) {
      const grown = new Float64Array(Math.max(64, 4 * at));
      grown.set(this.#numbers);
      this.#numbers = grown;
    }
    this.#numbers[at] = op;
    this.#length = at + 1 + count;
    return at + 1;
  }

  #push(op: Op, count: number): number {
    if (this.#depth === MAX_NESTING) {
      throw relumeError('ERR_LIMIT', `more than ${MAX_NESTING} pushes are open; is a pop missing?`);
    }
    this.#depth++;
    return this.#begin(op, count);
  }

  #writeOne(at: number, value: number): this {
    this.#numbers[at] = value;
    return this;
  }

  #writeFour(at: number, a: number, b: number, c: number, d: number): this {
    const numbers = this.#numbers;
    numbers[at] = a;
    numbers[at + 1] = b;
    numbers[at + 2] = c;
    numbers[at + 3] = d;
    return this;
  }

  #attach(at: number, attachment: Attachment): this {
    return this.#writeOne(at, this.#attachments.push(attachment) - 1);
  }

  #share(at: number, share: Share): this {
    this.#shares.push(share.join());
    return this.#attach(at, share.held);
  }

  pushOffset(x: number, y: number): this {
    return this.pushTransform(1, 0, 0, 1, finite(x, 'x'), finite(y, 'y'));
  }

  /** Maps (x, y) to (a x + c y + e, b x + d y + f). */
  pushTransform(a: number, b: number, c: number, d: number, e: number, f: number): this {
    finite(a, 'a');
    finite(b, 'b');
    finite(c, 'c');
    finite(d, 'd');
    finite(e, 'e');
    finite(f, 'f');
    const at = this.#push(Op.Transform, 6);
    this.#writeFour(at, a, b, c, d);
    this.#writeOne(at + 4, e);
    return this.#writeOne(at + 5, f);
  }

  /** Sets how textures and sprites are sampled; at first it is 'linear'. It does not reach into pictures. */
  pushSampling(mode: 'linear' | 'nearest'): this {
    const sampling = check.choice(mode, 'the sampling', SAMPLINGS);
    return this.#writeOne(this.#push(Op.Sampling, 1), sampling);
  }

  /** A radius that does not fit is made smaller. */
  pushClipRect(x: number, y: number, width: number, height: number, radius = 0): this {
    finite(x, 'x');
    finite(y, 'y');
    finite(width, 'the width');
    finite(height, 'the height');
    if (finite(radius, 'the radius') < 0) throw check.invalid('the radius', '0 or more', radius);
    const at = this.#push(Op.ClipRect, 5);
    this.#writeOne(at + 4, radius);
    return this.#writeFour(at, x, y, width, height);
  }

  /** Clips to the path as it is now. */
  pushClipPath(path: Path2D, fillRule: 'nonzero' | 'evenodd' = 'nonzero'): this {
    const snapshot = snapshotPath(path);
    if (!snapshot) throw check.invalid('the path', "a Path2D of Relume's", path);
    const rule = check.choice(fillRule, 'the fill rule', FILL_RULES);
    const at = this.#push(Op.ClipPath, 2);
    this.#writeOne(at + 1, rule);
    return this.#attach(at, snapshot);
  }

  /** Fades its content as one group. `alpha` is clamped to the range from 0 to 1. */
  pushOpacity(alpha: number): this {
    finite(alpha, 'the opacity');
    return this.#writeOne(this.#push(Op.Opacity, 1), alpha);
  }

  /** Composites its content as one group. What the group leaves transparent counts too, all over the clip. */
  pushBlend(mode: BlendMode): this {
    const blend = check.choice(mode, 'the blend mode', BLENDS);
    return this.#writeOne(this.#push(Op.Blend, 1), blend);
  }

  /** Filters its content as one group, by a CSS list such as 'blur(20px) saturate(1.4)'. Lengths follow the transform. */
  pushFilter(filter: string): this {
    checkFilter(filter);
    return this.#attach(this.#push(Op.Filter, 1), filter);
  }

  pop(): this {
    if (this.#depth === 0) throw relumeError('ERR_INVALID_ARGUMENT', 'a pop has no push');
    this.#depth--;
    this.#begin(Op.Pop, 0);
    return this;
  }

  /** Fills the clip. */
  addColor(cssColor: string): this {
    const color = parseColor(cssColor);
    return this.#writeOne(this.#begin(Op.Color, 1), color);
  }

  /** Within the clip, filters what the enclosing group has drawn so far: frosted glass. */
  addBackdropFilter(filter: string): this {
    checkFilter(filter);
    return this.#attach(this.#begin(Op.Backdrop, 1), filter);
  }

  /** A missing width or height is the source's own, and a negative one mirrors. Nothing outside `source` bleeds in. */
  addTexture(id: TextureId, x: number, y: number, width?: number, height?: number, source?: Rect): this {
    check.descriptor(id);
    finite(x, 'x');
    finite(y, 'y');
    width = width === undefined ? NaN : finite(width, 'the width');
    height = height === undefined ? NaN : finite(height, 'the height');
    let at: number;
    if (source === undefined) {
      at = this.#begin(Op.Texture, 5);
    } else {
      const { x: left, y: top, width: across, height: down } = check.object(source, 'the source');
      finite(left, "the source's x");
      finite(top, "the source's y");
      if (finite(across, "the source's width") < 0 || finite(down, "the source's height") < 0) {
        throw check.invalid('the source', 'of a size that is not negative', source);
      }
      at = this.#begin(Op.TexturePart, 9);
      this.#writeFour(at + 5, left, top, across, down);
    }
    this.#writeOne(at, id);
    return this.#writeFour(at + 1, x, y, width, height);
  }

  /**
   * Before its transform a sprite has its source's size in points, with its top left corner at the origin. One with a
   * number that is not finite, or with an empty source, draws nothing. The arrays are copied.
   */
  addSprites(id: TextureId, sprites: Sprites): this {
    check.descriptor(id);
    const { transforms, sources, tints } = check.options(sprites, SPRITE_FIELDS, 'the sprites');
    if (!types.isFloat32Array(transforms)) throw check.invalid('transforms', 'a Float32Array', transforms);
    if (sources !== undefined && !types.isFloat32Array(sources)) {
      throw check.invalid('sources', 'a Float32Array', sources);
    }
    if (tints !== undefined && !types.isUint32Array(tints)) throw check.invalid('tints', 'a Uint32Array', tints);

    const copies = [
      new Float32Array(transforms),
      sources && new Float32Array(sources),
      tints && new Uint32Array(tints),
    ] as const;
    const count = Math.ceil(copies[0].length / 6);
    checkLength(copies[0], 'transforms', 6, count);
    if (copies[1]) checkLength(copies[1], 'sources', 4, count);
    if (copies[2]) checkLength(copies[2], 'tints', 1, count);
    const at = this.#begin(Op.Sprites, 2);
    this.#writeOne(at, id);
    return this.#writeOne(at + 1, this.#attachments.push(...copies) - copies.length);
  }

  /** Draws it as one group, clipped to its size, with its top left corner at (x, y). */
  addPicture(picture: CkPicture, x = 0, y = 0): this {
    const share = shareOf(picture);
    finite(x, 'x');
    finite(y, 'y');
    const at = this.#begin(Op.Picture, 3);
    this.#share(at, share);
    this.#writeOne(at + 1, x);
    return this.#writeOne(at + 2, y);
  }

  /** Draws a finished scene as if its calls were made here. After the first time, its size makes no difference. */
  addScene(scene: Scene): this {
    const share = compile(recordingOf(scene));
    return this.#share(this.#begin(Op.Scene, 1), share);
  }

  /** Ends any open pushes, and leaves the builder empty for the next scene. */
  build(): Scene {
    const scene = createScene({
      numbers: this.#numbers.subarray(0, this.#length),
      attachments: this.#attachments,
      shares: this.#shares,
    });
    this.#numbers = NO_NUMBERS;
    this.#attachments = [];
    this.#shares = [];
    this.#length = this.#depth = 0;
    return scene;
  }
}
