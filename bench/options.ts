// The command line that the benchmark's programs share.
import { parseArgs } from 'node:util';

const USAGE = `Arguments: [ROW...] [--with CONTENDER,...] [--frames COUNT] [--png FOLDER] [--no-memory]

  ROW          runs only these rows
  --with       runs only these contenders; "peers" and "relume" stand for all of their kind
  --frames     how many frames are timed
  --png        writes each contender's last picture there
  --no-memory  skips the processes that measure peak memory`;

function refuse(problem: string): never {
  console.error(`${problem}\n\n${USAGE}`);
  process.exit(2);
}

function parse() {
  try {
    return parseArgs({
      allowPositionals: true,
      options: {
        with: { type: 'string' },
        frames: { type: 'string' },
        png: { type: 'string' },
        'no-memory': { type: 'boolean' },
      },
    });
  } catch (error) {
    refuse((error as Error).message);
  }
}

const { values, positionals } = parse();
if (values.frames !== undefined && !/^[1-9]\d*$/.test(values.frames)) refuse('--frames takes a count');

export const options = {
  contenders: values.with?.split(','),
  frames: values.frames === undefined ? undefined : Number(values.frames),
  png: values.png,
  measuresMemory: !values['no-memory'],
};

export function chooseRows<Row extends { name: string }>(rows: Row[]): Row[] {
  const names = rows.map(({ name }) => name);
  const unknown = positionals.find((name) => !names.includes(name));
  if (unknown !== undefined) refuse(`There is no row "${unknown}", only: ${names.join(' ')}`);
  return rows.filter(({ name }) => !positionals.length || positionals.includes(name));
}

export function chooseEntries<Entry extends { name: string; isPeer?: boolean }>(entries: Entry[]): Entry[] {
  const { contenders } = options;
  const chosen = entries.filter(
    ({ name, isPeer }) => !contenders || contenders.includes(name) || contenders.includes(isPeer ? 'peers' : 'relume'),
  );
  if (!chosen.length) console.log(`\nA row is skipped that has only: ${entries.map(({ name }) => name).join(' ')}`);
  return chosen;
}
