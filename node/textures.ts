// The texture manager.
import { types } from 'node:util';
import { AsyncObject, type Identity } from './async-object.js';
import { call } from './channel.js';
import * as check from './check.js';
import type { Pixels, ReadPixels } from './check.js';
import { parseColor } from './color.js';
import { native, type NativeSource, type NativeTextureOptions } from './native.js';
import { CkPicture, shareOf } from './picture.js';
import { recordingOf, type Scene } from './scene.js';

/** A weak reference that means something only to its manager. None is ever reused. */
export type TextureId = number;

/**
 * A file's path or URL, a file's bytes, raw pixels or a picture.
 * Bytes and pixels are the caller's again as soon as the call returns, before its promise settles.
 */
export type TextureSource = string | URL | Uint8Array | Pixels | CkPicture;

/** They stay with the texture, and apply to its updates too. */
export interface TextureOptions {
  /** Pixels per point. It sets the default size in a scene; all positions and sizes within a texture are in pixels. */
  scale?: number;
  /** Use the file's mip levels, or make them. Default: true for an ATF file that has them. */
  mipmaps?: boolean;
  /** Shrink on loading to fit within this, keeping the aspect. Never enlarges, and leaves a part for `update` alone. */
  maxSize?: { width: number; height: number };
  /** The source's colour is already multiplied by its alpha. Default false. */
  premultiplied?: boolean;
  /** False keeps no backup: a loss then brings 'texture-lost'. Default: RenderHost.handleLostContext. */
  handleLostContext?: boolean;
  /** Names it in TraceResources and among leaks. */
  label?: string;
}

/** The sides are in pixels, and `levels` counts the mip levels with the full size. */
export interface TextureInfo {
  width: number;
  height: number;
  scale: number;
  format: 'rgba' | 'bc1' | 'bc3' | 'etc2' | 'etc2a';
  levels: number;
}

export interface TextureSignals {
  /** The descriptor is no longer valid, by `delete` or because the manager closed. */
  'texture-deleted': [TextureId];
  /**
   * It had no backup. The descriptor stays valid, and draws nothing until it is changed. If its restore function failed,
   * `cause` is what that threw, or why its answer was refused.
   */
  'texture-lost': [id: TextureId, cause?: unknown];
  closed: [];
}

/** Asked for a texture's content after a loss. What it gives must have the texture's size. */
export type RestoreFunction = () => TextureSource | Promise<TextureSource>;

/** @internal */
export const textureDefaults = { handleLostContext: true };

/** As in RelumeBackup. */
const enum Backup {
  On = 1,
  Off,
}

/** As in RelumeRestore. */
const enum Restore {
  Nothing,
  Source,
  Ask,
}

/** As in RelumeMipmaps. */
const enum Mipmaps {
  Default,
  On,
  Off,
}

/** A window's size times its scale is often not whole, and Infinity leaves a side free. 0 is no limit. */
function toLimit(maxSize: TextureOptions['maxSize'], side: 'width' | 'height'): number {
  if (maxSize === undefined) return 0;
  const limit: unknown = check.object(maxSize, 'maxSize')[side];
  if (typeof limit !== 'number' || !(limit >= 1)) throw check.invalid(`maxSize.${side}`, 'at least 1', limit);
  return Math.min(Math.floor(limit), 2 ** 31 - 1);
}

const OPTIONS = ['scale', 'mipmaps', 'maxSize', 'premultiplied', 'handleLostContext', 'label', 'face'];

