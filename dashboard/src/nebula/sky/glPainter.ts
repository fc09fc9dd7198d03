/** Paints with WebGL: clouds into a small buffer, that buffer as the sky, then the stars over it. */

import { Chance } from '../layout/chance'
import type { Painter, Painting } from './painter'
import { CLOUD, SKY, STAR } from './shaders'
import { SPRITE, type Swarm } from './swarm'

// Gas has no fine detail, and its many layers are what costs.
const HAZE_SHRINK = 3
const NOISE_SIZE = 64

export class GlPainter implements Painter {
  private readonly gl: WebGL2RenderingContext
  private readonly cloud: WebGLProgram
  private readonly sky: WebGLProgram
  private readonly star: WebGLProgram
  private readonly noise: WebGLTexture
  private readonly haze: WebGLTexture
  private readonly hazeBuffer: WebGLFramebuffer
  private readonly hazeFormat: [number, number]
  private hazeSize = ''

  /** Throws where the graphics driver cannot run the programs. */
  constructor(gl: WebGL2RenderingContext) {
    this.gl = gl
    this.cloud = program(gl, CLOUD)
    this.sky = program(gl, SKY)
    this.star = program(gl, STAR)
    const precise =
      gl.getExtension('EXT_color_buffer_float') ?? gl.getExtension('EXT_color_buffer_half_float')
    this.hazeFormat = precise ? [gl.RGBA16F, gl.HALF_FLOAT] : [gl.RGBA8, gl.UNSIGNED_BYTE]
    this.haze = texture(gl, gl.CLAMP_TO_EDGE)
    this.hazeBuffer = gl.createFramebuffer()
    this.noise = texture(gl, gl.REPEAT)
    const chance = new Chance(1)
    const values = new Uint8Array(NOISE_SIZE ** 2).map(() => chance.next() * 256)
    gl.texImage2D(
      gl.TEXTURE_2D,
      0,
      gl.R8,
      NOISE_SIZE,
      NOISE_SIZE,
      0,
      gl.RED,
      gl.UNSIGNED_BYTE,
      values,
    )
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer())
    const bytes = Float32Array.BYTES_PER_ELEMENT
    gl.vertexAttribPointer(0, 4, gl.FLOAT, false, SPRITE.size * bytes, 0)
    gl.vertexAttribPointer(1, 3, gl.FLOAT, false, SPRITE.size * bytes, SPRITE.tone * bytes)
    gl.enableVertexAttribArray(0)
    gl.enableVertexAttribArray(1)
    gl.enable(gl.BLEND)
  }

  paint(painting: Painting) {
    const { gl } = this
    this.paintIntoHaze(painting)
    gl.clear(gl.COLOR_BUFFER_BIT)
    gl.blendFunc(gl.ONE, gl.ONE)
    gl.bindTexture(gl.TEXTURE_2D, this.noise)
    this.use(this.cloud, painting)
    this.load(painting.clouds, 1)
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, painting.clouds.count)

    gl.bindFramebuffer(gl.FRAMEBUFFER, null)
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight)
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
    gl.bindTexture(gl.TEXTURE_2D, this.haze)
    this.use(this.sky, painting)
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4)

    this.use(this.star, painting)
    for (const swarm of [painting.dust, painting.stars]) {
      this.load(swarm, 0)
      gl.drawArrays(gl.POINTS, 0, swarm.count)
    }
  }

  close() {
    // Browsers allow only a few contexts, and free a forgotten one late.
    this.gl.getExtension('WEBGL_lose_context')?.loseContext()
  }

  private paintIntoHaze(painting: Painting) {
    const { gl } = this
    const [width, height] = [
      Math.ceil(painting.width / HAZE_SHRINK),
      Math.ceil(painting.height / HAZE_SHRINK),
    ]
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.hazeBuffer)
    gl.viewport(0, 0, width, height)
    if (this.hazeSize === [width, height].join()) return
    this.hazeSize = [width, height].join()
    gl.bindTexture(gl.TEXTURE_2D, this.haze)
    gl.texImage2D(
      gl.TEXTURE_2D,
      0,
      this.hazeFormat[0],
      width,
      height,
      0,
      gl.RGBA,
      this.hazeFormat[1],
      null,
    )
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, this.haze, 0)
  }

  private use(program: WebGLProgram, { palette, width, height, ratio }: Painting) {
    const { gl } = this
    const uniform = (name: string) => gl.getUniformLocation(program, name)
    gl.useProgram(program)
    gl.uniform1i(uniform('printed'), Number(palette.printed))
    gl.uniform3fv(uniform('ground'), palette.ground)
    gl.uniform2f(uniform('size'), width, height)
    gl.uniform1f(uniform('ratio'), ratio)
    gl.uniform3fv(uniform('tones'), palette.tones.flat())
  }

  private load({ sprites }: Swarm, divisor: number) {
    const { gl } = this
    gl.bufferData(gl.ARRAY_BUFFER, sprites, gl.STREAM_DRAW)
    gl.vertexAttribDivisor(0, divisor)
    gl.vertexAttribDivisor(1, divisor)
  }
}

function program(
  gl: WebGL2RenderingContext,
  sources: { vertex: string; fragment: string },
): WebGLProgram {
  const linked = gl.createProgram()
  for (const [type, source] of [
    [gl.VERTEX_SHADER, sources.vertex],
    [gl.FRAGMENT_SHADER, sources.fragment],
  ] as const) {
    const shader = gl.createShader(type)
    if (!shader) throw new Error('WebGL is out of service.')
    gl.shaderSource(shader, source)
    gl.compileShader(shader)
    gl.attachShader(linked, shader)
  }
  gl.linkProgram(linked)
  if (!gl.getProgramParameter(linked, gl.LINK_STATUS))
    throw new Error(gl.getProgramInfoLog(linked) ?? '')
  return linked
}

function texture(gl: WebGL2RenderingContext, wrap: number): WebGLTexture {
  const made = gl.createTexture()
  gl.bindTexture(gl.TEXTURE_2D, made)
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, wrap)
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, wrap)
  return made
}
