// DOMMatrix and DOMPoint.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspect } from 'node:util';
import { DOMMatrix, DOMMatrixReadOnly, DOMPoint, DOMPointReadOnly, DOMRect, DOMRectReadOnly } from 'relume';

const six = ({ a, b, c, d, e, f }) => [a, b, c, d, e, f];
const SOLID = [2, 1, 0, 0, 0, 3, 1, 0, 1, 0, 4, 0.5, 5, 6, 7, 1];

function assertSame(actual, expected) {
  const wanted = expected.toFloat64Array();
  const isNear = actual.toFloat64Array().every((value, i) => Math.abs(value - wanted[i]) < 1e-9);
  assert.ok(isNear, `${actual} is not ${expected}`);
}

test('a matrix is made from six numbers, sixteen, or a dictionary', () => {
  assert.ok(new DOMMatrix().isIdentity);
  const flat = new DOMMatrix([1, 2, 3, 4, 5, '6']);
  assert.deepEqual([flat.m11, flat.m12, flat.m21, flat.m22, flat.m41, flat.m42, flat.is2D], [1, 2, 3, 4, 5, 6, true]);
  const solid = DOMMatrix.fromFloat32Array(new Float32Array(SOLID));
  assert.deepEqual([solid.m34, solid.is2D], [0.5, false]);
  assert.deepEqual([...DOMMatrix.fromMatrix(solid.toJSON()).toFloat64Array()], SOLID);
  assert.deepEqual(six(DOMMatrix.fromMatrix({ a: 2, m11: 2, m42: 7 })), [2, 0, 0, 1, 0, 7]);
});

test('what is not a matrix is a TypeError', () => {
  assert.throws(() => new DOMMatrix([1, 2, 3]), TypeError);
  assert.throws(() => new DOMMatrix([1n, 0, 0, 1, 0, 0]), TypeError);
  assert.throws(() => DOMMatrix.fromFloat64Array(new Float32Array(6)), TypeError);
  for (const init of [7, { a: 1, m11: 2 }, { is2D: true, m33: 2 }])
    assert.throws(() => DOMMatrix.fromMatrix(init), TypeError);
});

test('a transform list is the product of its functions', () => {
  const identity = new DOMMatrixReadOnly();
  for (const [css, expected] of [
    ['', identity],
    [' NONE ', identity],
    ['translate(1in, 0) /* then */ scale(2, 50%)', identity.translate(96).scale(2, 0.5)],
    ['rotate(0.25turn)skewX(30deg) skewY(0', identity.rotate(90).skewX(30)],
    ['rotateZ(1deg) rotateY(2deg) rotateX(3deg)', identity.rotate(3, 2, 1)],
    ['rotate3d(1, 2, 3, 40deg) translateZ(2px)', identity.rotateAxisAngle(1, 2, 3, 40).translate(0, 0, 2)],
    ['perspective(4px)', DOMMatrix.fromMatrix({ m34: -0.25 })],
    [`matrix3d(${SOLID})`, new DOMMatrix(SOLID)],
  ]) {
    assertSame(new DOMMatrix(css), expected);
    assert.equal(new DOMMatrix(css).is2D, expected.is2D, css);
  }
  for (const css of [' ', 'scale()', 'scale(1px)', 'rotate(1)', 'translate(1em)', 'scale(1), scale(2)', 'spin(0)'])
    assert.throws(() => new DOMMatrix(css), { name: 'SyntaxError' }, css);
});

test('a matrix prints as CSS, unless it is not finite', () => {
  assert.equal(`${new DOMMatrix([1, 2, 3, 4, 5, 0.1])}`, 'matrix(1, 2, 3, 4, 5, 0.1)');
  assert.equal(`${new DOMMatrix(SOLID)}`, `matrix3d(${SOLID.join(', ')})`);
  assert.throws(() => `${new DOMMatrix().translate(NaN)}`, { name: 'InvalidStateError' });
  assert.equal(Object.prototype.toString.call(new DOMMatrix()), '[object DOMMatrix]');
});

test('the last operation is the first to move a point', () => {
  const matrix = new DOMMatrix().translate(10, 20).rotate(90).scale(2, 3);
  assert.deepEqual(matrix.transformPoint({ x: 1, y: 1 }).toJSON(), { x: 7, y: 22, z: 0, w: 1 });
  assert.deepEqual(six(new DOMMatrix().scale(2, 2, 1, 5, 5)), [2, 0, 0, 2, -5, -5]);
  assert.deepEqual(six(new DOMMatrix().rotateFromVector(0, 3)), [0, 1, -1, 0, 0, 0]);
  assert.deepEqual(six(new DOMMatrix().scale(2).preMultiplySelf({ e: 1 })), [2, 0, 0, 2, 1, 0]);
  assert.deepEqual(six(new DOMMatrix().scale(2).multiplySelf({ e: 1 })), [2, 0, 0, 2, 2, 0]);
  assert.deepEqual(new DOMPoint(1, 1, 1).matrixTransform(new DOMMatrix(SOLID)).toJSON(), {
    x: 8,
    y: 10,
    z: 12,
    w: 1.5,
  });
});

test('an inverse undoes its matrix, and is NaN where there is none', () => {
  for (const matrix of [new DOMMatrix([1, 2, 3, 4, 5, 6]), new DOMMatrix(SOLID)])
    assertSame(matrix.multiply(matrix.inverse()), new DOMMatrix());
  const none = new DOMMatrix([1, 2, 2, 4, 0, 0]).inverse();
  assert.ok(none.toFloat64Array().every(Number.isNaN) && !none.is2D);
});

test('only setters and the Self methods change a matrix', () => {
  const matrix = new DOMMatrix();
  assert.notEqual(matrix.flipX(), matrix);
  matrix.m13 = 0;
  assert.ok(matrix.isIdentity && matrix.is2D);
  assert.equal(matrix.translateSelf(3), matrix);
  matrix.m13 = 1;
  matrix.m13 = 0;
  assert.deepEqual([matrix.e, matrix.is2D], [3, false]);
  assert.deepEqual(six(matrix.setMatrixValue('scale(4)')), [4, 0, 0, 4, 0, 0]);
  assert.throws(() => (new DOMMatrixReadOnly().a = 2), TypeError);
});

test('a point has defaults, and only a DOMPoint can be changed', () => {
  const point = DOMPoint.fromPoint({ y: '2' });
  point.x = '5';
  assert.equal(JSON.stringify(point), '{"x":5,"y":2,"z":0,"w":1}');
  assert.throws(() => (DOMPointReadOnly.fromPoint(point).x = 1), TypeError);
});

test('the console shows a matrix, a point or a rectangle by its own class and its fields', () => {
  assert.equal(inspect(new DOMRect(1, 2, 3, 4)), 'DOMRect { x: 1, y: 2, width: 3, height: 4 }');
  assert.equal(inspect(new DOMPoint(1, 2)), 'DOMPoint { x: 1, y: 2, z: 0, w: 1 }');
  assert.match(inspect(new DOMMatrix([2, 0, 0, 3, 0, 0])), /^DOMMatrix {\s+a: 2,/);
  for (const Class of [DOMMatrix, DOMMatrixReadOnly, DOMPoint, DOMPointReadOnly, DOMRect, DOMRectReadOnly]) {
    assert.ok(inspect(new Class()).startsWith(`${Class.name} {`));
    assert.doesNotThrow(() => inspect(Class.prototype));
  }
});
