// The render host.
import { identify } from './async-object.js';
import { call } from './channel.js';
import * as check from './check.js';
import { Display, type Backend, type DisplayState } from './display.js';
import { native, type Opened } from './native.js';
import { textureDefaults } from './textures.js';

export interface ConnectOptions {
  /**
   * 'auto' (default): a hardware Vulkan device if there is one, else the CPU.
   * 'vulkan': any Vulkan device, software ones included; ERR_NO_DEVICE if there is none at the start.
   * Both draw on the CPU for as long as a lost GPU stays away.
   */
  backend?: Backend | 'auto';
  /** The most threads that rasterise on the CPU. Default: one a core. */
  threads?: number;
  /** Bytes of device memory to stay within. Default: half of what the driver reports, or on the CPU a quarter of RAM. */
  memoryBudget?: number;
  /** Bytes of the textures on screen that stay decoded in RAM too, for a quick recovery. Default: 24 MiB. */
  recoveryMemory?: number;
  /** Milliseconds to wait for a compositor that is not up yet. Default 0; it may be Infinity. */
  wait?: number;
  /** Of the headless display, in hertz: from 1 to 1,000. Default 60. */
  refreshRate?: number;
}

export interface Resource {
  kind: 'display' | 'surface' | 'blender' | 'texture-manager' | 'texture' | 'critical-picture';
  /** A texture's descriptor, or else a serial number. */
  id: number;
  /** A display's name, a surface's title or a texture's label. */
  label?: string;
  /** Its kind and id, as in 'surface 2'. */
  owner?: string;
  /** Content counts at its decoded size, once, and for a texture if there is one. */
  bytes: number;
  /** Where it was made, with RELUME_DEBUG=leaks. */
  origin?: string;
}

export interface ResourceReport {
  /** What the displays have allocated on their GPUs, without swapchains. */
  deviceBytes: number;
  /** Of textures, shown scenes and critical pictures, with decoded copies of those. */
  backupBytesInMemory: number;
  backupBytesOnDisk: number;
  /** Each comes after its owner. */
  resources: Resource[];
}

/** In the order of RelumeBackend. */
const BACKENDS = ['auto', 'vulkan', 'cpu'];
const OPTIONS = ['backend', 'threads', 'memoryBudget', 'recoveryMemory', 'wait', 'refreshRate'];

/**
 * One render thread for each JavaScript thread that uses it. The first Connect starts it, and it ends with Dispose or
 * with that thread. Nothing that it makes can be sent to another thread.
 */
export class RenderHost {
  private constructor() {
    // It has only static members.
  }

  /** Whether textures made from now on keep a backup. Default true. */
  static get handleLostContext(): boolean {
    return textureDefaults.handleLostContext;
  }

  static set handleLostContext(value: boolean) {
    textureDefaults.handleLostContext = check.boolean(value, 'handleLostContext');
  }

  /** `name`: a Wayland socket, or 'headless' for surfaces in memory. Default: WAYLAND_DISPLAY. */
  static Connect(name: string = process.env['WAYLAND_DISPLAY'] ?? '', options: ConnectOptions = {}): Promise<Display> {
    return call(
      (number) => {
        const {
          backend = 'auto',
          threads,
          memoryBudget,
          recoveryMemory,
          wait = 0,
          refreshRate,
        } = check.options(options, OPTIONS);
        native.connect(
          number,
          check.text(name, "the display's name"),
          check.choice(backend, 'backend', BACKENDS),
          threads === undefined ? 0 : check.positive(check.integer(threads, 'threads'), 'threads'),
          memoryBudget === undefined ? 0 : check.bytes(memoryBudget, 'memoryBudget'),
          recoveryMemory === undefined ? 0 : check.bytes(recoveryMemory, 'recoveryMemory'),
          wait === Infinity ? wait : check.finite(wait, 'wait'),
          refreshRate === undefined ? 0 : check.positive(check.finite(refreshRate, 'refreshRate'), 'refreshRate'),
        );
      },
      (opened: Opened<DisplayState>) => new Display(identify(opened), opened.state),
    );
  }

  /** Calls the collection callback of every CriticalPicture, and then empties them all, before it returns. */
  static CollectCriticalSharedResources(): void {
    native.collect();
  }

  /** Lists every open object, texture and CriticalPicture. It waits for no other call. */
  static TraceResources(): Promise<ResourceReport> {
    if (native.hasHost()) return call((number) => native.traceResources(number));
    return Promise.resolve({ deviceBytes: 0, backupBytesInMemory: 0, backupBytesOnDisk: 0, resources: [] });
  }

  /**
   * Collects critical resources, closes everything and stops the render thread. Pending calls reject with ERR_CLOSED.
   * It may be called at any moment, and Connect works again after it.
   */
  static Dispose(): void {
    native.dispose();
  }
}
