import blur from '../../kernels/blur.glsl';
import mandelbrot from '../../kernels/mandelbrot.glsl';
import ripples from '../../kernels/ripples.glsl';
import edges from '../kernels/edges.glsl';
import life from '../kernels/life.glsl';
import rosette from '../kernels/rosette.glsl';
import tint from '../kernels/tint.glsl';

/** The first line of a sample tells how to run it from the command line. */
const retitled = (source: string, comment: string): string => source.replace(/^.*/, `// ${comment}`);

export const EXAMPLES = [
  {
    key: 'mandelbrot', title: 'Mandelbrot set',
    source: retitled(mandelbrot, 'The Mandelbrot set. process() gives the colour at a row and a column.'),
  },
  {key: 'rosette', title: 'Rosette', source: rosette},
  {key: 'tint', title: 'Photo: tint', source: tint},
  {key: 'blur', title: 'Photo: blur', source: blur},
  {key: 'edges', title: 'Photo: edges', source: edges},
  {key: 'life', title: 'Feedback: Game of Life', source: life},
  {
    key: 'ripples', title: 'Shadertoy: ripples',
    source: retitled(ripples, 'Ripples from two springs. A Shadertoy shader runs as it is.'),
  },
] as const;
