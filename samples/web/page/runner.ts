// Runs jobs in a worker, one at a time, and replaces the worker to stop one or after a loss.
import workerText from 'embedded:worker';
import type { Job, Problem, Reply, Request } from '../common/protocol';

const PATIENCE_SECONDS = 10;
/** How long a kernel may still run once it has been edited. A new worker takes about as long. */
const GRACE_MS = 1500;
const MOST_RECOVERIES = 3;
/** A browser needs a moment to start its GPU process again. */
const RECOVERY_PAUSE_MS = 400;
/** A job that replaces another still makes its move, if that ranks higher. */
const MOVES_BY_RANK = ['restart', 'advance'] as const;

export type Event =
  | Exclude<Reply, { kind: 'retrying' | 'lost' }>
  | { kind: 'stopped'; problem: Problem };

interface Task {
  job: Job;
  isPatient: boolean;
  losses: number;
  isOverdue?: boolean;
  /** The loop that was last stopped. */
  suspect?: Problem;
}

// From a blob, since a page that is opened as a file may not start a worker from another.
const workerUrl = URL.createObjectURL(new Blob([workerText], {type: 'text/javascript'}));

export class Runner {
  private worker: Worker | undefined;
  /** The last that this worker was given. */
  private sent: Job | undefined;
  private running: Task | undefined;
  private waiting: Task | undefined;
  private timers: number[] = [];

  constructor(private readonly tell: (event: Event) => void) {}

  get isBusy(): boolean {
    return this.running !== undefined;
  }

  /** Takes the place of any job that is waiting. A patient one has no limit on its time. */
  run(job: Job, isPatient = false): void {
    const moves = [job.move, this.waiting?.job.move];
    const move = MOVES_BY_RANK.find(candidate => moves.includes(candidate)) ?? job.move;
    this.waiting = {job: {...job, move}, isPatient, losses: 0};
    if (!this.running) this.takeNext();
    else this.dropIfOutdated();
  }

  /** The library draws in short pieces, so the GPU is free soon after the worker has gone. */
  stop(title = 'Stopped'): void {
    const suspect = this.running?.suspect;
    this.waiting = undefined;
    this.dismissWorker();
    this.finish();
    const message = suspect ? 'This loop was still running.' : 'The kernel had not finished.';
    this.tell({kind: 'stopped', problem: {...suspect, title, message}});
  }

  private get isOutdated(): boolean {
    const [old, next] = [this.running?.job, this.waiting?.job];
    return old !== undefined && next !== undefined &&
      (old.source !== next.source || old.webgl !== next.webgl || old.picture !== next.picture);
  }

  private dropIfOutdated(): void {
    if (!this.running?.isOverdue || !this.isOutdated) return;
    this.dismissWorker();
    this.takeNext();
  }

  private dismissWorker(): void {
    this.worker?.terminate();
    this.worker = this.sent = undefined;
  }

  private hireWorker(): Worker {
    const worker = new Worker(workerUrl);
    const receive = (reply: Reply): void => {
      if (worker === this.worker && this.running) this.receive(this.running, reply);
    };
    worker.onmessage = ({data}: MessageEvent<Reply>) => receive(data);
    worker.onerror = event => {
      event.preventDefault();
      receive({kind: 'crashed', problem: {title: 'The playground cannot run here', message: event.message}});
    };
    return worker;
  }

  private finish(): void {
    this.timers.splice(0).forEach(timer => clearTimeout(timer));
    this.running = undefined;
  }

  private takeNext(): void {
    this.finish();
    [this.running, this.waiting] = [this.waiting, undefined];
    if (!this.running) return;
    const {job} = this.running;
    if (this.sent && this.sent.webgl !== job.webgl) this.dismissWorker();
    this.worker ??= this.hireWorker();
    const picture = job.picture === this.sent?.picture ? undefined : job.picture;
    this.worker.postMessage({...job, picture} satisfies Request);
    this.sent = job;
  }

  private after(milliseconds: number, action: () => void): void {
    this.timers.push(setTimeout(action, milliseconds));
  }

  private watch(task: Task): void {
    this.after(GRACE_MS, () => {
      task.isOverdue = true;
      this.dropIfOutdated();
    });
    if (!task.isPatient)
      this.after(1000 * PATIENCE_SECONDS, () => this.stop(`Stopped after ${PATIENCE_SECONDS} seconds`));
  }

  private recover(task: Task, problem: Problem): void {
    if (task.losses === MOST_RECOVERIES) {
      this.receive(task, {kind: 'failed', problem});
      return;
    }
    this.finish();
    this.running = {job: task.job, isPatient: task.isPatient, losses: task.losses + 1};
    this.after(task.losses * RECOVERY_PAUSE_MS, () => {
      this.waiting ??= this.running;
      this.takeNext();
    });
  }

  private receive(task: Task, reply: Reply): void {
    if (reply.kind === 'lost' || reply.kind === 'crashed') this.dismissWorker();
    if (reply.kind === 'lost') {
      this.recover(task, reply.problem);
    } else if (reply.kind === 'retrying') {
      task.suspect = reply.problem;
    } else {
      const isWanted = !this.isOutdated;
      if (reply.kind === 'started') this.watch(task);
      else if (reply.kind !== 'compiled') this.takeNext();
      if (isWanted) this.tell(reply);
    }
  }
}
