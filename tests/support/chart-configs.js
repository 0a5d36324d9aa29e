// A spread of Chart.js charts. Each is made for one canvas package, whose `badge` is a small picture on a canvas.
const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun'];
const [FIRST, SECOND] = [
  [12, 19, 7, 15, 22, 9],
  [8, 3, 14, 18, 11, 16],
];
const POINT_STYLES = 'circle cross crossRot dash line rect rectRounded rectRot star triangle'.split(' ');

const chart = (type, datasets, options = {}) => ({ type, data: { labels: [...MONTHS], datasets }, options });
const pair = (first = {}, second = {}) => [
  { label: 'North', data: [...FIRST], ...first },
  { label: 'South', data: [...SECOND], ...second },
];
const titled = (text, legend = {}) => ({ plugins: { title: { display: true, text }, legend } });

function fade({ chart: { ctx, height } }) {
  const gradient = ctx.createLinearGradient(0, 0, 0, height);
  gradient.addColorStop(0, 'rgba(80, 60, 220, 0.8)');
  gradient.addColorStop(1, 'rgba(80, 220, 200, 0.1)');
  return gradient;
}

export const CHARTS = {
  line: () => chart('line', pair({ tension: 0.4 }, { borderDash: [6, 4], stepped: true }), titled('Rainfall')),
  fills: () =>
    chart(
      'line',
      pair(
        { fill: { target: 1, above: '#2a46', below: '#d336' }, borderColor: '#2a4' },
        { fill: 'origin', backgroundColor: fade, borderColor: '#53d', cubicInterpolationMode: 'monotone' },
      ),
    ),
  bar: () => chart('bar', pair({ borderRadius: 8, borderWidth: 2 }, { borderWidth: 1 }), titled(['Sales', 'by month'])),
  stacked: ({ badge }) =>
    chart(
      'bar',
      pair(
        { backgroundColor: ({ chart: { ctx } }) => ctx.createPattern(badge, 'repeat') },
        { backgroundColor: 'gold' },
      ),
      {
        indexAxis: 'y',
        scales: {
          x: { stacked: true, ticks: { minRotation: 40 } },
          y: { stacked: true, title: { display: true, text: 'Month', font: { style: 'italic', size: 14 } } },
        },
      },
    ),
  pie: () => chart('pie', [{ data: [...FIRST], offset: [0, 30] }], titled('Share', { position: 'right' })),
  doughnut: () =>
    chart('doughnut', pair({ borderRadius: 6, spacing: 2 }, { borderAlign: 'inner' }), { circumference: 270 }),
  radar: () => chart('radar', pair()),
  polar: () => chart('polarArea', [{ data: [...SECOND] }], titled('Wind', { position: 'left', rtl: true })),
  scatter: () =>
    chart(
      'scatter',
      POINT_STYLES.map((pointStyle, i) => ({
        label: pointStyle,
        data: FIRST.map((value, x) => ({ x: x + i / 10, y: value * (i + 1) ** 2 })),
        pointStyle,
        pointRadius: 6,
      })),
      { scales: { y: { type: 'logarithmic' } }, plugins: { legend: { labels: { usePointStyle: true } } } },
    ),
  bubble: () => chart('bubble', [{ label: 'Towns', data: FIRST.map((x, i) => ({ x, y: SECOND[i], r: 5 + 6 * i })) }]),
  images: ({ badge, image }) => chart('line', pair({ pointStyle: badge }, { pointStyle: image, pointRotation: 30 })),
  tooltip: () => ({
    ...chart('bar', pair({}, { type: 'line' }), { plugins: { tooltip: { callbacks: { footer: () => 'Estimated' } } } }),
    plugins: [
      {
        id: 'hover',
        afterUpdate: ({ tooltip }) =>
          tooltip.setActiveElements(
            [0, 1].map((datasetIndex) => ({ datasetIndex, index: 2 })),
            { x: 0, y: 0 },
          ),
      },
    ],
  }),
};
