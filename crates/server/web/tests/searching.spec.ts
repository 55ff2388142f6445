import { expect, type Page } from "@playwright/test";
import { countPixels, names, test } from "./site";
import { box, landscape, PARTS, stl } from "./solids";

async function drop(page: Page, name: string, text: string): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    ({ name, text }) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    { name, text },
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

test("a dropped file finds its like, and a bad one gives the reason", async ({ page, site }) => {
  await site.serve(PARTS);
  await page.goto(site.url);
  await expect(names(page)).toHaveCount(7);
  await drop(page, "notes.txt", "no model");
  await expect(page.getByRole("alert")).toContainText("notes.txt: ");
  await drop(page, "stick.stl", stl(box([2, 43, 2])));
  await expect(page.getByRole("heading", { name: "stick.stl" })).toBeVisible();
  await page.reload();
  await expect(names(page)).toHaveText([/rod/, /rod/, /rod/, /./, /./, /./, /./]);
  expect(await countPixels(page, "blue")).toBeGreaterThan(500);
});

test("the viewer draws a model with its sizes, and turns by key", async ({ page, site }) => {
  await site.serve(PARTS);
  await page.goto(site.url);
  await page.getByText("plate-1.stl").click();
  await expect(page.locator(".sizes span")).toHaveText(["40 mm", "30 mm", "2 mm"]);
  const aslant = await countPixels(page, "blue");
  expect(aslant).toBeGreaterThan(10_000);
  for (let step = 0; step < 4; step++) await page.locator(".viewer canvas").press("ArrowDown");
  await expect.poll(() => countPixels(page, "blue")).toBeGreaterThan(1.3 * aslant);
});

test("a dense model is reduced for display", async ({ page, site }) => {
  await site.serve({ "hills.stl": landscape(400) });
  const mesh = await (await fetch(site.at("/api/models/1/mesh"))).arrayBuffer();
  const [, triangles] = new Uint32Array(mesh, 0, 3);
  expect(triangles).toBeGreaterThan(100_000);
  expect(triangles).toBeLessThanOrEqual(250_000);
  await page.goto(site.at("/models/1"));
  await expect(page.getByText("320,000 triangles, reduced for display")).toBeVisible();
});

test("examples refine a search, and each descriptor's part is explained", async ({ page, site }) => {
  await site.serve(PARTS);
  await page.goto(site.at(`/models/${(await site.model("rod-1")).id}`));
  const results = page.locator(".results");
  await expect(names(results)).toHaveText([/rod/, /rod/, /./, /./, /./, /./]);
  await results.locator(".tile", { hasText: "plate-1" }).getByLabel("More like this").click();
  await results.locator(".tile", { hasText: "rod-2" }).getByLabel("Less like this").click();
  await expect(page.locator(".chips .chip")).toHaveText([/More like plate-1/, /Less like rod-2/]);
  await expect(names(results)).toHaveText([/plate/, /./, /./, /./]);

  const { descriptors } = JSON.parse(site.run(["status"]).stdout) as { descriptors: string[] };
  await page.getByLabel("Method").selectOption("equal-weights");
  await page.getByLabel("Explain").check();
  await expect(page.locator(".descriptor h3")).toHaveText(descriptors);
  await expect(page.locator(".descriptor").first()).toContainText("Impurity 0.00Weight 1.00");
  await page.getByLabel("Method").selectOption(descriptors[0]!);
  await expect(page.locator(".descriptor h3")).toHaveText([descriptors[0]!]);
  await expect(names(page.locator(".descriptor")).first()).toHaveText("rod-3.stl");
});

test("a part is found on the plate that holds it twice", async ({ page, site }) => {
  await site.serve({
    ...PARTS,
    "print.stl": stl(box([90, 4, 4]), box([90, 4, 4], [0, 20, 0]), box([7, 8, 9], [0, 40, 0])),
  });
  await page.goto(site.at(`/models/${(await site.model("rod-2")).id}`));
  await page.getByRole("link", { name: "Where it is used" }).click();
  await expect(page.locator(".tile")).toHaveText([/print\.stl.*2 × same/]);
});

test("labels are typed, suggested, undone and stored", async ({ page, site }) => {
  await site.serve(PARTS);
  await page.goto(site.at("/labels"));
  const current = page.getByRole("heading", { level: 1 });
  await expect(current).toHaveText("cube.stl");
  await page.getByRole("button", { name: "Skip" }).click();
  await expect(current).toHaveText("plate-1.stl");
  await page.getByLabel("Class", { exact: true }).fill("plate");
  await page.keyboard.press("Enter");
  await expect(current).toHaveText("plate-2.stl");
  await page.getByRole("group", { name: "Suggested classes" }).getByRole("button", { name: "plate" }).click();
  await expect(current).toHaveText("plate-3.stl");
  expect(JSON.parse(site.run(["status"]).stdout)).toMatchObject({ labelled: 2 });
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(current).toHaveText("plate-2.stl");
  await page.getByRole("link", { name: "plate 1" }).click();
  await expect(names(page)).toHaveText(["plate-1.stl"]);
});