function toOptions(options: TextureOptions & { face?: number } = {}): NativeTextureOptions {
  const { scale = 1, mipmaps, premultiplied = false, face = 0, label } = check.options(options, OPTIONS);
  const { handleLostContext = textureDefaults.handleLostContext, maxSize } = options;
  return {
    scale: check.positive(check.finite(scale, 'scale'), 'scale'),
    mipmaps: mipmaps === undefined ? Mipmaps.Default : check.boolean(mipmaps, 'mipmaps') ? Mipmaps.On : Mipmaps.Off,
    backup: check.boolean(handleLostContext, 'handleLostContext') ? Backup.On : Backup.Off,
    premultiplied: Number(check.boolean(premultiplied, 'premultiplied')),
    face: check.integer(face, 'face'),
    maxWidth: toLimit(maxSize, 'width'),
    maxHeight: toLimit(maxSize, 'height'),
    label: label === undefined ? label : check.text(label, 'label'),
  };
}

function toSource(source: TextureSource): NativeSource {
  if (check.isFile(source)) return check.file(source);
  if (source instanceof CkPicture) return shareOf(source).held;
  if (typeof (source as Partial<Pixels> | null | undefined)?.data === 'object') return check.pixels(source);
  const expected = "a path, a file: URL, a file's bytes, pixels or a CkPicture";
  throw check.invalid('the source', expected, source, check.pictureHint(source));
}

/**
 * Issues descriptors, and owns their textures until they are deleted or it closes. It is an AsyncObject: a Blender's
 * own closes with that, and one from createTextureManager with its Display. Decoding never runs on the caller's thread
 * or holds up a frame. A factory resolves when its texture is ready.
 */
export class TextureManager extends AsyncObject<TextureSignals> {
  readonly #restorers = new Map<TextureId, RestoreFunction>();
  /** The last request for each texture, until that is reported lost or deleted. */
  readonly #requests = new Map<TextureId, { cause?: unknown }>();

  /** @internal */
  constructor(identity: Identity) {
    super(identity, 'texture manager', ['texture-deleted', 'texture-lost', 'closed']);
  }

  /** @internal */
  protected override note(name: string, value: unknown): unknown[] {
    if (name === 'restore-requested') {
      void this.#answer(value as { id: TextureId; ticket: number });
      return [];
    }
    const id = value as TextureId;
    const cause = this.#requests.get(id)?.cause;
    this.#requests.delete(id);
    if (name === 'texture-deleted') this.#restorers.delete(id);
    return name === 'texture-lost' && cause !== undefined ? [id, cause] : super.note(name, id);
  }

  /** Whatever goes wrong, the application hears of it by 'texture-lost'. */
  async #answer({ id, ticket }: { id: TextureId; ticket: number }): Promise<void> {
    const supply = (source?: TextureSource): Promise<void> =>
      call((number) =>
        native.supply(number, this.handle, id, ticket, source === undefined ? source : toSource(source)),
      );
    const request: { cause?: unknown } = {};
    this.#requests.set(id, request);
    try {
      await supply(await this.#restorers.get(id)?.());
    } catch (error) {
      request.cause = error;
      await supply().catch(() => undefined);
    }
  }

  /** A PNG, JPEG, WebP, GIF, BMP or ATF file, told apart by content. */
  fromBitmap(file: string | URL | Uint8Array, options?: TextureOptions): Promise<TextureId> {
    return call((number) => {
      const checked = [check.file(file), toOptions(options)] as const;
      native.fromSource(number, this.handle, ...checked);
    });
  }

  /** Copies raw pixels, such as an ImageData. */
  fromBitmapData(pixels: Pixels, options?: TextureOptions): Promise<TextureId> {
    return call((number) => {
      const checked = [check.pixels(pixels), toOptions(options)] as const;
      native.fromSource(number, this.handle, ...checked);
    });
  }

  /** `face` picks one of a cube map's six. */
  fromAtfData(file: Uint8Array, options?: TextureOptions & { face?: number }): Promise<TextureId> {
    return call((number) => {
      if (!types.isUint8Array(file)) throw check.invalid('the file', 'a Uint8Array', file);
      const checked = toOptions(options);
      native.fromAtfData(number, this.handle, file, checked);
    });
  }

