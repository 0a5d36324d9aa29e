// A brick-breaking game. Steer with the mouse, a finger or the arrow keys; serve with a click or the space bar.
// F is fullscreen, and Escape ends it.
//
//     node examples/breakout.js
import * as GL from 'relume';

const [WIDTH, HEIGHT] = [640, 480];
const PADDLE = { y: 440, width: 90, height: 12, speed: 520 };
const BALL = { radius: 6, speed: 330 };
const BRICK = { width: 60, height: 20 };
const COLORS = ['#ff6b6b', '#ffa94d', '#ffe066', '#69db7c', '#4dabf7'];

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function newGame() {
  const row = (color, y) => Array.from({ length: 10 }, (_, x) => ({ x: 11 + 62 * x, y: 60 + 22 * y, color }));
  return { bricks: COLORS.flatMap(row), lives: 3, paddle: WIDTH / 2, ball: undefined };
}

let game = newGame();
const held = new Map(); // by place: NumLock or Shift may rename a key while it is down
const isHeld = (key) => [...held.values()].includes(key);
const isOver = () => !game.lives || !game.bricks.length;

function serve() {
  if (isOver()) game = newGame();
  else game.ball ??= { x: game.paddle, y: PADDLE.y - BALL.radius, dx: 0.5, dy: -0.87 };
}

function touches({ x, y }, left, top, { width, height }) {
  return Math.hypot(x - clamp(x, left, left + width), y - clamp(y, top, top + height)) <= BALL.radius;
}

function step(seconds) {
  game.paddle += (isHeld('ArrowRight') - isHeld('ArrowLeft')) * PADDLE.speed * seconds;
  game.paddle = clamp(game.paddle, PADDLE.width / 2, WIDTH - PADDLE.width / 2);
  const { ball } = game;
  if (!ball) return;
  ball.x += ball.dx * BALL.speed * seconds;
  ball.y += ball.dy * BALL.speed * seconds;
  if (ball.x < BALL.radius || ball.x > WIDTH - BALL.radius) ball.dx = Math.abs(ball.dx) * Math.sign(WIDTH / 2 - ball.x);
  if (ball.y < BALL.radius) ball.dy = Math.abs(ball.dy);
  if (ball.dy > 0 && touches(ball, game.paddle - PADDLE.width / 2, PADDLE.y, PADDLE)) {
    const angle = (2 * (ball.x - game.paddle)) / PADDLE.width;
    [ball.dx, ball.dy] = [Math.sin(angle), -Math.cos(angle)];
  }
  const brick = game.bricks.find(({ x, y }) => touches(ball, x, y, BRICK));
  if (brick) {
    game.bricks = game.bricks.filter((other) => other !== brick);
    ball[ball.y > brick.y && ball.y < brick.y + BRICK.height ? 'dx' : 'dy'] *= -1;
  }
  if (ball.y > HEIGHT) game.lives--;
  if (ball.y > HEIGHT || isOver()) game.ball = undefined;
}

const display = await GL.RenderHost.Connect();
const surface = await display.createSurface({
  width: WIDTH,
  height: HEIGHT,
  title: 'Breakout',
  opaque: true,
  cursor: 'none',
});
const blender = await surface.createBlender();
const labels = Object.assign(GL.createCanvas(WIDTH, HEIGHT).getContext('2d'), {
  font: '20px sans-serif',
  fillStyle: 'white',
  textAlign: 'center',
});

/** The field keeps its shape, in the middle of the window. */
function fit() {
  const scale = Math.min(surface.width / WIDTH, surface.height / HEIGHT);
  return { scale, left: (surface.width - WIDTH * scale) / 2, top: (surface.height - HEIGHT * scale) / 2 };
}

function draw() {
  const { scale, left, top } = fit();
  const scene = new GL.SceneBuilder().addColor('black').pushTransform(scale, 0, 0, scale, left, top);
  const box = (x, y, { width, height }, radius, color) =>
    scene.pushClipRect(x, y, width, height, radius).addColor(color).pop();
  scene.pushClipRect(0, 0, WIDTH, HEIGHT).addColor('#141a2e');
  for (const { x, y, color } of game.bricks) box(x, y, BRICK, 4, color);
  box(game.paddle - PADDLE.width / 2, PADDLE.y, PADDLE, 6, '#c5f6fa');
  const [{ x, y }, side] = [game.ball ?? { x: game.paddle, y: PADDLE.y - BALL.radius }, 2 * BALL.radius];
  box(x - BALL.radius, y - BALL.radius, { width: side, height: side }, BALL.radius, 'white');
  labels.clearRect(0, 0, WIDTH, HEIGHT);
  labels.fillText(`${game.bricks.length} bricks, ${game.lives} balls`, WIDTH / 2, 35);
  const result = game.lives ? 'You win!' : 'Game over.';
  if (!game.ball) labels.fillText(`${isOver() ? result : 'Ready?'} Click, or press the space bar`, WIDTH / 2, 300);
  blender.update(scene.addPicture(labels.canvas.toPicture()).build());
}

// While nothing moves it draws only for input. Small steps keep the ball from passing through a brick.
let [lastMs, isStale] = [undefined, true];
surface.connect('frame', (timeMs) => {
  const moves = game.ball || held.size;
  for (let i = 0; i < 5; i++) step(Math.min(timeMs - (lastMs ?? timeMs), 50) / 5000);
  if (moves || isStale) draw();
  [lastMs, isStale] = [moves ? timeMs : undefined, false];
});

const steer = ({ x }) => (game.paddle = (x - fit().left) / fit().scale);
for (const signal of ['pointer-move', 'pointer-down', 'key-down', 'resize']) {
  surface.connect(signal, () => {
    isStale = true;
    surface.requestNextFrame();
  });
}
surface.connect('pointer-move', steer);
surface.connect('pointer-down', steer);
surface.connect('pointer-down', serve);
surface.connect('key-up', ({ code }) => held.delete(code));
surface.connect('key-down', ({ key, code, repeat }) => {
  if (key.startsWith('Arrow')) held.set(code, key);
  else if (key === ' ') serve();
  else if (key === 'f' && !repeat) surface.configure({ fullscreen: !surface.fullscreen });
  else if (key === 'Escape') display.close();
});
surface.connect('close-requested', () => display.close());
surface.requestNextFrame();
