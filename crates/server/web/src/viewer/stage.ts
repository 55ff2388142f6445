// The three.js scene behind the viewer. It is loaded on first use, and draws only when something moves.

import {
  Box3,
  Box3Helper,
  DirectionalLight,
  Group,
  HemisphereLight,
  Mesh,
  MeshBasicMaterial,
  PerspectiveCamera,
  RingGeometry,
  Scene,
  Vector2,
  Vector3,
  WebGLRenderer,
  WebGLRenderTarget,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { objectsOf, type Drawn, type Layer } from "./objects";

/** The thumbnails' direction, so that a model opens as it was seen. */
const EYE = new Vector3(0.52, -0.72, 0.46).normalize();
const FIELD_OF_VIEW = 28;
/** The directions that a change may be looked at from, the most natural first. */
const EYES = [0.6, 2.2, -0.6, -2.2].flatMap((z) =>
  [
    [0.45, -0.85],
    [0.85, 0.45],
    [-0.85, -0.45],
    [-0.45, 0.85],
  ].map(([x, y]) => new Vector3(x, y, z).normalize()),
);
/** The side of the pictures by which they are tried. */
const TRIAL = 48;

/** A ball to look at. */
export interface Spot {
  centre: number[];
  radius: number;
}

export class Stage {
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera(FIELD_OF_VIEW);
  private readonly controls: OrbitControls;
  /** They are drawn side by side, all by the one camera. */
  private panes: Group[] = [];
  private readonly box = new Box3();
  private readonly outline = new Box3Helper(this.box, "#8793a3");
  /** Drawn around the change that is being looked at, in front of everything. */
  private readonly ring = new Mesh(
    new RingGeometry(1, 1.025, 64),
    new MeshBasicMaterial({ color: "#c026c0", depthTest: false, transparent: true }),
  );
  private readonly observer = new ResizeObserver(() => this.resize());
  private frame = 0;

  /** `labels` are kept beside the edges of the box along x, y and z. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly labels: HTMLElement[],
  ) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.autoClear = false;
    this.renderer.setClearAlpha(0);
    this.camera.up.set(0, 0, 1);
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.addEventListener("change", () => this.redraw());
    const [key, fill] = [new DirectionalLight("white", 2.1), new DirectionalLight("white", 0.7)];
    key.position.set(-0.42, 0.68, 0.6);
    fill.position.set(0.45, -0.45, 0.77);
    this.camera.add(key, key.target, fill, fill.target);
    const sky = new HemisphereLight("white", "#ccc", 0.7);
    sky.position.set(0, 0, 1);
    this.scene.add(this.camera, this.outline, this.ring, sky);
    this.observer.observe(canvas);
  }

  /** The view stays as the user has turned it, unless the content has another size or layout. */
  show(panes: Layer[][]): void {
    const [count, before] = [this.panes.length, this.box.clone()];
    this.clear();
    this.panes = panes.map((layers) => new Group().add(...layers.flatMap(objectsOf)));
    this.scene.add(...this.panes);
    this.panes.reduce((box, pane) => box.expandByObject(pane), this.box.makeEmpty());
    this.resize();
    if (count !== panes.length || !before.equals(this.box)) this.resetView();
    this.draw();
  }

  showOutline(isShown: boolean): void {
    this.outline.visible = isShown;
    this.redraw();
  }

  resetView(): void {
    this.ring.visible = false;
    const radius = this.radius();
    const distance = this.look(this.box.getCenter(new Vector3()), EYE, radius);
    Object.assign(this.controls, { minDistance: radius / 10, maxDistance: 5 * distance });
    Object.assign(this.camera, { near: radius / 50, far: 10 * distance }).updateProjectionMatrix();
    this.controls.update();
  }

  /** Closes in on a change, from the side on which most of its colour can be seen. */
  visit({ centre, radius }: Spot): void {
    const [middle, whole] = [new Vector3().fromArray(centre), this.radius()];
    // A closer camera could be inside the model.
    const room = Math.min(Math.max(2 * radius, 0.35 * whole), whole);
    const [target, pixels] = [new WebGLRenderTarget(TRIAL, TRIAL), new Uint8Array(4 * TRIAL ** 2)];
    const lens = { aspect: this.camera.aspect, zoom: 1 };
    this.ring.visible = false;
    this.renderer.setRenderTarget(target);
    let best = { eye: EYE, seen: 0 };
    for (const eye of EYES) {
      Object.assign(this.camera, lens);
      this.look(middle, eye, room);
      Object.assign(this.camera, { aspect: 1, zoom: Math.min(room / radius, 30) }).updateProjectionMatrix();
      this.renderer.clear();
      this.drawPane(this.panes.length - 1);
      this.renderer.readRenderTargetPixels(target, 0, 0, TRIAL, TRIAL, pixels);
      const seen = pixels.filter((red, at) => at % 4 === 0 && Math.abs(red - pixels[at + 2]!) > 15).length;
      if (seen > 1.2 * best.seen) best = { eye, seen };
    }
    this.renderer.setRenderTarget(null);
    target.dispose();
    Object.assign(this.camera, lens).updateProjectionMatrix();
    this.look(middle, best.eye, room);
    this.ring.visible = radius < whole / 2;
    this.ring.position.copy(middle);
    this.ring.scale.setScalar(Math.max(1.15 * radius, room / 8));
    this.controls.update();
    this.draw();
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

  private radius(): number {
    return this.box.getSize(new Vector3()).length() / 2;
  }

  /** Places the camera so that a ball fills the view, and returns its distance. */
  private look(centre: Vector3, eye: Vector3, radius: number): number {
    const halfAngle = Math.atan(Math.tan((FIELD_OF_VIEW * Math.PI) / 360) * Math.min(1, this.camera.aspect));
    const distance = (1.16 * radius) / Math.sin(halfAngle);
    this.controls.target.copy(centre);
    this.camera.position.copy(centre).addScaledVector(eye, distance);
    this.camera.lookAt(centre);
    return distance;
  }

  private clear(): void {
    for (const { geometry, material } of this.panes.flatMap((pane) => pane.children as Drawn[])) {
      geometry.dispose();
      material.dispose();
    }
    for (const pane of this.panes) pane.removeFromParent();
  }

  private resize(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (height === 0) return;
    if (!this.renderer.getSize(new Vector2()).equals(new Vector2(width, height)))
      this.renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
    this.camera.aspect = width / Math.max(1, this.panes.length) / height;
    this.camera.updateProjectionMatrix();
    this.redraw();
  }

  private redraw(): void {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.draw());
  }

  private drawPane(shown: number): void {
    this.panes.forEach((pane, at) => (pane.visible = at === shown));
    this.renderer.render(this.scene, this.camera);
  }

  private draw(): void {
    cancelAnimationFrame(this.frame);
    const size = this.renderer.getSize(new Vector2());
    const width = size.x / this.panes.length;
    this.ring.quaternion.copy(this.camera.quaternion);
    this.renderer.clear();
    this.panes.forEach((_, at) => {
      this.renderer.setViewport(at * width, 0, width, size.y);
      this.drawPane(at);
    });
    this.placeLabels();
  }

  private placeLabels(): void {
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
