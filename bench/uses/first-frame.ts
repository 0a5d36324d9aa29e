// Draws one frame of labelled dots, says so and ends: first-frame.js LIBRARY COUNT
// It imports only the library that it is asked for, since that is part of the time.
import type * as GL from 'relume';

const [library, count] = process.argv.slice(2);
const [WIDTH, HEIGHT] = [1920, 1080];

function draw(canvas: { getContext(kind: '2d'): unknown }): GL.CanvasRenderingContext2D {
  const context = canvas.getContext('2d') as GL.CanvasRenderingContext2D;
  context.fillStyle = 'white';
  context.fillRect(0, 0, WIDTH, HEIGHT);
  context.fillStyle = 'teal';
  context.font = '14px "DejaVu Sans"';
  for (let i = 0; i < Number(count); i++) {
    const [x, y] = [(i * 397) % WIDTH, (i * 151) % HEIGHT];
    context.beginPath();
    context.arc(x, y, 10, 0, 2 * Math.PI);
    context.fill();
    context.fillText(`Dot ${i}`, x + 14, y + 5);
  }
  return context;
}

async function showOnSurface(backend: 'cpu' | 'auto'): Promise<void> {
  const { createCanvas, RenderHost, SceneBuilder } = await import('relume');
  const display = await RenderHost.Connect('headless', { backend });
  const blender = await (await display.createSurface({ width: WIDTH, height: HEIGHT })).createBlender();
  const { canvas } = draw(createCanvas(WIDTH, HEIGHT));
  const { dropped } = await blender.update(new SceneBuilder().addPicture(canvas.toPicture()).build());
  if (dropped) throw new Error('a frame was dropped');
}

async function createAlone(): Promise<Parameters<typeof draw>[0]> {
  if (library === 'skia-canvas') return new (await import('skia-canvas')).Canvas(WIDTH, HEIGHT, { gpu: false });
  return (library === 'napi' ? await import('@napi-rs/canvas') : await import('relume')).createCanvas(WIDTH, HEIGHT);
}

if (library.startsWith('scene')) await showOnSurface(library === 'scene' ? 'cpu' : 'auto');
else draw(await createAlone()).getImageData(0, 0, 1, 1);
process.stdout.write('drawn', () => process.exit());
