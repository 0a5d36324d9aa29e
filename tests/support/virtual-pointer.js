// A mouse for sway, through zwlr_virtual_pointer_v1. Few messages are needed, so it speaks Wayland's wire format itself.
import { once } from 'node:events';
import { connect } from 'node:net';
import { eventually } from './system.js';

const [DISPLAY, REGISTRY, MANAGER, POINTER] = [1, 2, 3, 4];
const INTERFACE = 'zwlr_virtual_pointer_manager_v1';

export const BUTTONS = { left: 0x110, right: 0x111, middle: 0x112, side: 0x113 };

/** Its places are in a desktop of that size. */
export async function plugMouse(t, { socket }, width, height) {
  const wire = connect(socket).on('error', () => {});
  t.after(() => wire.destroy());
  let received = Buffer.alloc(0);
  wire.on('data', (bytes) => (received = Buffer.concat([received, bytes])));
  const send = (object, request, ...words) =>
    wire.write(Buffer.from(Int32Array.of(object, ((8 + 4 * words.length) << 16) | request, ...words).buffer));

  send(DISPLAY, 1, REGISTRY);
  // A global's number comes before the length of its name.
  const global = await eventually(() => received.readUInt32LE(received.indexOf(INTERFACE) - 8));
  const name = new Int32Array(Uint8Array.from(Buffer.from(`${INTERFACE}\0`)).buffer);
  send(REGISTRY, 0, global, INTERFACE.length + 1, ...name, 1, MANAGER);
  send(MANAGER, 0, 0, POINTER);
  const act = (...message) => {
    send(POINTER, ...message);
    send(POINTER, 4);
  };
  return {
    move: (x, y) => act(1, 0, x, y, width, height),
    press: (button) => act(2, 0, BUTTONS[button], 1),
    release: (button) => act(2, 0, BUTTONS[button], 0),
    turn: (notches) => act(7, 0, 0, notches * 15 * 256, notches),
    unplug: () => once(wire.destroy(), 'close'),
  };
}
