// Shows four live Chart.js charts in a window. Each is drawn on a canvas, whose picture goes into the scene as vectors.
//
//     node examples/dashboard.js
import Chart from 'chart.js/auto';
import * as GL from 'relume';

const REGIONS = ['Americas', 'Europe', 'Africa', 'Asia', 'Oceania'];
const COLORS = ['#5aa9ff', '#ff7597', '#ffc857', '#4fd6b8', '#b08cff'];
const SECONDS_SHOWN = 20;
const SAMPLES_PER_SECOND = 5;
const GAP = 12;

Chart.defaults.color = '#c3cbdc';
Chart.defaults.borderColor = '#ffffff18';

/** A made-up measurement from 0 to 100, which changes smoothly with time. */
function reading(channel, seconds) {
  const wave = (rate) => Math.sin(seconds * rate * (1 + channel / 7) + channel * 2.4);
  return 50 + 26 * wave(0.5) + 13 * wave(1.3) + 6 * wave(3.1);
}

/** Samples are taken at fixed times, so the curve slides to the left and keeps its shape. */
function history(channel, seconds) {
  return Array.from({ length: SECONDS_SHOWN * SAMPLES_PER_SECOND + 2 }, (_, i) => {
    const time = Math.floor(seconds * SAMPLES_PER_SECOND + i) / SAMPLES_PER_SECOND - SECONDS_SHOWN;
    return { x: time - seconds, y: reading(channel, time) };
  });
}

const byRegion = (channel, seconds) => REGIONS.map((_, i) => reading(channel * REGIONS.length + i, seconds / 2));
const series = (label, color) => ({ label, borderColor: color, backgroundColor: `${color}40`, borderWidth: 2 });
const PERCENT = { min: 0, max: 100 };

// A panel's place is in a grid of three columns and two rows.
const PANELS = [
  {
    title: 'Traffic, in Mbit/s',
    place: { column: 0, row: 0, columns: 3 },
    type: 'line',
    datasets: [series('In', COLORS[0]), series('Out', COLORS[1])],
    measure: history,
    options: {
      fill: true,
      tension: 0.3,
      pointRadius: 0,
      scales: { x: { type: 'linear', min: -SECONDS_SHOWN, max: 0 }, y: PERCENT },
    },
  },
  {
    title: 'Load, in %',
    place: { column: 0, row: 1, columns: 1 },
    type: 'bar',
    datasets: [series('CPU', COLORS[3]), series('Memory', COLORS[4])],
    measure: byRegion,
    options: { borderRadius: 4, scales: { y: PERCENT } },
  },
  {
    title: 'Visitors',
    place: { column: 1, row: 1, columns: 1 },
    type: 'doughnut',
    datasets: [{ backgroundColor: COLORS, borderWidth: 0, borderRadius: 4, spacing: 3 }],
    measure: byRegion,
  },
  {
    title: 'Latency, in ms',
    place: { column: 2, row: 1, columns: 1 },
    type: 'radar',
    datasets: [series('Median', COLORS[2])],
    measure: byRegion,
    options: { scales: { r: { ...PERCENT, ticks: { display: false } } } },
  },
];

function createChart({ title, type, datasets, options }) {
  const plugins = { title: { display: true, text: title }, legend: { position: 'right', labels: { boxWidth: 12 } } };
  return new Chart(GL.createCanvas(1, 1), {
    type,
    data: { labels: REGIONS, datasets },
    options: { responsive: false, maintainAspectRatio: false, layout: { padding: 8 }, plugins, ...options },
  });
}

function locate({ column, row, columns }, surface) {
  const [across, down] = [Math.floor((surface.width - GAP) / 3), Math.floor((surface.height - GAP) / 2)];
  const [width, height] = [columns * across - GAP, down - GAP].map((side) => Math.max(side, 1));
  return { x: GAP + column * across, y: GAP + row * down, width, height };
}

const display = await GL.RenderHost.Connect();
const surface = await display.createSurface({ width: 1280, height: 720, title: 'Dashboard' });
const blender = await surface.createBlender();
const charts = PANELS.map(createChart);

surface.connect('frame', (timeMs) => {
  const builder = new GL.SceneBuilder().addColor('#11151f');
  PANELS.forEach(({ place, measure }, i) => {
    const chart = charts[i];
    const { x, y, width, height } = locate(place, surface);
    if (chart.width !== width || chart.height !== height) chart.resize(width, height);
    chart.data.datasets.forEach((dataset, channel) => (dataset.data = measure(2 * i + channel, timeMs / 1000)));
    chart.update();
    builder.pushClipRect(x, y, width, height, 10).addColor('#1c2333').addPicture(chart.canvas.toPicture(), x, y).pop();
  });
  blender.update(builder.build());
});
surface.connect('close-requested', () => display.close());
surface.requestNextFrame();
