// A context's settings and their values, each list in the order of its enumeration in relume/canvas.h.
import { BLENDS } from '../blends.js';

export enum Setting {
  GlobalAlpha,
  Composite,
  Smoothing,
  SmoothingQuality,
  LineWidth,
  LineCap,
  LineJoin,
  MiterLimit,
  DashOffset,
  ShadowOffsetX,
  ShadowOffsetY,
  ShadowBlur,
  TextAlign,
  TextBaseline,
  Direction,
  FontKerning,
  FontStretch,
  FontCaps,
  TextRendering,
}

export const enum StringSetting {
  Font,
  Filter,
  LetterSpacing,
  WordSpacing,
  Language,
}

// prettier-ignore
export const CHOICES = {
  [Setting.Composite]: BLENDS,
  [Setting.SmoothingQuality]: ['low', 'medium', 'high'],
  [Setting.LineCap]: ['butt', 'round', 'square'],
  [Setting.LineJoin]: ['miter', 'round', 'bevel'],
  [Setting.TextAlign]: ['start', 'end', 'left', 'right', 'center'],
  [Setting.TextBaseline]: ['alphabetic', 'top', 'hanging', 'middle', 'ideographic', 'bottom'],
  [Setting.Direction]: ['inherit', 'ltr', 'rtl'],
  [Setting.FontKerning]: ['auto', 'normal', 'none'],
  [Setting.FontStretch]: [
    'ultra-condensed', 'extra-condensed', 'condensed', 'semi-condensed', 'normal', 'semi-expanded', 'expanded',
    'extra-expanded', 'ultra-expanded',
  ],
  [Setting.FontCaps]: [
    'normal', 'small-caps', 'all-small-caps', 'petite-caps', 'all-petite-caps', 'unicase', 'titling-caps',
  ],
  [Setting.TextRendering]: ['auto', 'optimizeSpeed', 'optimizeLegibility', 'geometricPrecision'],
} as const;

export type Choice<Which extends keyof typeof CHOICES> = (typeof CHOICES)[Which][number];

/** What each choice of fontStretch stands for. */
export const STRETCH_PERCENTS = [50, 62.5, 75, 87.5, 100, 112.5, 125, 150, 200];

/** CSS's names for two composite operations. */
export const SYNONYMS = new Map([
  ['normal', 'source-over'],
  ['plus-lighter', 'lighter'],
]);
