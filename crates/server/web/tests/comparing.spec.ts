import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { blot, button, link, names, test, title } from "./site";
import { box, bracket, BRICK, moved, obj, PARTS, stl } from "./solids";

function edit(name: string): Buffer {
  return readFileSync(join(import.meta.dirname, `../../../../tests/cases/edits/plate-${name}.stl`));
}

test("a hole and a pocket are orange and a boss is blue, just where they are", async ({ page, site }) => {
  const versions = ["v1", "v2-pocket", "v3-boss", "v4-hole"];
  await site.serve(Object.fromEntries(versions.map((name) => [`${name}.stl`, edit(name)])));
  for (const [name, hue, other, change, scale] of [
    ["pocket", "orange", "blue", "Removed 12 × 12 × 3 mm", "3 mm removed"],
    ["hole", "orange", "blue", "Removed 8 × 8 × 6 mm", /(4|3.9\d) mm removed/],
    ["boss", "blue", "orange", /Added .* × 3 mm/, "3 mm added"],
  ] as const) {
    await page.goto(await site.view(`/compare/{v1}/{${name}}`));
    await expect(page.locator(".changes li")).toContainText([change]);
    await expect(page.locator(".legend")).toContainText(scale);
    const coloured = await blot(page, hue);
    expect(coloured.count, name).toBeGreaterThan(500);
    expect(coloured.width, name).toBeLessThan(0.2);
    expect((await blot(page, other)).count, name).toBeLessThan(20);
  }
});

test("choosing a change turns the view to it, and side by side both move together", async ({
  page,
  site,
}) => {
  await site.serve({
    "old.stl": stl(bracket()),
    "rod.stl": stl(box([30, 4, 4])),
    "new.stl": stl(bracket(), box([3, 3, 1], [8, 12, -1.5])),
  });
  await page.goto(await site.view("/compare/{old}/{new}"));
  expect((await blot(page, "blue")).count).toBe(0);
  await button(page, /^Added 3 × 3 × 1 mm/).click();
  const seen = await blot(page, "blue");
  expect(seen.count).toBeGreaterThan(2000);
  expect(Math.hypot(seen.x - 0.5, seen.y - 0.5)).toBeLessThan(0.05);

  await page.goto(await site.view("/compare/{old}/{rod}?show=sides"));
  await expect(title(page)).toHaveText("Different");
  // Of a pair that is different, A is violet and B green, and both have more blue than red.
  const halves = async () => [await blot(page, "blue", 0), await blot(page, "blue", 1)];
  const before = await halves();
  for (let step = 0; step < 3; step++) await page.locator(".viewer canvas").press("+");
  for (const [side, half] of (await halves()).entries())
    expect(half.count, `side ${side}`).toBeGreaterThan(1.5 * before[side]!.count);
});

test("two folders are compared by geometry, and the report is saved", async ({ page, site }) => {
  await site.serve({
    "v1/arm.stl": stl(bracket()),
    "v2/renamed.stl": stl(bracket(), box([3, 3, 3], [12, 12, 5])),
    "v1/brick.stl": BRICK,
    "v2/brick.obj": obj(moved(box([10, 20, 30]), ([x, y, z]) => [y, z, x])),
    "v1/rod.stl": PARTS["rods/rod-1.stl"],
    "v2/plate.stl": PARTS["plates/plate-1.stl"],
  });
  await page.goto(site.url);
  await link(page, "Compare").click();
  for (const [side, folder] of [
    ["Old", /^v1/],
    ["New", /^v2/],
  ] as const) {
    await button(page, `${side} folder`).click();
    await button(page.getByRole("dialog"), folder).click();
  }
  const kind = (name: string) => page.getByRole("region", { name, exact: true });
  await expect(names(kind("Changed"))).toHaveText(["arm.stl", "renamed.stl"]);
  await expect(names(kind("Added"))).toHaveText(["plate.stl"]);
  await expect(names(kind("Removed"))).toHaveText(["rod.stl"]);
  await button(page, "1 re-exported").click();
  await expect(names(page)).toHaveText(["brick.stl", "brick.obj"]);

  const [download] = await Promise.all([page.waitForEvent("download"), link(page, "Save report").click()]);
  expect(download.suggestedFilename()).toBe("diff.html");
  expect(readFileSync(await download.path(), "utf8")).toContain("arm.stl → renamed.stl");
});
