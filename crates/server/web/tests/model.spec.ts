import { readFileSync, utimesSync } from "node:fs";
import { expect } from "@playwright/test";
import { blot, blotIn, button, link, names, test, tile } from "./site";
import {
  box,
  bracket,
  BRICK,
  collada,
  cylinder,
  fbx,
  gltf,
  landscape,
  moved,
  obj,
  PARTS,
  stl,
  zip,
} from "./solids";

test("a model and a member of an archive can be downloaded, and the path copied", async ({
  context,
  page,
  site,
}) => {
  const odd = 'Größe "1"; 100%.stl';
  await site.serve({ [odd]: BRICK, "kit.zip": zip({ "arms/cube.stl": PARTS["cube.stl"] }) });
  await context.grantPermissions(["clipboard-read"]);
  for (const [name, saved, content, path] of [
    ["100", "Größe _1_; 100%.stl", BRICK, odd],
    ["cube", "cube.stl", PARTS["cube.stl"], "kit.zip!/arms/cube.stl"],
  ] as const) {
    await page.goto(await site.view(`/models/{${name}}`));
    const [download] = await Promise.all([page.waitForEvent("download"), link(page, "Download").click()]);
    expect(download.suggestedFilename()).toBe(saved);
    expect(readFileSync(await download.path(), "utf8")).toBe(content);
    await button(page, "Copy path").click();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(site.path(path));
  }
});

test("a model's page has its date, its unit and its sizes, and its view turns by key", async ({
  page,
  site,
}) => {
  site.write({ "plate.dae": collada(box([4, 3, 0.2]), "Z"), "brick.stl": BRICK });
  utimesSync(site.path("plate.dae"), new Date(), new Date("2021-03-15T12:00Z"));
  await site.start();
  await page.goto(await site.view("/models/{plate}"));
  await expect(page.locator(".facts")).toContainText(/inches.*Mar 1[56], 2021/);
  await expect(page.locator(".sizes span")).toHaveText(["102 mm", "76.2 mm", "5.08 mm"]);
  const aslant = (await blot(page, "blue")).count;
  expect(aslant).toBeGreaterThan(5000);
  for (let step = 0; step < 4; step++) await page.locator(".viewer canvas").press("ArrowDown");
  await expect.poll(async () => (await blot(page, "blue")).count).toBeGreaterThan(1.3 * aslant);
  await tile(page, "brick").click();
  await expect(page.locator(".facts")).toContainText("None stated");
});

test("models stand as their files say in thumbnails, the viewer and reports, or as the user says", async ({
  page,
  site,
}) => {
  const pillar = [...box([3, 3, 1], [-1, -1, 0]), ...box([1, 1, 12], [0, 0, 1])];
  const yUp = moved(pillar, ([x, y, z]) => [x, z, -y]);
  const xUp = moved(pillar, ([x, y, z]) => [z, -x, -y]);
  const files = {
    "y.gltf": gltf(yUp),
    "x.dae": collada(xUp, "X"),
    "y.dae": collada(yUp, "Y"),
    "z.dae": collada(pillar, "Z"),
    "y.fbx": fbx(yUp, "Y"),
    "z.fbx": fbx(pillar, "Z"),
    "y.obj": obj(yUp),
    "z.obj": obj(pillar),
    "z.stl": stl(pillar),
  };
  await site.serve({ ...files, "lying.stl": stl(yUp) });
  await page.goto(await site.view("/models/{y.gltf}"));
  const stands = ({ width, height }: { width: number; height: number }) => height > 2 * width;
  const picture = async (address: string) => (await page.request.get(site.at(address))).body();
  const thumbnailStands = async (name: string) =>
    stands(await blotIn(page, await picture((await site.model(name)).thumbnail!), "blue"));
  const reportStands = async (name: string) => {
    const { id } = await site.model("z.stl");
    const report = String(await picture(`/api/search?like=${id}&name=${name}&download=html`));
    return stands(await blotIn(page, Buffer.from(/base64,([^"]*)/.exec(report)![1]!, "base64"), "blue"));
  };
  for (const name of Object.keys(files)) expect(await thumbnailStands(name), name).toBe(true);
  expect(stands(await blot(page, "blue"))).toBe(true);
  expect(await reportStands("y.gltf")).toBe(true);

  await page.goto(await site.view("/models/{lying}"));
  expect([await thumbnailStands("lying"), await reportStands("lying")]).toEqual([false, false]);
  await page.getByLabel("Way up").selectOption("y");
  await expect.poll(async () => stands(await blot(page, "blue"))).toBe(true);
  expect([await thumbnailStands("lying"), await reportStands("lying")]).toEqual([true, true]);
  await button(page, "Undo").click();
  await expect(page.getByLabel("Way up")).toHaveValue("");
});

test("a dense model is reduced for display", async ({ site }) => {
  await site.serve({ "hills.stl": landscape(400) });
  const mesh = await (await fetch(site.at("/api/models/1/mesh"))).arrayBuffer();
  const [, triangles] = new Uint32Array(mesh, 0, 3);
  expect(triangles).toBeGreaterThan(100_000);
  expect(triangles).toBeLessThanOrEqual(250_000);
  const file = await (await fetch(site.at("/api/models/1/file"))).arrayBuffer();
  expect(Buffer.from(file).equals(landscape(400))).toBe(true);
});

test("relatives are listed by kind, revisions by date, and uses by how many there are", async ({
  page,
  site,
}) => {
  // Boxes alone have too few kinds of triangle for a fingerprint to be sure of.
  const arm = [
    ...bracket(),
    ...moved(cylinder(3, 8, 40), ([x, y, z]) => [x + 18 + z / 4, 0.6 * y + 5 + x / 3, z + 5]),
  ];
  const lower = (by: number) => moved(arm, ([x, y, z]) => [x, y + by, z]);
  site.write({
    "arm.stl": stl(arm),
    "copy.obj": obj(arm),
    "left.stl": stl(moved(arm, ([x, y, z]) => [x, -y, z])),
    "newer.stl": stl(arm, box([3, 3, 3], [12, 12, 5])),
    "older.stl": stl(arm, box([4, 4, 2], [30, 12, 5])),
    "supported.stl": stl(arm, box([70, 50, 3], [-10, -10, -4])),
  });
  for (const [year, name] of ["older", "arm", "newer"].entries())
    utimesSync(site.path(`${name}.stl`), new Date(), new Date(2020 + year, 5));
  await site.start();
  await page.goto(await site.view("/models/{arm}"));
  await link(page, "Relatives").click();
  const kind = (name: string) => names(page.getByRole("region", { name }));
  await expect(kind("Copies")).toHaveText(["copy.obj"]);
  await expect(kind("Revisions")).toHaveText(["newer.stl", "arm.stl", "older.stl"]);
  await expect(kind("The other hand")).toHaveText(["left.stl"]);
  await expect(kind("Supported and cut")).toHaveText(["supported.stl"]);

  site.write({ "print.stl": stl(lower(40), lower(80), lower(120)) });
  await expect(tile(page.getByRole("region", { name: "Used in" }), "print.stl")).toContainText("3 times");
  await expect(page.getByText("Found 4 times in 2 files.")).toBeVisible();
  await expect(kind("Supported and cut")).toHaveText(["supported.stl"]);
});
