// What build.js puts into the bundle as text.

declare module '*.glsl' {
  const source: string;
  export default source;
}

declare module 'embedded:worker' {
  const script: string;
  export default script;
}
