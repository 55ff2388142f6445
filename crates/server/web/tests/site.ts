// The real binary, serving a folder that a test fills.

import { spawn, spawnSync, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import type { Schemas } from "../src/api";

const BINARY = process.env.AKIN3D_BINARY ?? join(import.meta.dirname, "../../../../target/debug/akin3d");

type Files = Record<string, string | Buffer>;

export class Site {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), "akin3d-")));
  folder = join(this.home, "models");
  readonly db = join(this.home, "library.db");
  /** As the command printed it. */
  url = "";
  server?: ChildProcess;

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
      env: { ...process.env, ...env },
    });
  }

  /** Returns once the files are indexed. */
  async serve(files: Files, options: string[] = [], env = {}): Promise<void> {
    this.write(files);
    const words = ["serve", this.folder, "--port", "0", "--db", this.db, "--json", ...options];
    const server = (this.server = spawn(BINARY, words, { env: { ...process.env, ...env } }));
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

  async stop(): Promise<void> {
    if (this.server?.kill()) await once(this.server, "exit");
  }
}

export const test = base.extend<{ site: Site }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  site: async ({}, use) => {
    const site = new Site();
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
    page.on("request", (request) => request.url().startsWith(site.at("/")) || faults.push(request.url()));
    await use(page);
    expect(faults).toEqual([]);
  },
});

export function names(within: Page | Locator): Locator {
  return within.locator(".tile .name");
}

/** How many pixels of the 3D view have a hue. Its ground and controls are grey. */
export async function countPixels(page: Page, hue: "blue" | "red"): Promise<number> {
  await expect(page.locator(".viewer")).toHaveAttribute("aria-busy", "false");
  const png = await page.locator(".viewer canvas").screenshot();
  return page.evaluate(
    async ({ bytes, sign }) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d")!;
      context.drawImage(image, 0, 0);
      const { data } = context.getImageData(0, 0, image.width, image.height);
      return data.filter((red, at) => at % 4 === 0 && sign * (red - data[at + 2]!) > 35).length;
    },
    { bytes: [...png], sign: hue === "red" ? 1 : -1 },
  );
}
