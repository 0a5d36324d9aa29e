// Relume's JavaScript API.
export { AsyncObject } from './async-object.js';
export type { Pixels } from './check.js';
export type { BlendMode } from './blends.js';
export { CriticalPicture } from './critical.js';
export { Blender, Display, Surface } from './display.js';
export type { Backend, BlenderSignals, Context, DisplaySignals, Size, SurfaceSignals } from './display.js';
export { encodeImage, type ImageFormat } from './encode.js';
export type { ErrorCode, RelumeError } from './errors.js';
export { RenderHost, type ConnectOptions, type Resource, type ResourceReport } from './host.js';
export { CkPicture } from './picture.js';
export { Scene, SceneBuilder, type Rect, type Sprites } from './scene.js';
export type { DisplayStats, SurfaceStats } from './stats.js';
export { TextureManager } from './textures.js';
export type {
  RestoreFunction,
  TextureId,
  TextureInfo,
  TextureOptions,
  TextureSignals,
  TextureSource,
} from './textures.js';