  /** The size is in pixels. */
  fromColor(width: number, height: number, cssColor: string, options?: TextureOptions): Promise<TextureId> {
    return call((number) => {
      const size = [check.integer(width, 'the width'), check.integer(height, 'the height')] as const;
      const checked = [parseColor(cssColor), toOptions(options)] as const;
      native.fromColor(number, this.handle, ...size, ...checked);
    });
  }

  /** The picture is rasterised at the texture's scale, so in a scene the texture has the picture's size. */
  fromPicture(picture: CkPicture, options?: TextureOptions): Promise<TextureId> {
    return call((number) => {
      const checked = toOptions(options);
      native.fromSource(number, this.handle, shareOf(picture).held, checked);
    });
  }

  /** A texture with the content that `id` has at this place in the call order. Nothing is copied until one changes. */
  clone(id: TextureId): Promise<TextureId> {
    return call((number) => native.cloneTexture(number, this.handle, check.descriptor(id)));
  }

  /** Replaces the content and its size, or with `at` a part that lies inside it. On an error the content stays. */
  update(id: TextureId, source: TextureSource, at?: { x: number; y: number }): Promise<void> {
    return call((number) => {
      const x = at === undefined ? undefined : check.integer(check.object(at, 'at').x, 'at.x');
      const y = at && check.integer(at.y, 'at.y');
      const checked = toSource(source);
      native.updateTexture(number, this.handle, check.descriptor(id), checked, x, y);
    });
  }

  /**
   * Draws a scene over the content, at the texture's scale. The scene may name this texture too, and then sees it as it
   * was before.
   */
  draw(id: TextureId, scene: Scene): Promise<void> {
    return call((number) => {
      const { numbers, attachments } = recordingOf(scene);
      native.drawTexture(number, this.handle, check.descriptor(id), numbers, attachments);
    });
  }

  /**
   * Sets what a loss restores from. Data of the texture's size becomes the backup, until the texture is next changed. A
   * function replaces the backup, and is asked after a loss; the window keeps its last frame for up to 1 s, and a later
   * answer repaints. Null drops the backup.
   */
  restoreOnLostContext(id: TextureId, restore: TextureSource | RestoreFunction | null): Promise<void> {
    return call(
      (number) => {
        const isData = restore !== null && typeof restore !== 'function';
        const source = isData ? toSource(restore) : undefined;
        const kind = isData ? Restore.Source : restore ? Restore.Ask : Restore.Nothing;
        native.setRestore(number, this.handle, check.descriptor(id), kind, source);
      },
      () => {
        if (typeof restore === 'function') this.#restorers.set(id, restore);
        else this.#restorers.delete(id);
      },
    );
  }

  /** Brings the texture onto the device, so that the next scene that draws it need not wait. */
  prefetch(id: TextureId): Promise<void> {
    return call((number) => native.prefetch(number, this.handle, check.descriptor(id)));
  }

  /** Prefetches it, keeps it from eviction, and brings it back straight after a loss. All must fit in the budget. */
  pin(id: TextureId): Promise<void> {
    return call((number) => native.setPinned(number, this.handle, check.descriptor(id), 1));
  }

  /** Undoes `pin`, however often that was called. */
  unpin(id: TextureId): Promise<void> {
    return call((number) => native.setPinned(number, this.handle, check.descriptor(id), 0));
  }

  info(id: TextureId): Promise<TextureInfo> {
    return call((number) => native.describeTexture(number, this.handle, check.descriptor(id)));
  }

  /** Textures are stored premultiplied, so the colour of a translucent pixel comes back rounded. */
  readPixels(id: TextureId): Promise<ReadPixels> {
    return call((number) => native.readTexture(number, this.handle, check.descriptor(id)));
  }

  /**
   * Ends the descriptor at this place in the call order. A scene that is shown keeps the texture until the next one.
   */
  delete(id: TextureId): Promise<void> {
    return call((number) => native.deleteTexture(number, this.handle, check.descriptor(id)));
  }
}
