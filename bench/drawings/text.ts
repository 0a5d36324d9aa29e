// Drawings made of text.
import { seededRandom } from '../../examples/demo/random.js';
import { FONT, type VectorDrawing } from './drawing.js';

const [LINES, LENGTH, WORDS] = [200, 100, 8000];
const ONSETS = 'b c d f g h j k l m n p r s t v w y z br ch cl dr fl gr pl qu sh st th tr'.split(' ');
const RHYMES = 'a e i o u a e i o ai ea ou an en in on ar er or al el is es et ing'.split(' ');

const pick = (random: () => number, list: string[]): string => list[Math.floor(random() * list.length)];

function makeVocabulary(): string[] {
  const random = seededRandom(7);
  const words = new Set<string>();
  while (words.size < WORDS) {
    const syllables = Array.from({ length: 1 + random() * 3 }, () => pick(random, ONSETS) + pick(random, RHYMES));
    const word = syllables.join('');
    words.add(random() < 0.1 ? word[0].toUpperCase() + word.slice(1) : word);
  }
  return [...words];
}

/** One word in five is a number, which is unlikely ever to come again. */
function makeLines(vocabulary: string[], seed: number): string[] {
  const random = seededRandom(seed);
  return Array.from({ length: LINES }, () => {
    let line = '';
    while (line.length < LENGTH) line += `${random() < 0.2 ? (random() * 1e4).toFixed(2) : pick(random, vocabulary)} `;
    return Buffer.from(line.slice(0, LENGTH)).toString(); // flat, so that no contender pays for joining its parts
  });
}

export function text(strings: 'repeated' | 'new'): VectorDrawing {
  const vocabulary = makeVocabulary();
  const repeated = makeLines(vocabulary, 1);
  return {
    kind: 'vector',
    isText: true,
    allowed: { mean: 10, tile: 14 }, // each renderer gives glyphs a weight of its own
    paint(frame) {
      const lines = strings === 'new' ? makeLines(vocabulary, frame + 2) : repeated;
      return (pen) => {
        pen.font = FONT;
        for (let i = 0; i < LINES; i++)
          pen.fillText(lines[i], (i % 2) * 940 + (frame % 97), 14 + (i >> 1) * 10 + (frame % 7));
      };
    },
  };
}
