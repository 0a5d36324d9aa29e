// What a use is: something that users do, at a size.
import { LIBRARIES, type Library } from '../contenders/libraries.js';
import type { Difference } from '../figures.js';
import type { Entry, Player } from '../race.js';

export interface Trial {
  entries: Entry[];
  allowed?: Difference;
}

export interface Use {
  name: string;
  /** What `size` counts. */
  title: string;
  /** The usual one. The other trial has ten times as much. */
  size: number;
  /** Fewer for a use that takes long. */
  frames?: number;
  /** `folder` is for files, and is shared by all trials. */
  make(size: number, folder: string): Trial | Promise<Trial>;
}

export function forEachLibrary(open: (library: Library) => Player | Promise<Player>): Entry[] {
  return LIBRARIES.map((library) => ({ name: library.name, isPeer: library.isPeer, open: () => open(library) }));
}

/** The sides of a 16:9 picture of so many thousand pixels. */
export function sidesOf(kilopixels: number): [number, number] {
  const unit = Math.round(Math.sqrt((1000 * kilopixels) / (16 * 9)));
  return [16 * unit, 9 * unit];
}
