// What the page and its worker say to each other.
import type { Setting, Uniform } from './uniforms';

/** The longest side of a picture, in or out. */
export const LARGEST_SIDE = 2048;

export type WebGlVersion = 1 | 2;

/** Whether a kernel that counts steps starts again, goes on, or repeats its last step. */
export type Move = 'restart' | 'advance' | 'repeat';

export interface Job {
  source: string;
  settings: Setting[];
  picture: ImageData;
  /** The highest that may be used. */
  webgl: WebGlVersion;
  move: Move;
  /** The page has no `Compiled` of this source. */
  isNew: boolean;
  seconds: number;
  /** As Shadertoy's iMouse. */
  mouse: number[];
}

/** A worker keeps its version and its picture, so the picture is sent only when it changes. */
export type Request = Omit<Job, 'picture'> & { picture: ImageData | undefined };

export interface Problem {
  title: string;
  message: string;
  /** In the kernel, counted from 1. */
  place?: { line: number; column: number };
}

export interface Compiled {
  source: string;
  shader: string;
  /** Those that get a control. */
  uniforms: Uniform[];
  hasMoreUniforms: boolean;
  isAnimated: boolean;
  readsPicture: boolean;
  readsMouse: boolean;
}

export interface Result {
  shape: number[];
  /** A picture, or else the elements as text. */
  content: ImageData | string;
  step: number;
  seconds: number;
  milliseconds: number;
}

export type Reply =
  | { kind: 'started'; webgl: WebGlVersion; renderer: string }
  | { kind: 'compiled'; compiled: Compiled }
  /** A loop was stopped, and the kernel is being tried with a higher limit. */
  | { kind: 'retrying'; problem: Problem }
  | { kind: 'done'; result: Result }
  | { kind: 'failed'; problem: Problem }
  /** The worker has no context, or no longer. Another may have. */
  | { kind: 'lost'; problem: Problem }
  /** The kernel has left the worker unusable. */
  | { kind: 'crashed'; problem: Problem };
