// What a Display says of its health.
import type { Backend } from './display.js';
import type { Surface } from './surface.js';

export interface SurfaceStats {
  surface: Surface;
  /** What drew its last frame. The CPU draws one that does not fit on the device. */
  backend: Backend;
  /** The compositor is gone, or has left a request for a frame unanswered for 500 ms. */
  hidden: boolean;
  /** Since the compositor took a new frame to the screen, or since the surface was made if it never has. */
  msSincePresent: number;
  frames: number;
  /** To plan, draw and hand over, among the last 120. */
  frameMs: { last: number; mean: number; worst: number };
  /** What its last frame could not take from earlier ones. A blur is several layers. */
  redrawn: { pixels: number; layers: number };
}

export interface DisplayStats {
  backend: Backend;
  device: string;
  connected: boolean;
  losses: number;
  /** The last eight, the newest first. The time is on the clock of 'frame'. */
  recentLosses: { reason: string; timeMs: number }[];
  /** From finding the last loss to having drawn again. */
  lastRecoveryMs?: number;
  /** Bytes on the device; on the CPU, of decoded textures. */
  memoryUsed: number;
  memoryBudget: number;
  /** Since the render thread last took a new call, or 0 if it is idle. */
  busyMs: number;
  surfaces: SurfaceStats[];
}
