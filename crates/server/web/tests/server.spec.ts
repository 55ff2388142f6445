import { once } from "node:events";
import { readdirSync, rmSync, truncateSync } from "node:fs";
import { request, type IncomingMessage, type RequestOptions } from "node:http";
import { join } from "node:path";
import { expect } from "@playwright/test";
import type { Schemas } from "../src/api";
import { names, test } from "./site";
import { PARTS } from "./solids";

/** Unlike `fetch`, this sends any header, and leaves the body to come. */
function begin(url: string, options: RequestOptions) {
  const sending = request(url, options).on("error", () => undefined);
  sending.flushHeaders();
  return sending;
}

async function statusOf(url: string, options: RequestOptions = {}): Promise<number | undefined> {
  const sending = begin(url, options);
  const [response] = (await once(sending, "response")) as [IncomingMessage];
  sending.destroy();
  return response.statusCode;
}

test("only this machine's own pages are answered", async ({ site }) => {
  await site.serve(PARTS);
  const { hostname, port, origin } = new URL(site.url);
  expect(hostname).toBe("127.0.0.1");
  const ask = (headers: Record<string, string>) => statusOf(site.at("/api/status"), { headers });
  expect(await ask({ Host: `localhost:${port}` })).toBe(200);
  expect(await ask({ Origin: origin })).toBe(200);
  for (const name of ["example.test", "localhost.example.test", "192.0.2.1"])
    expect(await ask({ Host: `${name}:${port}` })).toBe(403);
  for (const other of ["http://example.test", "http://127.0.0.1:1", "null"])
    expect(await ask({ Origin: other })).toBe(403);
  expect(await ask({ "Sec-Fetch-Site": "cross-site" })).toBe(403);
});

test("any other address needs the token, which the printed address carries", async ({ page, site }) => {
  await site.serve(PARTS, ["--host", "0.0.0.0", "--allow-host", "nas.test:8443"]);
  const token = new URL(site.url).searchParams.get("token");
  for (const path of ["/", "/api/status", "/api/models/1/thumbnail", "/?token=wrong"])
    expect(await statusOf(site.at(path))).toBe(401);
  const ask = (Host: string, shown = token) =>
    statusOf(site.at("/api/status"), { headers: { Host, Authorization: `Bearer ${shown}` } });
  expect([await ask("nas.test:8443"), await ask("nas.test", `${token}0`), await ask("other.test")]).toEqual([
    200, 401, 403,
  ]);
  await page.goto(site.at("/skipped"));
  await page.getByLabel("Token").fill(token!);
  await page.keyboard.press("Enter");
  await expect(page.getByText("Nothing was skipped")).toBeVisible();

  await page.context().clearCookies();
  await page.goto(site.at(`/models/3?format=stl&token=${token}`));
  await expect(names(page)).toHaveCount(6);
  expect(page.url()).toBe(site.at("/models/3?format=stl"));
  const elsewhere = await fetch(`${site.at("/")}/example.test?token=${token}`, { redirect: "manual" });
  expect(elsewhere.headers.get("Location")).toBe("/example.test");
});

test("the command refuses a weak token, a missing folder and a port in use", async ({ site }) => {
  await site.serve({});
  const refusal = (words: string[], env = {}) => {
    const { status, stderr } = site.run(["serve", ...words], env);
    return `${status} ${stderr}`;
  };
  expect(refusal(["--port", "0"], { AKIN3D_TOKEN: "short" })).toMatch(/^2 .*at least 16/);
  expect(refusal([join(site.home, "absent"), "--port", "0"])).toMatch(/^1 .*absent: No such file/);
  expect(refusal(["--port", new URL(site.url).port])).toMatch(/^1 .*choose another --port/);
});

test("a path is never taken for a model, not even an imported row's", async ({ site }) => {
  await site.serve({ "../outside.stl": PARTS["cube.stl"] });
  const outside = join(site.home, "outside.stl");
  expect(await statusOf(site.at(`/api/models/${encodeURIComponent(outside)}/mesh`))).toBe(400);
  expect(await statusOf(site.at(`/api/models/${encodeURIComponent(outside)}/file`))).toBe(400);
  expect(await statusOf(site.at(`/api/search?like=${encodeURIComponent(outside)}`))).toBe(400);
  site.write({ "../rows.csv": `id,a,b\n${outside},1,2\n` });
  expect(site.run(["import", join(site.home, "rows.csv")]).status).toBe(0);
  const { id } = await site.model("outside");
  for (const part of ["mesh", "thumbnail", "uses", "file"])
    expect(await statusOf(site.at(`/api/models/${id}/${part}`))).toBe(409);
});

test("uploads are limited in size and in number at once", async ({ site }) => {
  await site.serve({});
  const url = site.at("/api/uploads?name=a.stl");
  const announcing = (length: number) => ({ method: "POST", headers: { "Content-Length": length } });
  expect(await statusOf(url, announcing(256 * 2 ** 20 + 1))).toBe(413);
  const upload = async () => (await fetch(url, { method: "POST", body: PARTS["cube.stl"] })).status;
  const stalled = [1, 2].map(() =>
    begin(url, { method: "POST", headers: { "Content-Length": 1000, Expect: "100-continue" } }),
  );
  await Promise.all(stalled.map((sending) => once(sending, "continue")));
  expect(await upload()).toBe(429);
  stalled.forEach((sending) => sending.destroy());
  await expect.poll(upload).toBe(200);
});

test("a search gives what the command gives", async ({ site }) => {
  await site.serve(PARTS);
  const { id, path } = await site.model("plate-2");
  const { results } = await site.get<Schemas["Findings"]>(`/api/search?like=${id}`);
  expect(results).toHaveLength(6);
  const expected = results.map(({ model, distance, similarity }) => ({
    path: model.path,
    distance,
    similarity,
  }));
  expect(JSON.parse(site.run(["search", path!]).stdout)).toMatchObject({ results: expected });
});

test("a thumbnail is drawn again if its copy is damaged, and otherwise needs no file", async ({ site }) => {
  site.write(PARTS);
  site.run(["index", site.folder]);
  // Only an empty folder is followed, so the models stay whatever happens to their files.
  const indexed = site.folder;
  site.folder = join(site.home, "empty");
  await site.serve({});
  const { thumbnail } = await site.model("cube");
  const picture = async () => Buffer.from(await (await fetch(site.at(thumbnail!))).arrayBuffer());
  const first = await picture();
  expect(first.subarray(1, 4).toString()).toBe("PNG");
  const derived = `${site.db}-derived`;
  const kept = readdirSync(derived, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".png"),
  );
  expect(kept).toHaveLength(1);
  truncateSync(join(derived, kept[0]!), 100);
  expect(await picture()).toEqual(first);
  rmSync(indexed, { recursive: true });
  expect(await picture()).toEqual(first);
});

test("an uploaded point cloud is an example, and a plane is said to have nothing distinctive", async ({
  site,
}) => {
  await site.serve(PARTS);
  const body = Array.from({ length: 2500 }, (_, at) => [at % 50, Math.floor(at / 50), 0].join(" ")).join(
    "\n",
  );
  const sent = await fetch(site.at("/api/uploads?name=plane.xyz"), { method: "POST", body });
  const { id, format } = (await sent.json()) as Schemas["Model"];
  expect(format).toBe("points");
  const found = (await (await fetch(site.at(`/api/search?like=${id}`))).json()) as Schemas["Findings"];
  expect(found.note).toContain("nothing distinctive");
  expect(found.results.filter(({ shared }) => shared)).toEqual([]);
});
