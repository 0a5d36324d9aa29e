// A spread of Konva scenes, each a list of nodes for a 400x300 stage. `badge` is a small canvas, and `image` an image.
import Konva from 'konva';

const RAINBOW = [0, 'crimson', 0.5, 'gold', 1, 'royalblue'];
const WAVE = 'M20 200C80 60 160 60 200 160S320 280 380 120';
const PROSE =
  'A long paragraph is wrapped at its spaces, justified, and cut short when the box has no more room for it.';

/** Gives each node a cell of a grid, with its origin in the middle. */
function grid(columns, nodes) {
  const [width, height] = [400 / columns, 300 / Math.ceil(nodes.length / columns)];
  return nodes.map((node, i) =>
    node.move({ x: ((i % columns) + 0.5) * width, y: (Math.floor(i / columns) + 0.5) * height }),
  );
}

const square = (size, rest) => ({ x: -size / 2, y: -size / 2, width: size, height: size, ...rest });

function cached(node, config) {
  node.cache(config);
  return node;
}

function shapes() {
  const look = { fill: 'skyblue', stroke: 'navy', strokeWidth: 3 };
  const points = [-35, 30, -15, -30, 10, 20, 35, -25];
  return grid(4, [
    new Konva.Rect(square(64, { ...look, cornerRadius: [0, 8, 16, 32] })),
    new Konva.Circle({ ...look, radius: 36, dash: [10, 5] }),
    new Konva.Ellipse({ ...look, radiusX: 42, radiusY: 20, rotation: 30 }),
    new Konva.Wedge({ ...look, radius: 40, angle: 250 }),
    new Konva.Star({ ...look, numPoints: 7, innerRadius: 16, outerRadius: 38 }),
    new Konva.Ring({ ...look, innerRadius: 18, outerRadius: 36, opacity: 0.5 }),
    new Konva.Arc({ ...look, innerRadius: 20, outerRadius: 40, angle: 200, lineJoin: 'bevel' }),
    new Konva.RegularPolygon({ ...look, sides: 5, radius: 38, cornerRadius: 8, skewX: 0.3 }),
    new Konva.Line({ ...look, points, tension: 0.5, strokeWidth: 8, lineCap: 'round' }),
    new Konva.Line({ ...look, points, tension: 0.4, closed: true }),
    new Konva.Arrow({ ...look, points, pointerAtBeginning: true }),
    new Konva.Path({
      ...look,
      data: 'M0 18L-16 0a9 9 0 1 1 16-8a9 9 0 1 1 16 8z',
      scaleX: 2,
      scaleY: 2,
      strokeScaleEnabled: false,
    }),
  ]);
}

function text() {
  const label = new Konva.Label({ x: 320, y: 280 }).add(
    new Konva.Tag({ fill: '#333', pointerDirection: 'down', pointerWidth: 12, pointerHeight: 8, cornerRadius: 5 }),
    new Konva.Text({ text: 'A label', fontSize: 16, padding: 8, fill: 'white' }),
  );
  return [
    new Konva.Text({ x: 10, y: 10, text: 'Outlined', fontSize: 56, fontStyle: 'bold', fill: 'gold', stroke: 'brown' }),
    new Konva.Text({
      x: 10,
      y: 80,
      width: 220,
      height: 70,
      text: PROSE,
      fontSize: 16,
      lineHeight: 1.4,
      align: 'justify',
      ellipsis: true,
    }),
    new Konva.Text({
      x: 10,
      y: 170,
      text: 'Spaced and underlined',
      fontSize: 20,
      fontFamily: 'Times New Roman',
      fontStyle: 'italic',
      letterSpacing: 3,
      textDecoration: 'underline',
    }),
    new Konva.Text({ x: 10, y: 220, text: 'שלום עולם', fontSize: 28, fontFamily: 'DejaVu Sans', direction: 'rtl' }),
    new Konva.Text({
      x: 290,
      y: 40,
      text: 'Turned',
      fontSize: 30,
      rotation: 60,
      textDecoration: 'line-through',
      fill: 'teal',
    }),
    label,
  ];
}

function paints({ badge, image }) {
  const linear = { fillLinearGradientEndPoint: { x: 100, y: 60 }, fillLinearGradientColorStops: RAINBOW };
  return grid(3, [
    new Konva.Rect(square(110, linear)),
    new Konva.Circle({
      radius: 58,
      fillRadialGradientStartPoint: { x: -20, y: -20 },
      fillRadialGradientEndRadius: 58,
      fillRadialGradientColorStops: RAINBOW,
    }),
    new Konva.Rect(
      square(100, {
        strokeWidth: 14,
        strokeLinearGradientEndPoint: { x: 0, y: 100 },
        strokeLinearGradientColorStops: RAINBOW,
      }),
    ),
    new Konva.Circle({ radius: 58, fillPatternImage: badge, fillPatternRotation: 20, fillPatternScaleX: 2 }),
    new Konva.Rect(
      square(110, { fillPatternImage: image, fillPatternRepeat: 'repeat-x', fillPatternY: 40, stroke: 'grey' }),
    ),
    new Konva.Text({ x: -55, y: -35, text: 'Ink', fontSize: 72, fontStyle: 'bold', ...linear }),
  ]);
}

