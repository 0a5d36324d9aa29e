// Writes the files that a fuzz target starts from: node tests/fuzz/seeds.js TARGET FOLDER
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

const SEEDS = {
  picture: async () => [(await import('../support/picture-file.js')).SAMPLE_BODY],
  atf: async () => (await import('../support/atf.js')).sampleFiles(Math.random),
  image: async () => Object.values((await import('../support/image-samples.js')).SAMPLES).map(([file]) => file),
  strings: () => [
    '#12345678',
    'rgb(1 20% none / 0.5)',
    'hsla(1turn, 50%, 50%, calc(1 / 2))',
    'color-mix(in oklch longer hue, red 20%, lab(50 1 2))',
    'rgb(from hwb(1 2% 3%) r g calc(b * 2))',
    'color(display-p3 1 0 0)',
    'blur(2px) drop-shadow(1em 2px 3px red) hue-rotate(90deg) contrast(200%) sepia(1) opacity(0.5)',
    'oblique 10deg small-caps 700 condensed 1.5em/2 "A \\"B", Open Sans, serif',
    'calc(1px + 2em)',
    'M1 2L3 4h5v6C1 2 3 4 5 6s1 2 3 4Q1 2 3 4t5 6A1 2 3 0 1 5e1 6z',
  ],
  async color_font() {
    const { colorGraph, colorLayers, fontTables, paints: p, palette, ttf } = await import('../support/font-file.js');
    const tables = { ...fontTables('F', { A: [0, 0, 99, 99], B: [9, 9, 50, 50] }), CPAL: palette([1, 2, 3, 255]) };
    const line = ['repeat', [0, 0], [1, 0]];
    const fills = [
      p.linear([0, 0, 9, 0, 0, 9], ...line),
      p.radial([9, 9, 1, 9, 9, 30], ...line),
      p.sweep([5, 5, 0, 90], ...line),
    ];
    const layers = fills.map((fill) => p.outline(2, p.rotate(10, [5, 5], p.skew(1, 2, fill))));
    const root = p.composite(13, p.layers(0, 3), p.affine([1, 0, 0, 1, 0, 0], p.outline(1, p.solid(0))));
    return [colorGraph(root, layers), colorGraph(p.glyph(1), [], [0, 0, 9, 9]), colorLayers([1, 0], [2, 0])].map(
      (COLR) => ttf({ ...tables, COLR }),
    );
  },
};

const [target, folder] = process.argv.slice(2);
(await SEEDS[target]()).forEach((file, i) => writeFileSync(join(folder, `sample${i}`), file));
