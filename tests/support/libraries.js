// Draws with Chart.js and Konva through a `kit`: any package that has createCanvas, loadImage, Image and Path2D.
import Chart from 'chart.js/auto';
import Konva from 'konva';
import { CHARTS } from './chart-configs.js';
import { SCENES } from './konva-scenes.js';

const SIZE = { width: 400, height: 300 };

async function makePictures(kit) {
  const badge = kit.createCanvas(20, 20);
  const context = badge.getContext('2d');
  ['tomato', 'gold', 'mediumpurple', 'turquoise'].forEach((color, i) => {
    context.fillStyle = color;
    context.fillRect((i % 2) * 10, (i >> 1) * 10, 10, 10);
  });
  return { badge, image: await kit.loadImage(badge.toDataURL()) };
}

/** Gives the canvas. */
export async function drawChart(kit, name) {
  const canvas = kit.createCanvas(SIZE.width, SIZE.height);
  const config = CHARTS[name](await makePictures(kit));
  Object.assign(config.options, { animation: false, responsive: false });
  new Chart(canvas, config);
  return canvas;
}

export async function makeStage(kit, name) {
  Konva.setCanvasBackend({
    name: 'kit',
    createCanvas: () => kit.createCanvas(1, 1),
    createImage: () => new kit.Image(),
    createPath2D: (data) => new kit.Path2D(data),
  });
  const nodes = SCENES[name](await makePictures(kit));
  return new Konva.Stage(SIZE).add(new Konva.Layer().add(...nodes));
}
