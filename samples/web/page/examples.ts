import blur from '../../kernels/blur.glsl';
import mandelbrot from '../../kernels/mandelbrot.glsl';
import ripples from '../../kernels/ripples.glsl';
import edges from '../kernels/edges.glsl';
import life from '../kernels/life.glsl';
import rosette from '../kernels/rosette.glsl';
import tint from '../kernels/tint.glsl';

export const EXAMPLES = [
  {key: 'mandelbrot', title: 'Mandelbrot set', source: mandelbrot},
  {key: 'rosette', title: 'Rosette', source: rosette},
  {key: 'tint', title: 'Photo: tint', source: tint},
  {key: 'blur', title: 'Photo: blur', source: blur},
  {key: 'edges', title: 'Photo: edges', source: edges},
  {key: 'life', title: 'Feedback: Game of Life', source: life},
  {key: 'ripples', title: 'Shadertoy: ripples', source: ripples},
] as const;
