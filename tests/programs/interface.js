// An interface with text, paths, clips, blends and filters. Each frame changes a part of it, and keeps some layers.
import * as GL from 'relume';

const context = GL.createCanvas(200, 120).getContext('2d');
context.fillStyle = context.createLinearGradient(0, 0, 0, 120);
context.fillStyle.addColorStop(0, 'gold');
context.fillStyle.addColorStop(1, '#f400');
const curve = new GL.Path2D('M0 120 V90 C40 0 80 130 120 60 S180 40 200 20 V120');
context.fill(curve);
context.strokeStyle = context.fillStyle = 'white';
context.stroke(curve);
context.font = '18px sans-serif';
context.fillText('Visitors today', 8, 22);
const chart = context.canvas.toPicture();

export function writeScene(builder, [texture], frame) {
  builder.addColor('#203040').addTexture(texture, 250, 150, 200, 150);
  builder.pushFilter('drop-shadow(0 3px 2px black)').pushClipRect(20, 20, 200, 120, 14).addColor('teal');
  builder.addPicture(chart, 20, 20).pop().pop();
  builder.addPicture(chart, 10 + 4 * frame, 170);
  builder.pushClipPath(new GL.Path2D('M260 10 L470 40 L330 140 Z')).pushBlend('difference').addPicture(chart, 260, 10);
  builder.pop().pop();
  builder
    .pushClipRect(300 + 10 * (frame >> 3), 200, 90, 70, 12)
    .addBackdropFilter('blur(3px)')
    .pop();
}
