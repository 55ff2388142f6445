import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { blot, button, hand, link, names, test, tile, title } from "./site";
import { box, bracket, cylinder, moved, PARTS, stl, zip } from "./solids";

const HOUSE = join(import.meta.dirname, "../../../vision/tests/reference/house.png");

test("a model is dropped, pasted or zipped, and what cannot be searched with gets its reason", async ({
  page,
  site,
}) => {
  await site.serve(PARTS);
  await page.goto(site.url);
  await hand(page, "drop", "notes.txt", "no model");
  await expect(page.getByRole("alert")).toContainText("notes.txt: ");
  await hand(page, "drop", "kit.zip", zip({ "a.stl": PARTS["cube.stl"], "b.stl": PARTS["cube.stl"] }));
  await expect(page.getByRole("alert")).toContainText("several models; unpack it");

  const folder = join(site.home, "a kit");
  mkdirSync(folder);
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    await session.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
  }
  await expect(page.getByRole("alert")).toContainText("a kit is a folder");

  await hand(page, "paste", "stick.stl", stl(box([2, 43, 2])));
  await expect(title(page)).toHaveText("stick.stl");
  await page.reload();
  await expect(names(page)).toHaveText([/rod/, /rod/, /rod/, /./, /./, /./, /./]);
  expect((await blot(page, "blue")).count).toBeGreaterThan(500);

  await hand(page, "drop", "one.zip", zip({ "die.scad": "cube(10);", "die.stl": PARTS["cube.stl"] }));
  await expect(title(page)).toHaveText("die.stl");
  await expect(page.locator(".results .tile").first()).toHaveText(/^cube.stl.*Identical/);
});

test("a dropped scan finds its part", async ({ page, site }) => {
  await site.serve({ ...PARTS, "arm.stl": stl(bracket()) });
  // The faces that a scanner sees from the side of x, y and z, with a point every half millimetre.
  const seen = bracket().filter((_, face) => [1, 3, 5].includes((face >> 1) % 6));
  const points = seen.flatMap(([a, b, c]) => {
    const steps = (from: number[], to: number[]) => Math.hypot(...from.map((it, axis) => to[axis]! - it)) * 2;
    const count = Math.ceil((steps(a!, b!) * steps(b!, c!)) / 2);
    return Array.from({ length: count }, (_, at) => {
      const [u, v] = [Math.sqrt((at + 0.5) / count), (at * 0.618034) % 1];
      return a!.map((start, axis) => start + u * (b![axis]! - start + v * (c![axis]! - b![axis]!))).join(" ");
    });
  });
  await page.goto(site.url);
  await hand(page, "drop", "scan.xyz", points.join("\n"));
  await expect(page.locator(".results .tile").first()).toHaveText(/^arm.stl.*Contains it/);
});

test("each result says why it is there, in words that never contradict the order", async ({ page, site }) => {
  const sized = [5, 8, 12, 20, 45].map((side) => [`${side}.stl`, stl(box([40, 20, side]))] as const);
  const left = stl(moved(bracket(), ([x, y, z]) => [x, -y, z]));
  await site.serve({ ...PARTS, ...Object.fromEntries(sized), "arm.stl": stl(bracket()), "left.stl": left });
  await page.goto(await site.view("/models/{arm}"));
  await expect(page.locator(".results .tile").first()).toHaveText(/^left.stl.*Mirror image/);
  await page.goto(await site.view("/models/{plate-1}"));
  await expect(names(page)).toHaveCount(13);
  const scale = ["Very alike", "Alike", "A little alike", "Hardly alike"];
  const steps = (await page.locator(".reason:not(.verdict)").allTextContents()).map((it) =>
    scale.indexOf(it),
  );
  expect(steps).toEqual(steps.toSorted());
  expect([steps[0]! >= 0, new Set(steps).size > 1]).toEqual([true, true]);
  await expect(page.locator(".results")).not.toContainText("%");
});

test("examples refine a search without losing the user's place", async ({ page, site }) => {
  const rods = Array.from({ length: 30 }, (_, at) => [`r${at}.stl`, stl(box([40 + 3 * at, 4, 4]))] as const);
  await site.serve({ ...PARTS, ...Object.fromEntries(rods) });
  await page.goto(await site.view("/models/{rod-1}"));
  const results = page.locator(".results");
  await tile(results, "cube.stl").click();
  await expect(title(page)).toHaveText("cube.stl");
  await page.goBack();
  await expect(title(page)).toHaveText("rod-1.stl");
  await expect(tile(results, "cube.stl")).toBeInViewport();

  await link(results, "plate-1").focus();
  await page.keyboard.press("+");
  await expect(page.locator(".chips .chip")).toBeInViewport();
  await expect(results.locator(".tile > a").first()).toBeFocused();
  await tile(results, "rod-2").getByLabel("Less like this").click();
  await link(page, "Relatives").click();
  await link(page, "Similar").click();
  await expect(page.locator(".chips .chip")).toHaveText([/More like plate-1/, /Less like rod-2/]);
  await expect(names(results).first()).toHaveText(/plate/);
});

