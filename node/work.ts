// Work that needs no host. Each piece has a thread, so only some run at once.
import { availableParallelism } from 'node:os';

let seats = Math.max(4, availableParallelism());
const waiting = new Set<() => void>();

export async function inTurn<Result>(start: () => Promise<Result>): Promise<Result> {
  if (seats > 0) seats--;
  else await new Promise<void>((resolve) => waiting.add(resolve));
  try {
    return await start();
  } finally {
    const [next] = waiting;
    if (next && waiting.delete(next)) next();
    else seats++;
  }
}
