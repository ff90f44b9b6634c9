// One kernel on one picture, from step to step.
import { type Device, FragkitError, type Kernel, type Reflection, type RunOptions, type Tensor, type Values } from 'fragkit';
import type { Compiled, Request, Result } from '../common/protocol';
import { numbersOf } from '../common/uniforms';
import { contentOf } from './content';
import { describe, uniformOf } from './description';
import { isOverLimit, KERNEL_NAME } from './problems';
import { driverOf, type Moment, type Wiring, wiringOf } from './wiring';

/**
 * The operations that one element may take. A run is drawn in pieces that are short even at its
 * limit, so a high one makes it slow, and a kernel gets the lowest that it can do with.
 */
const LOWEST_LIMIT = 2 ** 14, HIGHEST_LIMIT = 2 ** 23, LIMIT_GROWTH = 8;
const USUAL_INTERVAL = 1 / 60;

export interface Listener {
  compiled(compiled: Compiled): void;
  retrying(error: FragkitError): void;
}

interface Build {
  kernel: Kernel;
  reflection: Reflection;
  compiled: Compiled;
}

export class Program {
  private readonly wiring: Wiring;
  private limit = LOWEST_LIMIT;
  private build: Build | undefined;
  /** What the last step read, if the kernel has feedback, and what it gave. */
  private previous: Tensor | undefined;
  private latest: Tensor | undefined;
  private moment: Moment | undefined;

  constructor(
    private readonly device: Device, readonly source: string, private readonly picture: Tensor,
    private readonly listener: Listener,
  ) {
    this.wiring = wiringOf(source);
  }

  async run(request: Request): Promise<Result> {
    if (request.isNew && this.build) this.listener.compiled(this.build.compiled);
    const moment = this.move(request);
    for (;; this.limit *= LIMIT_GROWTH) {
      try {
        return await this.draw(request, moment);
      } catch (error) {
        if (!(error instanceof FragkitError) || !isOverLimit(error) || this.limit === HIGHEST_LIMIT) throw error;
        this.listener.retrying(error);
        this.build?.kernel.dispose();
        this.build = undefined;
      }
    }
  }

  dispose(): void {
    for (const resource of [this.build?.kernel, this.previous, this.latest]) resource?.dispose();
  }

  private move({move, seconds, mouse}: Request): Moment {
    const last = this.moment;
    if (!last || move === 'restart') {
      this.previous?.dispose();
      this.previous = undefined;
      return this.moment = {step: 0, seconds, mouse, interval: USUAL_INTERVAL};
    }
    if (move === 'repeat') return this.moment = {...last, mouse};
    if (this.wiring.feedback && this.latest) {
      this.previous?.dispose();
      [this.previous, this.latest] = [this.latest, undefined];
    }
    const interval = seconds > last.seconds ? seconds - last.seconds : USUAL_INTERVAL;
    return this.moment = {step: last.step + 1, seconds, mouse, interval};
  }

  private createKernel(maxOperations: number, unchecked = false): Kernel {
    return this.device.kernel(this.source, {name: KERNEL_NAME, maxOperations, unchecked});
  }

  private inputs(previous: Tensor | undefined): Values {
    const {pictures, feedback} = this.wiring;
    return {
      ...Object.fromEntries(pictures.map(name => [name, this.picture])),
      ...(feedback && previous ? {[feedback]: previous} : {}),
    };
  }

  /** A Shadertoy buffer keeps its alpha. */
  private options(): RunOptions {
    const {isShadertoy, hasShape, feedback} = this.wiring;
    return isShadertoy && !hasShape ? {shape: [...this.picture.shape.slice(0, 2), feedback ? 4 : 3]} : {};
  }

  /** The result's shape is found with one pixel in its place, which broadcasts to any size. */
  private blankResult(): Tensor {
    const {shape, dtype} = this.wiring.pixel;
    using pixel = this.device.zeros([1, 1, ...shape], {dtype});
    using kernel = this.createKernel(HIGHEST_LIMIT, true);
    const [output] = kernel.prepare(this.inputs(pixel), this.options()).outputs;
    return this.device.zeros(output?.shape ?? [], {dtype});
  }

  private compile(): Build {
    const kernel = this.createKernel(this.limit);
    try {
      const reflection = kernel.prepare(this.inputs(this.previous), this.options());
      if (reflection.outputs.length > 1)
        throw new FragkitError('unsupported', 'the playground shows one result, and this kernel has several');
      const compiled = describe(this.source, reflection, this.wiring);
      this.listener.compiled(compiled);
      return {kernel, reflection, compiled};
    } catch (error) {
      kernel.dispose();
      throw error;
    }
  }

  private async draw({settings}: Request, moment: Moment): Promise<Result> {
    if (this.wiring.feedback) this.previous ??= this.blankResult();
    const {kernel, reflection} = this.build ??= this.compile();
    const uniforms = Object.fromEntries(reflection.uniforms.filter(({uniform}) => uniform).map(declared =>
      [declared.name, driverOf(declared)?.(moment) ?? numbersOf(uniformOf(declared), settings)]));
    const start = performance.now();
    this.latest?.dispose();
    this.latest = undefined;
    this.latest = kernel.run({...this.inputs(this.previous), ...uniforms}, this.options());
    const content = await contentOf(this.latest, this.wiring.isShadertoy);
    const {step, seconds} = moment;
    return {shape: [...this.latest.shape], content, step, seconds, milliseconds: performance.now() - start};
  }
}