test("methods have plain names, and each descriptor's part is explained", async ({ page, site }) => {
  await site.serve(PARTS);
  await page.goto(await site.view("/models/{rod-1}"));
  await page.getByLabel("Explain").check();
  const { descriptors } = JSON.parse(site.run(["status"]).stdout) as { descriptors: string[] };
  const methods = await page.getByLabel("Method").locator("option").allTextContents();
  expect(methods).toHaveLength(2 + descriptors.length);
  for (const method of methods) expect(method).toMatch(/^[A-Z]\w+ /);
  await page.getByLabel("Method").selectOption("All descriptors equally");
  await expect(page.locator(".descriptor")).toHaveText(descriptors.map(() => /Impurity 0.00Weight 1.00/));
  await page.getByLabel("Method").selectOption("Views from all sides");
  await expect(page.locator(".descriptor h2")).toHaveText(["Views from all sides"]);
  await expect(names(page.locator(".descriptor")).first()).toHaveText("rod-2.stl");
});

test("vision is offered with its cost, and then words, photos and drawings find shapes", async ({
  page,
  site,
}) => {
  const legs = [0, 36].flatMap((x) => [0, 36].map((y) => box([4, 4, 40], [x, y, 0])));
  const roof = moved(box([70, 50, 28], [-5, -5, 30]), ([x, y, z]) => [x, z > 30 ? 20 : y, z]);
  await site.serve({
    "1.stl": stl(...legs, box([40, 40, 4], [0, 0, 40]), box([40, 4, 45], [0, 36, 44])),
    "2.stl": stl(box([60, 40, 30]), roof, box([6, 6, 22], [42, 8, 42]), box([10, 1, 20], [25, -1, 0])),
    "chair glide.stl": stl(cylinder(10, 2, 48)),
  });
  await page.goto(site.at("/?words=chair"));
  const offer = page.getByRole("complementary", { name: "Vision" });
  await expect(offer).toContainText(/815 MB once, and takes less than a minute for your 3 shapes/);
  await button(offer, "Turn on vision").click();
  await expect(page.locator("footer .activity")).toBeVisible();
  const looks = page.getByRole("region", { name: "By looks" });
  await expect(names(looks).first()).toHaveText("1.stl", { timeout: 280_000 });
  await expect(names(page.getByRole("region", { name: "By name" }))).toHaveText(["chair glide.stl"]);
  await expect(page.locator("footer .activity")).toHaveCount(0);

  await hand(page, "paste", "image.png", readFileSync(HOUSE));
  await expect(names(looks).first()).toHaveText("2.stl");
  await page.keyboard.press("d");
  const { x, y, width } = (await page.getByRole("img", { name: "Drawing" }).boundingBox())!;
  const chair = ["3 9 3 1 6 1 6 5 3 5 4 6 7 6 6 5", "4 6 4 9.5", "7 6 7 9.5", "6 6 6 8.5", "3 3 6 3"];
  for (const line of chair) {
    const points = line
      .match(/\S+ \S+/g)!
      .map((point) => point.split(" ").map((it) => (Number(it) * width) / 10));
    for (const [at, [right, down]] of points.entries()) {
      await page.mouse.move(x + right!, y + down!);
      if (at === 0) await page.mouse.down();
    }
    await page.mouse.up();
  }
  await button(page.getByRole("dialog"), "Search").click();
  await expect(names(looks).first()).toHaveText("1.stl");
  await page.reload();
  await expect(names(looks).first()).toHaveText("1.stl");
});

test("where vision cannot be had, the offer says why and the library stays as it was", async ({
  page,
  site,
}) => {
  const empty = { HF_HUB_CACHE: site.home, HF_ASSETS_CACHE: site.home, AKIN3D_VISION_MODEL: site.home };
  Object.assign(site.env, empty);
  await site.serve(PARTS);
  await page.goto(site.url);
  await hand(page, "drop", "house.png", readFileSync(HOUSE));
  await button(page, "Turn on vision").click();
  await expect(page.getByRole("alert")).toContainText(site.home);
  expect(site.run(["status"]).stdout).not.toContain("vision");
});
