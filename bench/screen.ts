// The screen that every benchmark draws on.
import * as GL from 'relume';

export const WIDTH = 1920;
export const HEIGHT = 1080;

export interface Screen {
  display: GL.Display;
  blender: GL.Blender;
}

export async function openScreen(
  options: GL.ConnectOptions,
  { width, height } = { width: WIDTH, height: HEIGHT },
): Promise<Screen> {
  const display = await GL.RenderHost.Connect('headless', options);
  return { display, blender: await (await display.createSurface({ width, height })).createBlender() };
}

/** Resolves when the frame has been rasterised. */
export async function show({ blender }: Screen, scene: GL.Scene): Promise<void> {
  const drawn = blender.update(scene);
  scene[Symbol.dispose]();
  if ((await drawn).dropped) throw new Error('a frame was dropped');
}

/** Whether a Vulkan or OpenGL device draws with the CPU. */
export const isSoftware = (device: string): boolean => /llvmpipe|softpipe|SwiftShader/.test(device);
