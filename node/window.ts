// A window's settings, and the monitors that it may be on.
import * as check from './check.js';
import type { Pixels } from './check.js';

export interface Monitor {
  /** Such as 'HDMI-A-1'. */
  name: string;
  description: string;
  /** With y, width and height: its place, in the desktop's points. */
  x: number;
  y: number;
  width: number;
  height: number;
  /** With pixelHeight: its size as it stands, after any rotation. */
  pixelWidth: number;
  pixelHeight: number;
  /** With heightMm: the same in millimetres, or 0 if that is unknown. */
  widthMm: number;
  heightMm: number;
  /** Of the picture, in degrees anticlockwise. */
  rotation: 0 | 90 | 180 | 270;
  flipped: boolean;
  scale: number;
  /** In hertz, or 0 if it is unknown. */
  refreshRate: number;
}

/** What the compositor has made of a window. */
export interface SurfaceState {
  maximized: boolean;
  fullscreen: boolean;
  /** The name of one that shows it. */
  monitor?: string;
}

export interface CustomCursor {
  /** Up to 256 a side. */
  pixels: Pixels;
  /** The hot spot, in pixels. Default 0. */
  x?: number;
  y?: number;
  /** Pixels per point: a whole number that divides both sides. Default 1. */
  scale?: number;
}

/** All of it comes back after a compositor's restart. The compositor has the last word. */
export interface WindowSettings {
  /** In points. The two go together. */
  width?: number;
  height?: number;
  title?: string;
  /** The name of its .desktop file. */
  appId?: string;
  /** They hold while the window floats, and are replaced together. */
  limits?: { minWidth?: number; minHeight?: number; maxWidth?: number; maxHeight?: number };
  maximized?: boolean;
  /** Or the monitor to fill, or its name. While that is missing, the compositor chooses. */
  fullscreen?: boolean | string | Monitor;
  /** What is transparent shows as black, which saves the compositor work. */
  opaque?: boolean;
  /** The screen stays on while the window is visible. */
  inhibitIdle?: boolean;
  /** A CSS cursor, such as 'pointer' or 'none', or a picture. */
  cursor?: string | CustomCursor;
}

export interface SurfaceOptions extends WindowSettings {
  width: number;
  height: number;
  /** False for no title bar. Default true. */
  decorated?: boolean;
}

/** As addon/window.c reads it. What is undefined is left as it is. */
export type NativeSettings = Record<string, unknown>;

function optional<Given, Checked>(
  value: Given | undefined,
  name: string,
  checker: (value: Given, name: string) => Checked,
): Checked | undefined {
  return value === undefined ? undefined : checker(value, name);
}

function checkLimits(limits: NonNullable<WindowSettings['limits']>, name: string): NativeSettings {
  const names = ['minWidth', 'minHeight', 'maxWidth', 'maxHeight'] as const;
  check.options(limits, names, name);
  return Object.fromEntries(names.map((each) => [each, check.integer(limits[each] ?? 0, each)]));
}

function checkCursor(cursor: string | CustomCursor, name: string): NativeSettings {
  if (typeof cursor !== 'object') return { name: check.text(cursor, name) };
  const { pixels, x = 0, y = 0, scale = 1 } = check.options(cursor, ['pixels', 'x', 'y', 'scale'], name);
  return {
    pixels: check.pixels(pixels),
    x: check.integer(x, "the cursor's x"),
    y: check.integer(y, "the cursor's y"),
    scale: check.positive(check.integer(scale, "the cursor's scale"), "the cursor's scale"),
  };
}

function checkMonitor(monitor: string | Monitor): string {
  return check.text(
    (monitor as Partial<Monitor> | null)?.name ?? monitor,
    'fullscreen, unless it is true or false, names a monitor and so',
  );
}

const SETTINGS = 'width height title appId limits maximized fullscreen opaque inhibitIdle cursor decorated'.split(' ');

/** @internal */
export function checkSettings(settings: WindowSettings, needsSize: boolean): NativeSettings {
  const { width, height, title, appId, limits, maximized, fullscreen, opaque, inhibitIdle, cursor } = check.options(
    settings,
    SETTINGS,
  );
  const hasSize = needsSize || width !== undefined || height !== undefined;
  return {
    width: hasSize ? check.integer(width, 'the width') : undefined,
    height: hasSize ? check.integer(height, 'the height') : undefined,
    title: optional(title, 'the title', check.text),
    appId: optional(appId, 'appId', check.text),
    limits: optional(limits, 'limits', checkLimits),
    maximized: optional(maximized, 'maximized', check.boolean),
    fullscreen: optional(fullscreen, 'fullscreen', (value) => value !== false),
    monitor: typeof fullscreen === 'boolean' ? undefined : optional(fullscreen, 'fullscreen', checkMonitor),
    opaque: optional(opaque, 'opaque', check.boolean),
    inhibitIdle: optional(inhibitIdle, 'inhibitIdle', check.boolean),
    cursor: optional(cursor, 'the cursor', checkCursor),
  };
}
