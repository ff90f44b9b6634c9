// Runs inside the browser. Wraps the reference's ProgramManager so that every draw is recorded
// together with the contents of its textures. The reference's own behaviour is left as it is.
import { env } from 'onnxruntime-common';
import { resolveBackend } from 'onnxjs/backend';
import { ProgramManager } from 'onnxjs/backends/webgl/program-manager';
import { TextureType } from 'onnxjs/backends/webgl/types';
import { onnx } from 'onnxjs/ort-schema/protobuf/onnx';
import { Session } from 'onnxjs/session';
import { Tensor } from 'onnxjs/tensor';

const ABSOLUTE_TOLERANCE = 1e-4;
const RELATIVE_TOLERANCE = 1e-3;

let backend;
let programs = [];
let latestShader;
const shaderOfArtifact = new WeakMap();

const errorText = (error) => String(error?.message ?? error).split('Shader source:')[0].replaceAll('\0', '').trim();

function readTexels({ texture, width, height, channels }) {
  const { gl } = backend.glContext;
  const previous = gl.getParameter(gl.FRAMEBUFFER_BINDING);
  const framebuffer = gl.createFramebuffer();
  const rgba = new Float32Array(width * height * 4);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.FLOAT, rgba);
  gl.bindFramebuffer(gl.FRAMEBUFFER, previous);
  gl.deleteFramebuffer(framebuffer);
  const texels = channels === 4 ? rgba : rgba.filter((_, i) => i % 4 === 0);
  return new Uint8Array(texels.buffer).toBase64();
}

// What a texture really holds. This can differ from the type that the kernel declared.
function actualType(layout) {
  if (layout.isPacked) return 'packed';
  if (layout.channels === 4) return 'packedLastDimension';
  return layout.reversedWH ? 'unpackedReversed' : 'unpacked';
}

function describeTexture(data, declaredType, withTexels) {
  const { width, height, channels, shape, strides, unpackedShape } = data;
  return {
    textureType: actualType(data),
    declaredType: TextureType[declaredType],
    dataType: data.tensor.type,
    width, height, channels, shape, strides, unpackedShape,
    isPacked: Boolean(data.isPacked),
    texels: withTexels ? readTexels(data) : undefined,
  };
}

function record(info, inputs, output, shader, error) {
  programs.push({
    name: info.name,
    glslVersion: backend.glContext.version === 2 ? 300 : 100,
    hasMain: Boolean(info.hasMain),
    inputNames: info.inputNames,
    variables: info.variables ?? [],
    inputs: inputs.map((data, i) => describeTexture(data, info.inputTypes[i], true)),
    output: describeTexture(output, info.output.textureType, !error),
    shaderSource: info.shaderSource,
    shader,
    error: error && errorText(error),
  });
}

function installHooks() {
  const { build, compile, run } = ProgramManager.prototype;
  ProgramManager.prototype.compile = function (shader) {
    latestShader = shader;
    return compile.call(this, shader);
  };
  ProgramManager.prototype.build = function (info, inputs, output) {
    latestShader = undefined;
    try {
      const artifact = build.call(this, info, inputs, output);
      shaderOfArtifact.set(artifact, latestShader);
      return artifact;
    } catch (error) {
      record(info, inputs, output, latestShader, error);
      throw error;
    }
  };
  ProgramManager.prototype.run = function (artifact, inputs, output) {
    const { gl } = this.glContext;
    const finish = (error) => record(artifact.programInfo, inputs, output, shaderOfArtifact.get(artifact), error);
    try {
      run.call(this, artifact, inputs, output);
    } catch (error) {
      finish(error);
      throw error;
    }
    // The reference does not look at GL errors; a draw that raised one is no usable case.
    const code = gl.getError();
    finish(code === gl.NO_ERROR ? undefined : `GL error 0x${code.toString(16)}`);
  };
}

/** Runs `body`, and returns its result (or error) with the programs that it drew. */
async function recording(body) {
  programs = [];
  const result = await body().catch((error) => ({ status: 'error', error: errorText(error) }));
  if (backend.glContext.gl.isContextLost()) throw new Error('the WebGL context was lost');
  return { ...result, programs };
}

function sameTensor(got, want) {
  if (String(got.dims) !== String(want.dims)) return false;
  const close = (a, b) => Object.is(a, b) || (Number.isFinite(b) &&
    Math.abs(a - b) <= ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * Math.abs(b));
  const values = got.data;
  return want.data.every((value, i) => close(values[i], value));
}

const parseTensor = (text) => Tensor.fromProto(onnx.TensorProto.decode(Uint8Array.fromBase64(text)));

globalThis.capture = {
  async setUp({ contextId, pack }) {
    Object.assign(env.webgl, { contextId, pack });
    env.logLevel = 'fatal';
    backend = await resolveBackend('webgl');
    installHooks();
    const { gl, maxTextureSize } = backend.glContext;
    const renderer = gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info').UNMASKED_RENDERER_WEBGL);
    return { renderer, maxTextureSize };
  },

  runModel: ({ model, inputs, outputs }) => recording(async () => {
    const session = new Session({ backendHint: 'webgl' });
    try {
      await session.loadModel(Uint8Array.fromBase64(model));
      const results = await session.run(inputs.map(parseTensor));
      const matches = [...results.values()].every((got, i) => sameTensor(got, parseTensor(outputs[i])));
      return { status: matches ? 'pass' : 'mismatch' };
    } finally {
      session.sessionHandler?.dispose();
    }
  }),
};
