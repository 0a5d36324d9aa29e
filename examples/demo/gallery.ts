// The user's own images, swaying in a grid.
import type * as GL from 'relume';
import type { Painter } from './galaxy.js';

/** A file that cannot be loaded is reported and left out. Undefined if none is left. */
export async function loadGallery(textures: GL.TextureManager, files: string[]): Promise<Painter | undefined> {
  const loads = files.map(async (file) => {
    try {
      const id = await textures.fromBitmap(file, { mipmaps: true });
      return [{ id, ...(await textures.info(id)) }];
    } catch (error) {
      console.error((error as GL.RelumeError).message);
      return [];
    }
  });
  const images = (await Promise.all(loads)).flat();
  if (images.length === 0) return undefined;

  return (builder, width, height, seconds) => {
    const columns = Math.min(images.length, Math.ceil(Math.sqrt((images.length * width) / height)));
    const cellWidth = width / columns;
    const cellHeight = height / Math.ceil(images.length / columns);
    builder.addColor('#141a2a');
    images.forEach((image, i) => {
      const scale = 0.82 * Math.min(cellWidth / image.width, cellHeight / image.height);
      const angle = 0.06 * Math.sin(seconds + i);
      const cos = scale * Math.cos(angle);
      const sin = scale * Math.sin(angle);
      builder
        .pushTransform(
          cos,
          sin,
          -sin,
          cos,
          ((i % columns) + 0.5) * cellWidth,
          (Math.floor(i / columns) + 0.5) * cellHeight,
        )
        .addTexture(image.id, -image.width / 2, -image.height / 2)
        .pop();
    });
  };
}
