// The three.js scene behind the viewer. It is loaded on first use, and draws only when something moves.

import {
  Box3,
  Box3Helper,
  BufferAttribute,
  BufferGeometry,
  Color,
  DirectionalLight,
  DoubleSide,
  Group,
  HemisphereLight,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshLambertMaterial,
  PerspectiveCamera,
  Scene,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Surface } from "./surfaces";

/** The thumbnails' direction, so that a model opens as it was seen. */
const EYE = new Vector3(0.52, -0.72, 0.46).normalize();
const FIELD_OF_VIEW = 28;
/** As in the style sheet's legend. */
const DEVIATION_RAMP = ["#9db4d0", "#f2c14e", "#d92b2b"].map((code) => new Color(code));

export interface Layer {
  surface: Surface;
  /** One colour, or the deviation that gets the hottest. */
  paint: string | number;
}

function colours(deviations: Float32Array, hottest: number): BufferAttribute {
  const [all, colour] = [new Float32Array(3 * deviations.length), new Color()];
  deviations.forEach((deviation, vertex) => {
    const heat = 2 * Math.min(deviation / hottest, 1);
    const step = heat < 1 ? 0 : 1;
    colour.lerpColors(DEVIATION_RAMP[step]!, DEVIATION_RAMP[step + 1]!, heat - step).toArray(all, 3 * vertex);
  });
  return new BufferAttribute(all, 3);
}

function objectsOf({ surface: { positions, corners, deviations }, paint }: Layer, order: number) {
  const faces = new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3));
  if (typeof paint === "number") faces.setAttribute("color", colours(deviations, paint));
  const ends: number[] = [];
  for (let at = 0; at < corners.length; at += 3) {
    if (corners[at + 1] === corners[at + 2]) ends.push(corners[at]!, corners[at + 1]!);
  }
  const look = typeof paint === "number" ? { vertexColors: true } : { color: paint };
  // Without an offset, surfaces that coincide would flicker through each other.
  const offset = { polygonOffset: true, polygonOffsetFactor: 1 + order, polygonOffsetUnits: 1 + 8 * order };
  const material = new MeshLambertMaterial({ ...look, ...offset, flatShading: true, side: DoubleSide });
  const wires =
    ends.length > 0 ? [new LineSegments(faces.clone().setIndex(ends), new LineBasicMaterial(look))] : [];
  return [new Mesh(faces.setIndex(new BufferAttribute(corners, 1)), material), ...wires];
}

export class Stage {
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera(FIELD_OF_VIEW);
  private readonly controls: OrbitControls;
  private readonly content = new Group();
  private readonly box = new Box3();
  private readonly outline = new Box3Helper(this.box, "#8793a3");
  private readonly observer = new ResizeObserver(() => this.resize());
  private frame = 0;

  /** `labels` are kept beside the edges of the box along x, y and z. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly labels: HTMLElement[],
  ) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.camera.up.set(0, 0, 1);
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.addEventListener("change", () => this.redraw());
    const [key, fill] = [new DirectionalLight("white", 2.4), new DirectionalLight("white", 0.5)];
    key.position.set(-0.42, 0.68, 0.6);
    fill.position.set(0.6, -0.1, 0.79);
    this.camera.add(key, key.target, fill, fill.target);
    const sky = new HemisphereLight("white", "#445", 0.6);
    sky.position.set(0, 0, 1);
    this.scene.add(this.camera, this.content, this.outline, sky);
    this.observer.observe(canvas);
    this.resize();
  }

  show(layers: Layer[], withBox: boolean): void {
    const isFirst = this.content.children.length === 0;
    this.clear();
    this.content.add(...layers.flatMap(objectsOf));
    this.box.setFromObject(this.content);
    this.outline.visible = withBox;
    if (isFirst) this.resetView();
    cancelAnimationFrame(this.frame);
    this.draw();
  }

  resetView(): void {
    const radius = this.box.getSize(new Vector3()).length() / 2;
    const halfAngle = Math.atan(Math.tan((FIELD_OF_VIEW * Math.PI) / 360) * Math.min(1, this.camera.aspect));
    const distance = (1.16 * radius) / Math.sin(halfAngle);
    this.box.getCenter(this.controls.target);
    this.camera.position.copy(this.controls.target).addScaledVector(EYE, distance);
    Object.assign(this.controls, { minDistance: radius / 10, maxDistance: 5 * distance });
    Object.assign(this.camera, { near: radius / 50, far: 10 * distance }).updateProjectionMatrix();
    this.controls.update();
  }

  turn(left: number, up: number): void {
    this.controls.rotateLeft(left);
    this.controls.rotateUp(up);
  }

  zoom(factor: number): void {
    this.camera.position.lerp(this.controls.target, 1 - 1 / factor);
    this.controls.update();
  }

  dispose(): void {
    cancelAnimationFrame(this.frame);
    this.observer.disconnect();
    this.clear();
    this.controls.dispose();
    this.renderer.dispose();
    // Browsers allow only a few contexts, and would not free this one in time.
    this.renderer.forceContextLoss();
  }

  private clear(): void {
    for (const { geometry, material } of this.content.children as ReturnType<typeof objectsOf>) {
      geometry.dispose();
      material.dispose();
    }
    this.content.clear();
  }

  private resize(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const pixelRatio = Math.min(devicePixelRatio, 2);
    if (
      height === 0 ||
      (this.canvas.width === Math.floor(width * pixelRatio) && this.camera.aspect === width / height)
    )
      return;
    this.renderer.setDrawingBufferSize(width, height, pixelRatio);
    this.camera.aspect = width / height;
    this.camera.updateProjectionMatrix();
    this.redraw();
  }

  private redraw(): void {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.draw());
  }

  private draw(): void {
    this.renderer.render(this.scene, this.camera);
    const [{ min, max }, middle, eye] = [this.box, this.box.getCenter(new Vector3()), this.camera.position];
    const [nearX, farX] = eye.x > middle.x ? [max.x, min.x] : [min.x, max.x];
    const nearY = eye.y > middle.y ? max.y : min.y;
    const edges = [
      new Vector3(middle.x, nearY, min.z),
      new Vector3(nearX, middle.y, min.z),
      new Vector3(farX, nearY, middle.z),
    ];
    this.labels.forEach(({ style }, axis) => {
      const { x, y } = edges[axis]!.project(this.camera);
      [style.left, style.top] = [`${50 + 50 * x}%`, `${50 - 50 * y}%`];
    });
  }
}