function shadows({ image }) {
  const shadow = { shadowColor: 'black', shadowBlur: 12, shadowOffset: { x: 6, y: 8 }, shadowOpacity: 0.6 };
  return grid(3, [
    new Konva.Rect(square(80, { ...shadow, fill: 'white', cornerRadius: 12 })),
    new Konva.Star({
      ...shadow,
      numPoints: 5,
      innerRadius: 20,
      outerRadius: 48,
      fill: 'gold',
      stroke: 'red',
      opacity: 0.7,
    }),
    new Konva.Circle({ ...shadow, radius: 40, stroke: 'teal', strokeWidth: 8, shadowBlur: 0 }),
    new Konva.Text({ ...shadow, x: -55, y: -20, text: 'Glow', fontSize: 44, shadowColor: 'magenta', shadowBlur: 5 }),
    new Konva.Image(square(80, { ...shadow, image, rotation: 10 })),
    new Konva.Line({ ...shadow, points: [-40, 40, 0, -40, 40, 40], stroke: 'navy', strokeWidth: 6, dash: [14, 8] }),
  ]);
}

function imagesAndClips({ badge, image }) {
  const clipped = (clip) => new Konva.Group(clip).add(new Konva.Image(square(120, { image: badge })));
  return grid(3, [
    new Konva.Image(square(100, { image, crop: { x: 4, y: 4, width: 10, height: 10 } })),
    new Konva.Image(square(100, { image: badge, cornerRadius: 24, stroke: 'black' })),
    new Konva.Sprite({ image, animation: 'still', animations: { still: [0, 0, 20, 10] }, scaleX: -2, scaleY: 3 }),
    clipped({ clip: { x: -40, y: -25, width: 80, height: 50 }, rotation: 15 }),
    clipped({ clipFunc: (context) => context.arc(0, 0, 45, 0, 2 * Math.PI) }),
    clipped({ clipFunc: () => [Konva.Util.createPath2D('M0-55 32 45-52-17H52L-32 45z'), 'evenodd'] }),
  ]);
}

function filters({ badge }) {
  const { Blur, Brighten, Emboss, Grayscale, HSL, Invert, Pixelate, Sepia } = Konva.Filters;
  const settings = { blurRadius: 8, brightness: 0.3, hue: 120, pixelSize: 8 };
  const lists = [
    [],
    [Blur],
    [Brighten],
    [Emboss],
    [Grayscale],
    [HSL],
    [Invert],
    [Pixelate],
    [Sepia, Blur],
    ['blur(3px)'],
    ['hue-rotate(90deg) contrast(1.5)'],
    ['drop-shadow(3px 3px 2px black)'],
  ];
  const subject = (list) =>
    new Konva.Group({ filters: list, ...settings }).add(
      new Konva.Image(square(60, { image: badge })),
      new Konva.Circle({ x: 15, y: 15, radius: 20, fill: 'seagreen' }),
    );
  return grid(
    4,
    lists.map((list) => cached(subject(list), { offset: 10 })),
  );
}

const OPERATIONS = `source-over source-in source-out source-atop destination-over destination-in destination-out
  destination-atop lighter copy xor multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light
  difference exclusion hue saturation color luminosity`.split(/\s+/);

function composites() {
  const subject = (globalCompositeOperation) =>
    new Konva.Group().add(
      new Konva.Rect({ x: -24, y: -28, width: 34, height: 40, fill: '#3a7bd5' }),
      new Konva.Circle({ x: 6, y: 8, radius: 18, fill: '#e8603ccc', globalCompositeOperation }),
    );
  return grid(
    7,
    OPERATIONS.map((name) => cached(subject(name))),
  );
}

const textPaths = () => [
  new Konva.Path({ data: WAVE, stroke: 'silver' }),
  new Konva.TextPath({
    data: WAVE,
    text: 'Each letter follows the curve of its own accord',
    fontSize: 24,
    fill: 'navy',
  }),
  new Konva.TextPath({
    data: 'M240 90a50 50 0 1 1 100 0',
    text: 'Round the top',
    fontSize: 18,
    fill: 'brown',
    align: 'center',
    textDecoration: 'underline',
  }),
];

export const SCENES = { shapes, text, textPaths, paints, shadows, imagesAndClips, filters, composites };
