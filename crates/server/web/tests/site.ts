// The real binary, serving a folder that a test fills.

import { execFileSync, spawn, spawnSync, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import type { Schemas } from "../src/api";

const BINARY = process.env.AKIN3D_BINARY ?? join(import.meta.dirname, "../../../../target/debug/akin3d");

type Files = Record<string, string | Buffer>;

export class Site {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), "akin3d-")));
  folder = join(this.home, "models");
  db = join(this.home, "library.db");
  /** As the command printed it. */
  url = "";
  server?: ChildProcess;

  /** What the commands get, besides this process's own variables. */
  readonly env: Record<string, string> = {};

  /** Puts the library in a new database of the server at `address`. */
  usePostgres(address: string): void {
    const name = basename(this.home).toLowerCase().replace("-", "_");
    execFileSync("psql", [`${address}postgres`, "-Xqc", `CREATE DATABASE ${name}`]);
    this.db = address + name;
    this.env.XDG_CACHE_HOME = this.home;
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  rename(from: string, to: string): void {
    renameSync(this.path(from), this.path(to));
  }

  /** The models that lie directly in the folder. */
  files(): string[] {
    return readdirSync(this.folder)
      .filter((name) => name.endsWith(".stl"))
      .sort();
  }

  write(files: Files): void {
    mkdirSync(this.folder, { recursive: true });
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.folder, name)), { recursive: true });
      writeFileSync(join(this.folder, name), content);
    }
  }

  run(words: string[], env = {}) {
    return spawnSync(BINARY, [...words, "--db", this.db, "--json"], {
      encoding: "utf8",
      env: { ...process.env, ...this.env, ...env },
    });
  }

  /** Returns once the files are indexed. */
  async serve(files: Files, options: string[] = []): Promise<void> {
    this.write(files);
    await this.start(options);
  }

  /** After a stop, it serves on the same port again. */
  async start(options: string[] = []): Promise<void> {
    const port = this.url ? new URL(this.url).port : "0";
    const words = ["serve", this.folder, "--port", port, "--db", this.db, "--json", ...options];
    const server = (this.server = spawn(BINARY, words, { env: { ...process.env, ...this.env } }));
    const firstLine = async (input: NodeJS.ReadableStream) =>
      String((await once(createInterface(input), "line"))[0]);
    const [address, report] = [firstLine(server.stdout), firstLine(server.stderr)];
    expect(await report).toMatch(/^\d+ added/);
    this.url = (JSON.parse(await address) as { url: string }).url;
  }

  at(path: string): string {
    return new URL(path, this.url).href;
  }

  async get<T>(path: string): Promise<T> {
    const response = await fetch(this.at(path));
    expect(response.status).toBe(200);
    return (await response.json()) as T;
  }

  async model(name: string): Promise<Schemas["Model"]> {
    const { models } = await this.get<Schemas["ModelPage"]>(`/api/models?${new URLSearchParams({ name })}`);
    return models[0]!;
  }

  /** The address of a view, in which `{name}` stands for the id of the model of that name. */
  async view(pattern: string): Promise<string> {
    for (const [placeholder, name] of pattern.matchAll(/\{(.*?)\}/g))
      pattern = pattern.replace(placeholder, (await this.model(name!)).id);
    return this.at(pattern);
  }

  /** The class of each model that has one. */
  async labels(): Promise<Record<string, string>> {
    const { models } = await this.get<Schemas["ModelPage"]>("/api/models");
    return Object.fromEntries(models.flatMap((model) => (model.class ? [[model.name, model.class]] : [])));
  }

  async stop(): Promise<void> {
    if (this.server?.kill()) await once(this.server, "exit");
  }
}

export const test = base.extend<{ site: Site }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  site: async ({}, use, { project }) => {
    const site = new Site();
    if (project.name === "postgres") site.usePostgres(process.env.AKIN3D_TEST_POSTGRES!);
    await use(site);
    await site.stop();
    rmSync(site.home, { recursive: true });
  },
  // No test passes if the page throws, opens an alert, or asks anything of another server.
  page: async ({ page, site }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(dialog.message()));
    page.on(
      "console",
      (message) => message.text().includes("Content Security Policy") && faults.push(message.text()),
    );
    page.on(
      "request",
      (request) =>
        [site.at("/"), "data:"].some((start) => request.url().startsWith(start)) ||
        faults.push(request.url()),
    );
    await use(page);
    expect(faults).toEqual([]);
  },
});

export function names(within: Page | Locator): Locator {
  return within.locator(".tile .name");
}

export function tile(within: Page | Locator, name: string): Locator {
  return within.locator(".tile", { hasText: name });
}

export function button(within: Page | Locator, name: string | RegExp): Locator {
  return within.getByRole("button", { name });
}

export function link(within: Page | Locator, name: string | RegExp): Locator {
  return within.getByRole("link", { name });
}

export function title(page: Page): Locator {
  return page.getByRole("heading", { level: 1 });
}

/** Hands the page a file as a drop or a paste does. */
export async function hand(
  page: Page,
  how: "drop" | "paste",
  name: string,
  content: string | Buffer,
): Promise<void> {
  await expect(page.getByRole("searchbox", { name: "Search" })).toBeVisible();
  await page.evaluate(
    ({ how, name, bytes }) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(bytes)], name));
      document.body.dispatchEvent(
        how === "drop"
          ? new DragEvent(how, { dataTransfer: data, bubbles: true })
          : new ClipboardEvent(how, { clipboardData: data, bubbles: true }),
      );
    },
    { how, name, bytes: [...Buffer.from(content)] },
  );
}

/** Pixels of one hue: how many, and their box as shares of the picture. */
export interface Blot {
  count: number;
  x: number;
  y: number;
  width: number;
  height: number;
}

/** The blue or orange pixels of a picture, or of one half of it. Grounds and controls are grey. */
export function blotIn(page: Page, png: Buffer, hue: "blue" | "orange", half?: 0 | 1): Promise<Blot> {
  return page.evaluate(
    async ({ base64, sign, half }) => {
      const image = await createImageBitmap(
        new Blob([Uint8Array.from(atob(base64), (it) => it.charCodeAt(0))]),
      );
      const [width, height] = [half === undefined ? image.width : image.width >> 1, image.height];
      const context = new OffscreenCanvas(width, height).getContext("2d")!;
      context.drawImage(image, -(half ?? 0) * width, 0);
      const { data } = context.getImageData(0, 0, width, height);
      let [count, left, right, top, bottom] = [0, 1, 0, 1, 0];
      for (let at = 0; at < width * height; at++) {
        if (sign * (data[4 * at]! - data[4 * at + 2]!) <= 35) continue;
        const [x, y] = [(at % width) / width, at / width / height];
        [left, right, top, bottom] = [
          Math.min(left, x),
          Math.max(right, x),
          Math.min(top, y),
          Math.max(bottom, y),
        ];
        count++;
      }
      return {
        count,
        x: (left + right) / 2,
        y: (top + bottom) / 2,
        width: right - left,
        height: bottom - top,
      };
    },
    { base64: png.toString("base64"), sign: hue === "orange" ? 1 : -1, half },
  );
}

/** The same in the 3D view. */
export async function blot(page: Page, hue: "blue" | "orange", half?: 0 | 1): Promise<Blot> {
  await expect(page.locator(".viewer")).toHaveAttribute("aria-busy", "false");
  const canvas = page.locator(".viewer canvas");
  const mask = [page.locator(".viewer .controls")];
  await canvas.blur();
  return blotIn(page, await canvas.screenshot({ mask, maskColor: "grey" }), hue, half);
}
