/** Each program has two looks: light in a night sky, and ink on the plate of a star atlas. */

import { HEART_TONE } from '../layout/sketch'
import { INVISIBLE, SHAPE } from './swarm'

const HEADER = `#version 300 es
precision highp float;
uniform bool printed;
uniform vec3 ground;
uniform vec2 size;
uniform float ratio;
`

const SPRITE_INPUT = `${HEADER}
uniform vec3 tones[${String(HEART_TONE + 1)}];
layout(location = 0) in vec4 spot;  // x, y, radius, opacity
layout(location = 1) in vec3 look;  // tone, shape, glow
out vec4 colour;

vec4 placed(vec2 pixel) {
  if (spot.w < ${String(INVISIBLE)}) return vec4(2, 2, 2, 1);
  return vec4((pixel / size * 2.0 - 1.0) * vec2(1, -1), 0, 1);
}
`

const CORNER = 'vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0'

export const CLOUD = {
  vertex: `${SPRITE_INPUT}
out vec2 corner;
out vec2 grain;

void main() {
  corner = ${CORNER};
  float turn = float(gl_InstanceID) * 2.4;
  grain = mat2(cos(turn), sin(turn), -sin(turn), cos(turn)) * corner * 0.034 + turn * vec2(0.131, 0.377);
  colour = vec4(tones[int(look.x)], spot.w);
  gl_Position = placed(spot.xy + corner * spot.z);
}`,
  fragment: `${HEADER}
uniform sampler2D image;
in vec4 colour;
in vec2 corner;
in vec2 grain;
out vec4 result;

void main() {
  float fall = max(0.0, 1.0 - dot(corner, corner));
  float rough = 0.55 * texture(image, grain).r + 0.3 * texture(image, grain * 2.3).r
    + 0.15 * texture(image, grain * 5.1).r;
  float wisps = printed ? 0.3 + 1.4 * rough : 5.6 * rough * rough * rough + 0.12;
  result = vec4(colour.rgb, 1) * colour.a * fall * fall * fall * wisps;
}`,
}

export const SKY = {
  vertex: `${HEADER}
out vec2 place;

void main() {
  gl_Position = vec4(${CORNER}, 0, 1);
  place = gl_Position.xy * 0.5 + 0.5;
}`,
  fragment: `${HEADER}
uniform sampler2D image;
in vec2 place;
out vec4 result;

float chance(vec2 cell) {
  return fract(sin(dot(mod(cell, 289.0), vec2(12.9898, 78.233))) * 43758.5453);
}

void main() {
  vec4 haze = texture(image, place);
  vec3 tint = haze.rgb / max(haze.a, 1e-4);
  float grain = chance(gl_FragCoord.xy) - 0.5;
  float edge = dot(place - 0.5, place - 0.5);
  if (printed) {
    // An atlas shows the Milky Way as flat tints, each within a line of equal brightness.
    float level = 6.0 * (1.0 - exp(-1.25 * haze.a)) + 0.55;
    float pixels = (fract(level + 0.5) - 0.5) / max(fwidth(level), 1e-4);
    float steps = floor(level + 0.5) - 1.0 + smoothstep(-0.7, 0.7, pixels);
    float line = 1.0 - smoothstep(0.1, 0.9 * sqrt(ratio), abs(pixels));
    vec3 plate = ground * mix(vec3(1), tint, 0.062 * steps + 0.2 * line);
    result = vec4(plate * (1.0 - edge * vec3(0.05, 0.07, 0.12)) + grain * 0.012, 1);
  } else {
    // Thin gas keeps its colour deep, and dense gas burns towards white.
    vec3 deep = mix(tint * tint, tint, min(1.0, 0.15 + 0.4 * haze.a));
    vec3 light = 1.0 - exp(-0.62 * haze.a * deep);
    vec2 cell = floor(place * size / 23.0);
    float luck = chance(cell);
    vec2 away = place * size - (cell + 0.1 + 0.8 * fract(luck * vec2(37.0, 91.0))) * 23.0;
    float distant = luck * luck * luck * luck * 0.34 * max(0.0, 1.0 - dot(away, away));
    vec3 night = ground * (1.45 - 1.7 * edge) + distant * vec3(0.8, 0.87, 1);
    result = vec4(night + light * (1.0 - night) + grain / 200.0, 1);
  }
}`,
}

export const STAR = {
  vertex: `${SPRITE_INPUT}
flat out vec4 form;  // radius, reach, shape, glow

void main() {
  float radius = max(spot.z, 0.6);
  int shape = int(look.y);
  float halo = printed ? 1.5 + 1.6 * step(0.05, look.z) : min(4.5, 1.6 + radius) + 4.0 * look.z;
  if (shape == ${String(SHAPE.pinned)}) halo = max(halo, printed ? 2.8 : 6.0);
  float reach = shape == ${String(SHAPE.mote)} ? radius + 0.8 : min(radius * halo + 1.0, 120.0);
  form = vec4(radius, reach, look.yz);
  colour = vec4(tones[int(look.x)], spot.w * spot.z / radius);
  gl_PointSize = 2.0 * reach * ratio;
  gl_Position = placed(spot.xy);
}`,
  fragment: `${HEADER}
in vec4 colour;
flat in vec4 form;
out vec4 result;

float within(float distance, float limit) {
  return clamp((limit - distance) * ratio + 0.5, 0.0, 1.0);
}

void main() {
  float radius = form.x, reach = form.y, glow = form.w;
  int shape = int(form.z + 0.5);
  vec2 at = abs(gl_PointCoord * 2.0 - 1.0) * reach;
  float far = length(at), fall = max(0.0, 1.0 - far / reach);
  float outline = shape == ${String(SHAPE.session)} ? (at.x + at.y) * 0.78 : far;
  float body = within(outline, radius);
  if (shape == ${String(SHAPE.mote)}) {
    result = vec4(colour.rgb, printed ? 1.0 : 0.0) * colour.a * body * 0.62;
    return;
  }
  float along = max(at.x, at.y), across = min(at.x, at.y);
  float rays = shape == ${String(SHAPE.pinned)} ? within(across, radius * 0.3 * (1.0 - along / reach)) * step(0.01, fall) : 0.0;
  if (printed) {
    // As variable stars are, a memory in use is circled.
    float circles = within(abs(far - radius * 1.7), 0.4) * min(1.0, glow * 3.0)
      + within(abs(far - radius * 2.4), 0.3) * clamp(glow * 3.0 - 1.2, 0.0, 1.0);
    float ink = max(body, max(rays, circles * step(0.05, glow)));
    float wash = glow * 0.2 * within(far, radius * 2.4) * step(0.05, glow);
    float margin = within(outline, radius * 1.28) * step(1.6, radius);
    ink = max(ink, wash);
    result = vec4(mix(ground * margin, colour.rgb * 0.86, ink), max(ink, margin)) * min(1.0, 1.55 * colour.a);
  } else {
    float core = exp(-2.2 * outline * outline / (radius * radius)) * min(1.0, 0.35 * radius) * colour.a;
    float halo = fall * fall * fall * (0.42 + 1.1 * glow);
    vec3 light = colour.rgb * (0.72 * body + halo + rays * fall) + core * (0.85 + glow) + 0.45 * rays * fall * colour.a;
    result = vec4(light + glow * 0.3 * fall * fall * fall * vec3(1, 0.8, 0.5), 0.22 * body) * colour.a;
  }
}`,
}
