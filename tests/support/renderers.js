// Every back end and instruction set, and a short way to draw on one.
import assert from 'node:assert/strict';
import * as GL from 'relume';
import { eventually } from './system.js';

export const BACKENDS = ['cpu', 'vulkan'];

/** A processor that lacks one of these uses the next narrower. */
export const INSTRUCTION_SETS = ['portable', 'sse4.1', 'avx2', 'avx512'];

export function build(write) {
  const builder = new GL.SceneBuilder();
  write(builder);
  return builder.build();
}

/** Opens a surface that closes with the test. `renderer` is a back end or an instruction set. */
export async function open(
  t,
  renderer = 'cpu',
  { width = 4, height = 4, title, socket = 'headless', shares = false, window, ...options } = {},
) {
  if (INSTRUCTION_SETS.includes(renderer)) process.env.RELUME_CPU = renderer;
  const backend = renderer === 'vulkan' ? renderer : 'cpu';
  const display = await GL.RenderHost.Connect(socket, { backend, ...options });
  delete process.env.RELUME_CPU;
  t.after(() => display.close());
  const surface = await display.createSurface({ width, height, title, ...window });
  const blender = await surface.createBlender({ textures: shares ? await display.createTextureManager() : undefined });
  const show = (write) => blender.update(build(write));
  const draw = async (write) => (await Promise.all([show(write), blender.readPixels()]))[1];
  const snap = async (write) => {
    const [, critical] = await Promise.all([show(write), blender.capture()]);
    const picture = critical.sanitize();
    critical.discardOwnership();
    return picture;
  };
  return { display, surface, blender, textures: blender.textures, show, draw, snap };
}

/**
 * Opens one that only draws what a frame should be. The validation layer leaves out its synchronisation checks there,
 * which take three quarters of a frame's time.
 */
export async function openReference(...parameters) {
  const { VK_LAYER_ENABLES = '' } = process.env;
  process.env.VK_LAYER_ENABLES = '';
  return open(...parameters).finally(() => Object.assign(process.env, { VK_LAYER_ENABLES }));
}

/** A list that fills with the names of the signals as they come. */
export function record(object, ...names) {
  const seen = [];
  for (const name of names) object.connect(name, () => seen.push(name));
  return seen;
}

/** A list that fills with each signal's name and those fields of its value. */
export function recordValues(object, fieldsByName) {
  const seen = [];
  for (const [name, fields] of Object.entries(fieldsByName)) {
    object.connect(name, (value) =>
      seen.push([name, ...(typeof value === 'string' ? [value] : fields.map((field) => value[field]))]),
    );
  }
  /** Waits for those, and then forgets them. */
  const expect = async (...expected) => {
    await eventually(() => assert.deepEqual(seen, expected));
    seen.length = 0;
  };
  return { seen, expect };
}
