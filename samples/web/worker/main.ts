// The worker: one device, and the kernel that was last asked for. It gets a request only when it
// has answered the one before.
import { createDevice, type Device, FragkitError, type Tensor } from 'fragkit';
import { LARGEST_SIDE, type Reply, type Request } from '../common/protocol';
import { problemOf } from './problems';
import { type Listener, Program } from './program';

let device: Device | undefined;
let picture: Tensor | undefined;
let program: Program | undefined;

function reply(message: Reply, transfer: Transferable[] = []): void {
  postMessage(message, {transfer});
}

const listener: Listener = {
  compiled: compiled => reply({kind: 'compiled', compiled}),
  retrying: error => {
    if (error.status === 'check') reply({kind: 'retrying', problem: problemOf(error)});
  },
};

async function answer(request: Request): Promise<void> {
  // The limit on textures is what bounds the memory that a kernel can ask for.
  device ??= await createDevice({...request.webgl === 1 && {webgl: 1}, textureSize: LARGEST_SIDE});
  reply({kind: 'started', webgl: device.info.webgl, renderer: device.info.renderer});
  if (request.picture) {
    picture?.dispose();
    picture = device.tensor(request.picture, {channels: 3});
  }
  if (!picture) throw new Error('the first request has no picture');
  if (request.picture || program?.source !== request.source) {
    program?.dispose();
    program = new Program(device, request.source, picture, listener);
  }
  const result = await program.run(request);
  reply({kind: 'done', result}, typeof result.content === 'string' ? [] : [result.content.data.buffer]);
}

function replyTo(error: unknown): Reply {
  if (!(error instanceof FragkitError))
    return {kind: 'crashed', problem: {title: 'The kernel could not be run', message: String(error)}};
  if (!program || error.status === 'context-lost' || error.status === 'device')
    return {kind: 'lost', problem: {title: 'WebGL is not working', message: error.message}};
  return {kind: 'failed', problem: problemOf(error)};
}

onmessage = ({data}: MessageEvent<Request>) => void answer(data).catch(error => reply(replyTo(error)));
