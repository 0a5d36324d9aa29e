// Times the canvas beside @napi-rs/canvas, and checks that they drew the same. Arguments pick workloads by name.
import { createCanvas } from '@napi-rs/canvas';
import * as GL from 'relume';
import { DRAWINGS, type Context } from './drawings.js';
import { MAX_MEAN_DIFFERENCE, meanDifference, timeInTurn } from './figures.js';
import { HEIGHT, WIDTH } from './workloads.js';

interface Contender {
  name: string;
  context: Context;
  finish(): unknown;
  read(): Promise<GL.Pixels> | GL.Pixels;
}

/** Both canvases draw only when pixels are asked for. */
function alone(name: string, context: Context): Contender {
  return {
    name,
    context,
    finish: () => context.getImageData(0, 0, 1, 1),
    read: () => context.getImageData(0, 0, WIDTH, HEIGHT),
  };
}

async function inScene(name: string, options: GL.ConnectOptions): Promise<Contender & { backend: GL.Backend }> {
  const display = await GL.RenderHost.Connect('headless', options);
  const blender = await (await display.createSurface({ width: WIDTH, height: HEIGHT })).createBlender();
  const canvas = GL.createCanvas(WIDTH, HEIGHT);
  return {
    name,
    backend: display.backend,
    context: canvas.getContext('2d'),
    async finish() {
      const picture = canvas.toPicture();
      const { dropped } = await blender.update(new GL.SceneBuilder().addPicture(picture).build());
      picture[Symbol.dispose]();
      if (dropped) throw new Error('a frame was dropped');
    },
    read: () => blender.readPixels(),
  };
}

const onGpu = await inScene('On the GPU', {});
const contenders = [
  alone('@napi-rs/canvas', createCanvas(WIDTH, HEIGHT).getContext('2d') as unknown as Context),
  alone('Canvas alone', GL.createCanvas(WIDTH, HEIGHT).getContext('2d')),
  await inScene('In a scene', { backend: 'cpu' }),
  await inScene('With one thread', { backend: 'cpu', threads: 1 }),
  ...(onGpu.backend === 'vulkan' ? [onGpu] : []),
];

const wanted = process.argv.slice(2);
console.log(
  `\n${'Canvas at 1920x1080, ms'.padEnd(44)}${contenders.map(({ name }) => name.padStart(17)).join('')}   difference`,
);
for (const drawing of DRAWINGS.filter(({ name }) => !wanted.length || wanted.some((word) => name.includes(word)))) {
  const times = await timeInTurn(contenders, (frame) => (contender) => {
    const { context } = contender;
    context.clearRect(0, 0, WIDTH, HEIGHT);
    context.fillStyle = 'white';
    context.fillRect(0, 0, WIDTH, HEIGHT);
    context.save();
    context.fillStyle = '#223';
    drawing.draw(context, frame);
    context.restore();
    return contender.finish();
  });
  const pictures = [];
  for (const contender of contenders) pictures.push((await contender.read()).data);
  const [reference] = pictures;
  const difference = Math.max(...pictures.map((picture) => meanDifference(reference, picture)));
  const wrong = difference > (drawing.allowed ?? MAX_MEAN_DIFFERENCE);
  if (wrong) process.exitCode = 1;
  const cells = times.map((time, i) =>
    `${time.toFixed(1)}${i ? ` (${(times[0] / time).toFixed(1)}x)` : ''}`.padStart(17),
  );
  console.log(`${drawing.name.padEnd(44)}${cells.join('')}   ${difference.toFixed(2)}${wrong ? ' WRONG PICTURE' : ''}`);
}
GL.RenderHost.Dispose();
