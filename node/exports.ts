// The names that the package exports.
export { AsyncObject } from './async-object.js';
export { Blender, type BlenderSignals } from './blender.js';
export { Canvas, createCanvas, type MimeType, type Quality } from './canvas/canvas.js';
export { CanvasRenderingContext2D, type ContextSettings, type FillRule, type ImageSource } from './canvas/context.js';
export { DOMMatrix, DOMMatrixReadOnly, type DOMMatrixInit } from './canvas/dom-matrix.js';
export { DOMPoint, DOMPointReadOnly, type DOMPointInit } from './canvas/dom-point.js';
export { DOMRect, DOMRectReadOnly, type DOMRectInit } from './canvas/dom-rect.js';
export { GlobalFonts, registerFont, type FontDescriptors } from './canvas/fonts.js';
export type { ColorSpace } from './canvas/idl.js';
export { createImageData, ImageData, type ImageDataSettings } from './canvas/image-data.js';
export { Image, loadImage, type ImageFile } from './canvas/image.js';
export { Path2D } from './canvas/path2d.js';
export { CanvasGradient, CanvasPattern } from './canvas/styles.js';
export { TextMetrics } from './canvas/text-metrics.js';
export type { Pixels, ReadPixels } from './check.js';
export type { BlendMode } from './blends.js';
export { CriticalPicture } from './critical.js';
export { Display, type Backend, type Context, type DisplaySignals } from './display.js';
export { encodeImage, type ImageFormat } from './encode.js';
export type { ErrorCode, RelumeError } from './errors.js';
export { RenderHost, type ConnectOptions, type Resource, type ResourceReport } from './host.js';
export type { InputSignals, KeyInput, Modifiers, PointerInput, WheelInput } from './input.js';
export { CkPicture } from './picture.js';
export { Scene, SceneBuilder, type Rect, type Sprites } from './scene.js';
export type { DisplayStats, SurfaceStats } from './stats.js';
export { Surface, type Size, type SurfaceSignals } from './surface.js';
export { TextureManager } from './textures.js';
export type {
  RestoreFunction,
  TextureId,
  TextureInfo,
  TextureOptions,
  TextureSignals,
  TextureSource,
} from './textures.js';
export type { CustomCursor, Monitor, SurfaceOptions, SurfaceState, WindowSettings } from './window.js';
