// Where the application is, for RELUME_DEBUG=leaks.
import { pathToFileURL } from 'node:url';

/** Relume's own frames come first, and must not use up the application's share. */
const OWN_FRAMES = 8;

const folder = `${__dirname}/`;
const HIDDEN = [folder, pathToFileURL(folder).href, 'new Promise (<anonymous>)', 'node:internal/'];

/** The application's part of the stack, a frame a line. */
export function describeCaller(): string {
  const limit = Error.stackTraceLimit;
  Reflect.set(Error, 'stackTraceLimit', limit + OWN_FRAMES);
  const stack = String(new Error().stack);
  Reflect.set(Error, 'stackTraceLimit', limit);
  return stack
    .split('\n')
    .slice(1)
    .filter((frame) => !HIDDEN.some((text) => frame.includes(text)))
    .map((frame) => frame.trim())
    .join('\n');
}
