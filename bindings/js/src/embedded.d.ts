// build.js makes these modules. Each has deflated bytes in base 64, which every bundler and every
// server passes on as it is.
declare module 'embedded:*' {
  export const code: string;
  export const data: string;
}
