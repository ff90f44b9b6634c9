// The kernel language for CodeMirror: GLSL, with fragkit's annotations and routines.
import { completeFromList, ifNotIn } from '@codemirror/autocomplete';
import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from '@codemirror/language';
import { clike } from '@codemirror/legacy-modes/mode/clike';
import { tags } from '@lezer/highlight';

const words = (text: string): string[] => text.trim().split(/\s+/);

const BLOCK_KEYWORDS = words('for while do if else struct switch');
const KEYWORDS = [...BLOCK_KEYWORDS, ...words(`
  break case const continue default discard highp in inout invariant layout lowp mediump out
  precision return uniform varying`)];
const TYPES = [
  ...words('void float int uint bool sampler2D isampler2D'),
  ...words('vec ivec uvec bvec mat mat2x mat3x mat4x').flatMap(stem => [2, 3, 4].map(n => stem + n)),
];
const ANNOTATIONS = words('@shape @inline @unroll @reduce @scan @scatter');
const ROUTINES = [
  ...words(`
    abs acos acosh all any asin asinh atan atanh ceil clamp cos cosh cross degrees determinant dFdx
    dFdy distance dot equal exp exp2 faceforward floor fract fwidth greaterThan greaterThanEqual
    inverse inversesqrt isinf isnan length lessThan lessThanEqual log log2 max min mix mod modf
    normalize not notEqual outerProduct pow radians reflect refract round sign sin sinh smoothstep
    sqrt step tan tanh texelFetch texture texture2D textureLod textureSize transpose trunc
    random dim_out`),
  ...['A', 'Previous'].flatMap(name => [
    name, `dim_${name}`,
    ...words('clamp wrap zero linear linear_wrap linear_zero').map(edge => `${name}_${edge}`),
  ]),
];
const CONSTANTS = words(`
  true false RANK STEP iTime iTimeDelta iFrame iMouse iDate iResolution iChannel0 iChannel1
  gl_FragCoord`);

const asSet = (list: string[]): Record<string, boolean> =>
  Object.fromEntries(list.map(word => [word, true]));

function wordAs(token: string): (stream: StringStream) => string {
  return stream => {
    stream.eatWhile(/\w/);
    return token;
  };
}

const language = StreamLanguage.define(clike({
  name: 'glsl',
  keywords: asSet(KEYWORDS),
  blockKeywords: asSet(BLOCK_KEYWORDS),
  types: asSet(TYPES),
  builtin: asSet(ROUTINES),
  atoms: asSet(CONSTANTS),
  indentStatements: false,
  hooks: {'@': wordAs('annotation'), '#': wordAs('meta')},
}));

const completions = completeFromList(
  [...ANNOTATIONS, ...ROUTINES, ...CONSTANTS].map(label => ({label})));

const style = HighlightStyle.define([
  {tag: tags.keyword, class: 'keyword'},
  {tag: tags.typeName, class: 'type'},
  {tag: tags.standard(tags.variableName), class: 'routine'},
  {tag: [tags.number, tags.atom], class: 'constant'},
  {tag: tags.meta, class: 'annotation'},
  {tag: tags.comment, class: 'comment'},
]);

export const glsl = [
  language,
  language.data.of({autocomplete: ifNotIn(['comment'], completions)}),
  syntaxHighlighting(style),
];
